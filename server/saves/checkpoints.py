"""Saves that go by a name, for callers who must never choose a path."""

import contextlib
import re
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..common.errors import InputError, brief, unknown
from .envelope import Save
from .files import read, write

MOST = 100

_NAME = re.compile(r"[a-z0-9][a-z0-9 _-]{0,39}")
_PREFIX = "checkpoint-"  # without it, `con` and `nul` would be devices on Windows
_changing = threading.Lock()


class Checkpoints:
    """Names ignore case, as some file systems do."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "checkpoints"

    def save(self, name: str, save: Save, overwrite: bool) -> str:
        name = _checked(name)
        with _changing, _disk():
            saved = self._paths()
            if name in saved and not overwrite:
                raise InputError(f"There is already a checkpoint {name!r}; choose another name, or set overwrite.")
            if name not in saved and len(saved) >= MOST:
                raise InputError(f"There are {MOST} checkpoints, which is the limit; delete one first.")
            self._folder.mkdir(parents=True, exist_ok=True)
            write(save, self._folder / f"{_PREFIX}{name}.terrarium")
        return name

    def load(self, name: str) -> Save:
        return read(self._existing(name))

    def delete(self, name: str) -> str:
        with _changing, _disk():
            self._existing(name).unlink()
        return _checked(name)

    def listing(self) -> list[dict[str, Any]]:
        with _changing, _disk():
            found = sorted(
                ((path.stat(), name) for name, path in self._paths().items()), key=lambda each: -each[0].st_mtime
            )
        return [
            {
                "name": name,
                "saved": f"{datetime.fromtimestamp(stat.st_mtime, UTC):%Y-%m-%dT%H:%M:%SZ}",
                "bytes": stat.st_size,
            }
            for stat, name in found
        ]

    def _paths(self) -> dict[str, Path]:
        return {path.stem.removeprefix(_PREFIX): path for path in self._folder.glob(f"{_PREFIX}*.terrarium")}

    def _existing(self, name: str) -> Path:
        name, saved = _checked(name), self._paths()
        if name not in saved:
            raise (
                unknown("checkpoint", name, saved) if saved else InputError("There are no checkpoints; save one first.")
            )
        return saved[name]


def _checked(name: str) -> str:
    if not _NAME.fullmatch(plain := name.strip().lower()):
        raise InputError(
            f"A checkpoint's name is 1 to 40 letters, digits, spaces, - and _, never a path; not {brief(name)}."
        )
    return plain


@contextlib.contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The checkpoints' folder cannot be used: {error.strerror or error}.") from error
