"""The kernels of a tick by name, so that several processes can each put some in the cache."""

from typing import Any

import numpy as np

from ...native.cache import awaits_caching
from ...native.calling import address_of
from ..presets import CLASSIC
from .grid import index
from .scratch import make_scratch
from .squads import perceive
from .state import allocate
from .tick import feed, live_and_breed, work

# The largest first, so that they share out evenly.
_KERNELS: dict[str, Any] = {each.__name__: each for each in (perceive, live_and_breed, feed, work, index)}


def uncompiled() -> list[str]:
    return [name for name, kernel in _KERNELS.items() if awaits_caching(kernel)]


def compile_kernel(name: str) -> None:
    """One compiled tick serves every world."""
    rest = (np.zeros(1, np.int64), 0, 0, 0, 0) if _KERNELS[name] is work else (0,)
    address_of(_KERNELS[name], allocate(CLASSIC, 0, 0), make_scratch(1), *rest)
