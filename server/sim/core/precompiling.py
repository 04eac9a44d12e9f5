"""The kernels of a tick by name, so that several processes can each put some in the cache."""

import numpy as np

from ...native.cache import awaits_caching
from ...native.calling import address_of
from ..presets import CLASSIC
from .scratch import make_scratch
from .state import allocate
from .tick import PARTS, address_of_part, work

_PARTS = {kernel.__name__: part for part, kernel in PARTS.items()}


def uncompiled() -> list[str]:
    *larger, least = PARTS.values()
    return [kernel.__name__ for kernel in (*larger, work, least) if awaits_caching(kernel)]


def compile_kernel(name: str) -> None:
    state, scratch = allocate(CLASSIC, 0, 0), make_scratch(1)
    if name in _PARTS:
        address_of_part(_PARTS[name], state, scratch)
    else:
        address_of(work, state, scratch, np.zeros(1, np.int64), 0, 0, 0, 0)
