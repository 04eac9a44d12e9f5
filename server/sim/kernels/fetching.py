"""Fetching brains ahead of their use. In a large world every brain comes from main memory every tick."""

from typing import NamedTuple

import numpy as np

from ...native.arrays import CACHE_LINE, Array
from ...native.jit import inline
from ...native.lanes import LANES
from ...native.prefetch import prefetch

# Cache lines a step, for brains of float32 and for those of bytes.
BRISK, GENTLE = (5, 1) if LANES == 16 else (3, 1)


class PrefetchCursor(NamedTuple):
    """Fetching brains a few lines at a time, in the order that they will be needed, while other work goes on."""

    brains: Array
    lookers: Array  # their slots
    place: int  # among the lookers
    line: int


@inline
def fetch_some(cursor: PrefetchCursor, lines: int) -> PrefetchCursor:
    brains, lookers, place, line = cursor
    slot = lookers[np.uint64(min(place, len(lookers) - 1))]
    for ahead in range(lines):
        prefetch(brains, slot, line + ahead)
    line += lines
    finished = line * CACHE_LINE >= brains.strides[0]
    return PrefetchCursor(brains, lookers, place + finished, 0 if finished else line)
