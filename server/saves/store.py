"""One server's folder of rotating autosaves."""

import contextlib
import itertools
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import filelock
import platformdirs

from ..common.errors import InputError
from .envelope import Save
from .files import discard, read, write
from .session import Session, read_session, tidy_sessions, write_session

T = TypeVar("T")

AUTOSAVES = 3

_NAME = re.compile(r"autosave-(\d+)-([\w.-]+)-tick-(\d+)\.terrarium")


class Entry(NamedTuple):
    number: int
    label: str
    tick: int
    path: Path


class Copy(NamedTuple):
    """A world to be written, which shares nothing that a later tick changes."""

    save: Save
    session: Session
    label: str
    tick: int


@dataclass(frozen=True)
class Resumed(Generic[T]):
    world: T
    session: Session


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
                discard(leftover)
        except OSError as error:
            advice = "set TERRARIUM_DATA_DIR to a folder that you can write to"
            raise InputError(f"Cannot keep saves in {root} ({error.strerror}); {advice}.") from error

    def close(self) -> None:
        self._lock.release()

    def resume(self, accept: Callable[[Save], T], report: Callable[[str], None]) -> Resumed[T] | None:
        """The newest autosave that `accept` takes. Those that it refuses are set aside, never deleted."""
        for entry in autosaves_in(self.folder):
            try:
                return Resumed(accept(read(entry.path)), read_session(self._session_of(entry.path)))
            except InputError as error:
                aside = entry.path.with_name(f"unreadable-{entry.path.name}")
                while aside.exists():
                    aside = aside.with_stem(aside.stem + "+")
                with contextlib.suppress(OSError):
                    entry.path.rename(aside)
                report(f"An autosave could not be opened and was set aside as {aside.name}. {error}")
        return None

    def autosave(self, copy: Copy) -> None:
        with self._writing:
            self.folder.mkdir(parents=True, exist_ok=True)
            number = max((entry.number for entry in autosaves_in(self.folder)), default=0) + 1
            path = self.folder / f"autosave-{number:06}-{copy.label}-tick-{copy.tick}.terrarium"
            session = self._session_of(path)
            write_session(copy.session, session)
            write(copy.save, path)
            for entry in autosaves_in(self.folder)[AUTOSAVES:]:
                discard(entry.path)
            tidy_sessions(copy.session, session)

    def _session_of(self, autosave: Path) -> Path:
        return autosave.with_name(autosave.name.replace("autosave-", "session-", 1))


def autosaves_in(folder: Path) -> list[Entry]:
    """Newest first."""
    matches = ((_NAME.fullmatch(path.name), path) for path in folder.glob("autosave-*"))
    return sorted((Entry(int(name[1]), name[2], int(name[3]), path) for name, path in matches if name), reverse=True)


def is_held(folder: Path) -> bool:
    """Whether a running server is saving there."""
    try:
        with filelock.FileLock(folder / "lock", blocking=False):
            return False
    except filelock.Timeout:
        return True
