"""Terrarium: creatures with small recurrent brains, evolving from noise."""

from typing import TYPE_CHECKING

from .common.errors import InputError

if TYPE_CHECKING:
    from .world import World

__all__ = ["InputError", "World"]


def __getattr__(name: str) -> object:
    # Importing numba takes half a second, which `--help` and the first page should not wait for.
    if name == "World":
        from .world import World

        return World
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
