"""Fetching brains ahead of their use. In a large world every brain comes from main memory every tick."""

from typing import NamedTuple

import numpy as np

from ...native.arrays import CACHE_LINE, Array
from ...native.jit import inline
from ...native.lanes import LANES
from ...native.prefetch import prefetch

_LINES_A_STEP = 5 if LANES == 16 else 3


class PrefetchCursor(NamedTuple):
    """Fetching brains a few lines at a time, in the order that they will be needed, while other work goes on."""

    brains: Array
    lookers: Array  # their slots
    place: int  # among the lookers
    line: int


@inline
def fetch_some(cursor: PrefetchCursor) -> PrefetchCursor:
    brains, lookers, place, line = cursor
    slot = lookers[np.uint64(min(place, len(lookers) - 1))]
    for ahead in range(_LINES_A_STEP):
        prefetch(brains, slot, line + ahead)
    line += _LINES_A_STEP
    finished = line * CACHE_LINE >= brains.strides[0]
    return PrefetchCursor(brains, lookers, place + finished, 0 if finished else line)
