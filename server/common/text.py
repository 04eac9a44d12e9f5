"""Bytes as text, in whichever Unicode encoding an editor or a shell wrote them."""

import json

from .errors import InputError


def encoding_of(start: bytes) -> str:
    """From a file's first four bytes or more."""
    return json.detect_encoding(start)


def decoded(data: bytes, what: str = "The file", errors: str = "strict") -> str:
    try:
        return data.decode(encoding_of(data), errors)
    except UnicodeDecodeError:
        raise InputError(f"{what} is not UTF-8, UTF-16 or UTF-32 text; save it as UTF-8.") from None
