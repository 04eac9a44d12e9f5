"""How kernels are compiled and cached.

There is no fastmath here, so every sum and product rounds as IEEE 754 says on every CPU.
"""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import intrinsic

from .compiler import KernelCompiler, LinkOnlyCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need none of numba's reference counting (_nrt).
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INNER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": LinkOnlyCompiler}
# What a kernel may take code or constants from, besides its own file.
_SOURCES = (
    "native/*.py",
    "sim/core/*.py",
    "sim/laws/*.py",
    "sim/brain/layout.py",
    "sim/brain/think.py",
    "sim/records/census.py",
    "sim/records/flows.py",
    "sim/records/pedigree.py",
    "sim/records/statistics.py",
    "sim/genes.py",
    "sim/knobs.py",
)


def _cache_folder() -> str | None:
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


_CACHE = _cache_folder()


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk."""
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _CACHE or theirs  # read only while decorating
    try:
        return cast(F, numba.njit(cache=_CACHE is not None, pipeline_class=KernelCompiler, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def awaits_caching(function: Callable[..., Any]) -> bool:
    """Whether a kernel is yet to be compiled, and will then be kept where other processes find it."""
    return _CACHE is not None and not any(Path(_CACHE).rglob(f"*.{function.__name__}-*.nbi"))


def phase(function: F) -> F:
    """Compile a function that only kernels call. Calling it from Python is not possible."""
    return cast(F, numba.njit(**_INNER_OPTIONS)(function))


def inline(function: F) -> F:
    """Like `phase`, for a small function that should melt into its caller."""
    return cast(F, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A numba intrinsic: `definition` takes argument types and returns a signature and its LLVM builder."""
    return cast(Callable[..., Any], intrinsic(definition))
