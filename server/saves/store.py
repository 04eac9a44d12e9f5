"""One server's folder of saves: rotating autosaves, and the worlds that were replaced."""

import contextlib
import itertools
import os
import re
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import filelock
import platformdirs

from ..common.errors import InputError, brief
from .envelope import Save
from .files import read, write

T = TypeVar("T")

AUTOSAVES = 3
KEPT = 5  # and the longest-lived, so that a run of idle clicks cannot push out a week of evolution

_NAME = re.compile(r"(autosave|kept)-(\d+)-([\w.-]+)-tick-(\d+)\.terrarium")


class Entry(NamedTuple):
    number: int
    label: str
    tick: int
    path: Path


def data_folder() -> Path:
    return Path(os.environ.get("TERRARIUM_DATA_DIR") or platformdirs.user_data_path("terrarium")).expanduser()


class Store:
    """Takes the first folder for this kind of world that no other server holds."""

    def __init__(self, root: Path, kind: str) -> None:
        self._writing = threading.Lock()
        try:
            for number in itertools.count(1):
                self.folder = root / (kind if number == 1 else f"{kind}-{number}")
                self.folder.mkdir(parents=True, exist_ok=True)
                self._lock = filelock.FileLock(self.folder / "lock", thread_local=False)
                with contextlib.suppress(filelock.Timeout):
                    self._lock.acquire(blocking=False)
                    break
            for leftover in self.folder.glob(".*.partial"):
                _discard(leftover)
        except OSError as error:
            advice = "set TERRARIUM_DATA_DIR to a folder that you can write to"
            raise InputError(f"Cannot keep saves in {root} ({error.strerror}); {advice}.") from error

    def close(self) -> None:
        self._lock.release()

    def resume(self, accept: Callable[[Save], T], report: Callable[[str], None]) -> T | None:
        """The newest autosave that `accept` takes. Those that it refuses are set aside, never deleted."""
        for entry in self.entries("autosave"):
            try:
                return accept(read(entry.path))
            except InputError as error:
                aside = entry.path.with_name(f"unreadable-{entry.path.name}")
                while aside.exists():
                    aside = aside.with_stem(aside.stem + "+")
                with contextlib.suppress(OSError):
                    entry.path.rename(aside)
                report(f"An autosave could not be opened and was set aside as {aside.name}. {error}")
        return None

    def autosave(self, save: Save, label: str, tick: int) -> None:
        with self._writing:
            self._add("autosave", save, label, tick)
            for entry in self.entries("autosave")[AUTOSAVES:]:
                _discard(entry.path)

    def keep(self, save: Save, label: str, tick: int) -> None:
        with self._writing:
            self._add("kept", save, label, tick)
            entries = self.entries("kept")
            for entry in entries[KEPT:]:
                if entry != max(entries, key=lambda other: other.tick):
                    _discard(entry.path)

    def kept(self, number: int) -> Save:
        for entry in self.entries("kept"):
            if entry.number == number:
                return read(entry.path)
        raise InputError(f"There is no kept world number {brief(number)} any more.")

    def entries(self, shelf: str) -> list[Entry]:
        """Newest first."""
        matches = ((_NAME.fullmatch(path.name), path) for path in self.folder.glob(f"{shelf}-*"))
        return sorted(
            (Entry(int(name[2]), name[3], int(name[4]), path) for name, path in matches if name), reverse=True
        )

    def _add(self, shelf: str, save: Save, label: str, tick: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        number = max((entry.number for entry in self.entries(shelf)), default=0) + 1
        write(save, self.folder / f"{shelf}-{number:06}-{label}-tick-{tick}.terrarium")


def _discard(path: Path) -> None:
    """Windows deletes no file that is open, as in a backup program. It is then left for the next time."""
    with contextlib.suppress(FileNotFoundError, PermissionError):
        path.unlink()
