"""Fetching brains and creatures ahead of their use. In all but a small world, they do not stay in a core's cache."""

from typing import NamedTuple

import numpy as np

from ...native.arrays import CACHE_LINE, Array, Record, Records
from ...native.jit import inline
from ...native.prefetch import prefetch
from ...native.vectors import LANES
from .state import Life

_LINES_A_STEP = 4
MANY = 1000  # creatures, below which fetching them costs more than it saves
_AHEAD = 24  # creatures
_USUAL_WIRES = 512  # bytes
_CACHED = 2**19  # bytes of brains that stay in a core's cache from tick to tick


class PrefetchCursor(NamedTuple):
    """Goes round a squad's brains, fetching a few more lines of one at each step, while other work goes on."""

    brains: Array
    slots: Array  # at least `LANES` of them
    step: int
    steps: int


@inline
def start_fetching(brains: Array, slots: Array, pop: int, wired: bool) -> PrefetchCursor:
    size = _USUAL_WIRES if wired else brains.strides[0]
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


@inline
def fetch_ahead(rules: Record, creatures: Records, slots: Array, number: int, count: int) -> None:
    """In a pass over `slots`, fetch what an uneventful tick reads of a creature further on."""
    if count > MANY:
        slot = slots[np.uint64(min(number + _AHEAD, count - 1))]
        prefetch(creatures, slot, 0)
        if rules.bodies_vary:
            prefetch(creatures, slot, 1)


@inline
def fetch_whole(life: Life, slot: int) -> None:
    for line in range(life.creatures.itemsize // CACHE_LINE):
        prefetch(life.creatures, slot, line)
    for line in range(life.brains.strides[0] // CACHE_LINE):
        prefetch(life.brains, slot, line)
