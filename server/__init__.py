"""Terrarium: creatures with small recurrent brains, evolving from noise."""

import importlib
from typing import TYPE_CHECKING

from .common.errors import InputError

if TYPE_CHECKING:
    from .lab.replication import kept_runs, replicate
    from .research.lives import Lives
    from .world import World

__all__ = ["InputError", "Lives", "World", "kept_runs", "replicate"]

# Importing numba takes half a second, which `--help` and the first page should not wait for.
_LATE = {
    "World": ".world",
    "Lives": ".research.lives",
    "replicate": ".lab.replication",
    "kept_runs": ".lab.replication",
}


def __getattr__(name: str) -> object:
    if name in _LATE:
        return getattr(importlib.import_module(_LATE[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
