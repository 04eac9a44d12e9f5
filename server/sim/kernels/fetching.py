"""Fetching brains ahead of their use. In all but a small world, each comes from beyond the core's cache every tick."""

from typing import NamedTuple

import numpy as np

from ...native.arrays import CACHE_LINE, Array
from ...native.jit import inline
from ...native.lanes import LANES
from ...native.prefetch import prefetch

_LINES_A_STEP = 4
_CACHED = 2**19  # bytes of brains that stay in a core's cache from tick to tick


class PrefetchCursor(NamedTuple):
    """Goes round a squad's brains, fetching a few more lines of one at each step, while other work goes on."""

    brains: Array
    slots: Array  # at least `LANES` of them
    step: int
    steps: int


@inline
def start_fetching(brains: Array, slots: Array, pop: int) -> PrefetchCursor:
    size = brains.strides[0]
    rounds = -(-size // (_LINES_A_STEP * CACHE_LINE)) if pop * size > _CACHED else 0
    return PrefetchCursor(brains, slots, 0, rounds * LANES)


@inline
def fetch_some(cursor: PrefetchCursor) -> PrefetchCursor:
    brains, slots, step, steps = cursor
    if step < steps:
        slot = slots[np.uint64(step % LANES)]
        for line in range(_LINES_A_STEP):
            prefetch(brains, slot, step // LANES * _LINES_A_STEP + line)
    return PrefetchCursor(brains, slots, step + 1, steps)
