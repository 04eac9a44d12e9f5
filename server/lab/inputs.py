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

_watching: dict[object, dict[str, str | None]] = {}  # for each run, its files' digests; None for those that it wrote


@contextlib.contextmanager
def files_read() -> Iterator[dict[str, str]]:
    """Afterwards the dict has a digest of each file that Python opened meanwhile, other than what it wrote itself."""
    _listen()
    found: dict[str, str] = {}
    opened = _watching[key := object()] = {}
    try:
        yield found
    finally:
        del _watching[key]
    found |= {path: digest for path, digest in opened.items() if digest and Path(path).exists()}


def digest_of(path: str) -> str | None:
    try:
        stat = Path(path).stat()
        return _digest(path, stat.st_ino, stat.st_size, stat.st_ctime_ns) if Path(path).is_file() else None
    except OSError:
        return None


@functools.lru_cache(1024)
def _digest(path: str, *stamp: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _listen() -> None:
    sys.addaudithook(_note)  # for good, as Python has no way to remove one


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.rename") or not _watching or isinstance(arguments[0], int):
        return
    path = os.fsdecode(arguments[event == "os.rename"])
    written = event == "os.rename" or arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
    if path.endswith(".pyc") and not written:
        with contextlib.suppress(ValueError):
            path = importlib.util.source_from_cache(path)
    if path.startswith(_SYSTEM) or path.endswith(_COMPILED) or is_installed(path):
        return
    for opened in list(_watching.values()):
        if path not in opened:
            opened[path] = None  # first, because taking its digest opens it too
            if not written:
                opened[path] = digest_of(path)
