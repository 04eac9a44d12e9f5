"""Keeping compiled kernels on disk. The cache only saves time, so nothing that goes wrong with it stops a start."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

# What a kernel may take code or constants from, besides its own file.
_SOURCES = (
    "native/*.py",
    "sim/core/*.py",
    "sim/laws/*.py",
    "sim/brain/layout.py",
    "sim/brain/mutation.py",
    "sim/brain/rewiring.py",
    "sim/brain/think.py",
    "sim/brain/wires.py",
    "sim/records/census.py",
    "sim/records/flows.py",
    "sim/records/pedigree.py",
    "sim/records/statistics.py",
    "sim/genes.py",
    "sim/knobs.py",
)


def _folder() -> str | None:
    """A writable folder named after the sources: numba misses edits to any file but a kernel's own."""
    here = Path(__file__).parent
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted(path for pattern in _SOURCES for path in here.parent.glob(pattern)):
        digest.update(source.read_bytes())
    name = f"kernels-{digest.hexdigest()[:16]}"
    chosen = [Path(numba.config.CACHE_DIR)] if numba.config.CACHE_DIR else []
    for parent in [*chosen, here / "__pycache__", platformdirs.user_cache_path("terrarium")]:
        try:
            (parent / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=parent / name).close()
            for stale in sorted(parent.glob("kernels-*"), key=os.path.getmtime)[:-4]:
                shutil.rmtree(stale, ignore_errors=True)
        except OSError:
            continue
        return str(parent / name)
    return None


_FOLDER = _folder()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with contextlib.suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(signature, result)


def keep_on_disk(dispatcher: Any) -> None:
    if _FOLDER is None:
        return
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _FOLDER  # read only while a cache is made
    try:
        dispatcher._cache = _ForgivingCache(dispatcher.py_func)
    finally:
        numba.config.CACHE_DIR = theirs


def awaits_caching(kernel: Any) -> bool:
    """Whether it is yet to be compiled, and will then be kept where other processes find it."""
    return _FOLDER is not None and not any(Path(kernel.stats.cache_path).glob(f"*.{kernel.__name__}-*.nbi"))
