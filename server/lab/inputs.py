"""The files that a run reads, such as a saved world, so that it is not reused once one of them has changed."""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .fingerprint import is_installed

_SYSTEM = ("/proc/", "/sys/", "/dev/")
_COMPILED = (".nbi", ".nbc")  # numba's cache

_ABSENT = "absent"
_EVENTS = ("open", "os.rename", "os.listdir", "os.scandir", "sqlite3.connect")

_watching: dict[object, dict[str, str | None]] = {}  # for each run, its files' digests; None for those that it wrote


@contextlib.contextmanager
def files_read() -> Iterator[dict[str, str]]:
    """Afterwards the dict has a digest of each file or folder that Python read meanwhile, but none that it made."""
    _listen()
    found: dict[str, str] = {}
    opened = _watching[key := object()] = {}
    try:
        yield found
    finally:
        del _watching[key]
    found |= {path: digest for path, digest in opened.items() if digest and Path(path).exists() != (digest == _ABSENT)}


def digest_of(path: str) -> str:
    """Of a file's content, or of the names in a folder."""
    try:
        place, stat = Path(path), Path(path).stat()
        if place.is_dir():
            return hashlib.sha256(ascii(sorted(each.name for each in place.iterdir())).encode()).hexdigest()
        return _digest(path, stat.st_ino, stat.st_size, stat.st_ctime_ns) if place.is_file() else ""
    except OSError:
        return _ABSENT


@functools.lru_cache(1024)
def _digest(path: str, *stamp: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _listen() -> None:
    sys.addaudithook(_note)  # for good, as Python has no way to remove one


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _watching or isinstance(arguments[0], int):
        return
    path = os.fsdecode(arguments[event == "os.rename"] or ".")
    written = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))
    if event == "os.listdir" and "importlib" in sys._getframe(1).f_code.co_filename:  # it looks for a module
        return
    if path.endswith(".pyc") and not written:
        with contextlib.suppress(ValueError):
            path = importlib.util.source_from_cache(path)
    if path.startswith(_SYSTEM) or path.endswith(_COMPILED) or is_installed(path):
        return
    for opened in list(_watching.values()):
        if path not in opened or (written and opened[path] == _ABSENT):
            opened[path] = None  # first, because taking its digest opens it too
            if not written and not (event == "open" and Path(path).is_dir()):  # which is only to sync or remove it
                opened[path] = digest_of(path)
