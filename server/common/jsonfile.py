"""Small JSON documents that people write: in a file, a flag or a request, in whichever encoding."""

import json
from pathlib import Path
from typing import Any

from .errors import InputError


def parse_json(data: bytes | str, what: str) -> Any:
    try:
        return json.loads(data.removeprefix("\ufeff") if isinstance(data, str) else data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{what} is not valid JSON: {error.msg}, at line {error.lineno}, column {error.colno}."
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"{what} is not text in UTF-8, UTF-16 or UTF-32.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{what} is nested too deeply, or has a number thousands of digits long.") from None


def read_json(path: Path, limit: int) -> Any:
    try:
        with path.expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path} is too large: the limit is {limit:,} bytes.")
    return parse_json(data, str(path))
