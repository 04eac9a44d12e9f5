"""One step of each member's recurrent net: h = tanh(Wᵢ·senses + Wₕ·h + b), out = Wₒ·h + c."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import LANES, lane, load, store
from ...native.maths import tanh
from ..tables.senses import MUSCLES, SENSES
from .fetching import PrefetchCursor, fetch_some
from .scratch import TURN, Scratch


@inline
def think(
    rules: Record, weights: Array, hidden: Array, count: int, scratch: Scratch, cursor: PrefetchCursor
) -> PrefetchCursor:
    """Leaves the new hidden states in `scratch.sums` and the raw outputs in the muscle rows.

    The three loops are apart so that the processor can work on several members at once.
    """
    rows, sums = scratch.rows, scratch.sums
    size, senses = rules.brain_hidden, rules.brain_senses
    for k in range(count):
        slot = scratch.slots[k]
        for first in range(0, size, LANES):
            # Lanes past `size` add up their neighbours' weights, and nothing reads them.
            total = load(weights, slot, (senses + size) * size + first)
            for source in range(SENSES):
                total += rows[source, k] * load(weights, slot, source * size + first)
            for source in range(SENSES, senses):  # apart, so that the loop above is unrolled
                total += rows[np.uint64(source), k] * load(weights, slot, source * size + first)
            cursor = fetch_some(cursor)
            memory = hidden[slot, 0] * load(weights, slot, senses * size + first)
            for source in range(1, size):
                memory += hidden[slot, np.uint64(source)] * load(weights, slot, (senses + source) * size + first)
            store(sums, k, first, total + memory)
            cursor = fetch_some(cursor)

    for k in range(count):
        for first in range(0, size, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
        cursor = fetch_some(cursor)

    outputs = (senses + size + 1) * size
    for k in range(count):
        slot = scratch.slots[k]
        total = load(weights, slot, outputs + size * MUSCLES)
        for source in range(size):
            total += sums[k, source] * load(weights, slot, outputs + source * MUSCLES)
        for muscle in range(MUSCLES):
            rows[TURN + muscle, k] = lane(total, muscle)
        cursor = fetch_some(cursor)
    return cursor


@inline
def remember(size: int, hidden: Array, count: int, scratch: Scratch) -> None:
    for k in range(count):
        for first in range(0, size, LANES):
            store(hidden, scratch.slots[k], first, load(scratch.sums, k, first))
