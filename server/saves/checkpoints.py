"""Saves that go by a name, for callers who must never choose a path."""

import contextlib
import re
import threading
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ..common.errors import InputError, brief, unknown
from ..common.names import checked_name, cleaned_name, name_key
from .envelope import Save
from .files import read, write

MOST = 100

_PATH = re.compile(r"^[~.]*[/\\]|\.\.[/\\]|^[a-z]:\\")
_RESERVED = re.compile(r'[<>:"/\\|?*%]')  # in a file's name
_PREFIX = "checkpoint-"  # without it, `con` and `nul` would be devices on Windows
_changing = threading.Lock()


class Checkpoints:
    """Names ignore case, as some file systems do."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "checkpoints"

    def save(self, name: str, save: Save, overwrite: bool) -> str:
        with _changing, _disk():
            saved = self._paths()
            name = _as_saved(name, saved)
            if name in saved and not overwrite:
                raise InputError(f"There is already a checkpoint {name!r}; choose another name, or set overwrite.")
            if name not in saved and len(saved) >= MOST:
                raise InputError(f"There are {MOST} checkpoints, which is the limit; delete one first.")
            self._folder.mkdir(parents=True, exist_ok=True)
            stem = _RESERVED.sub(lambda mark: quote(mark[0], safe=""), name)
            write(save, saved.get(name, self._folder / f"{_PREFIX}{stem}.terrarium"))
        return name

    def load(self, name: str) -> Save:
        return read(self._existing(name))

    def delete(self, name: str) -> str:
        with _changing, _disk():
            path = self._existing(name)
            path.unlink()
        return name_of(path)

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
        return {name_of(path): path for path in self._folder.glob(f"{_PREFIX}*.terrarium")}

    def _existing(self, name: str) -> Path:
        saved = self._paths()
        name = _as_saved(name, saved)
        if name not in saved:
            raise (
                unknown("checkpoint", name, saved) if saved else InputError("There are no checkpoints; save one first.")
            )
        return saved[name]


def name_of(path: Path) -> str:
    return unquote(path.stem.removeprefix(_PREFIX))


def _as_saved(name: str, saved: Collection[str]) -> str:
    """The name of the checkpoint that it stands for or, if there is none, the one that a new one gets."""
    key = name_key(checked_name(name, "A checkpoint's name"))
    if _PATH.search(key):
        raise InputError(f"A checkpoint has a name, never a path such as {brief(name)}.")
    if (plain := name.strip().lower()) in saved:  # two from the first release may differ only in their spaces
        return plain
    return next((each for each in saved if name_key(each) == key), cleaned_name(plain))


@contextlib.contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The checkpoints' folder cannot be used: {error.strerror or error}.") from error
