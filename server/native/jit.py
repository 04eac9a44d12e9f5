"""Marking functions for numba. Importing this does not import numba, so a law can keep its arithmetic beside its knobs.

There is no fastmath, so every sum and product rounds as IEEE 754 says on every CPU.
"""

from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class _Deferred:
    """Stands for a compiled function, which is made when numba first meets it in a kernel."""

    def __init__(self, make: Callable[[ModuleType], object]) -> None:
        self._make = make

    @cached_property
    def _numba_type_(self) -> object:
        from . import compiler

        self._function = self._make(compiler)  # its type holds it only weakly
        return compiler.type_of(self._function)


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the result on disk."""
    from . import compiler

    return cast(F, compiler.outer(function))


def phase(function: F) -> F:
    """Compile a function that only kernels call. Calling it from Python is not possible."""
    return cast(F, _Deferred(lambda compiler: compiler.inner(function, forceinline=False)))


def inline(function: F) -> F:
    """Like `phase`, for a small function that should melt into its caller."""
    return cast(F, _Deferred(lambda compiler: compiler.inner(function, forceinline=True)))


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A numba intrinsic: `definition` takes argument types and returns a signature and its LLVM builder."""
    from numba.extending import intrinsic

    return cast(Callable[..., Any], intrinsic(definition))


def vector_instruction(name: str) -> Callable[..., Any]:
    """One of those in `vectors.py`."""
    return cast(Callable[..., Any], _Deferred(lambda compiler: getattr(compiler.vectors, name)))
