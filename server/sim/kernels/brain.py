"""One step of each member's recurrent net: h = tanh(Wᵢ·senses + Wₕ·h + b), out = Wₒ·h + c."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import LANES, lane, load, store
from ...native.maths import tanh
from ..state import Life
from ..tables.senses import MUSCLES, SENSES
from .fetching import BRISK, GENTLE, PrefetchCursor, fetch_some
from .scratch import TURN, Scratch


@inline
def think(
    rules: Record, life: Life, weights: Array, unit: float, count: int, scratch: Scratch, cursor: PrefetchCursor
) -> PrefetchCursor:
    """Leaves the new hidden states in `scratch.sums` and the raw outputs in the muscle rows. `weights` count in `unit`s.

    The three loops are apart so that the processor can work on several members at once.
    """
    rows, sums = scratch.rows, scratch.sums
    hidden = life.hidden
    lines = GENTLE if weights.itemsize == 1 else BRISK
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
            cursor = fetch_some(cursor, lines)
            memory = hidden[slot, 0] * load(weights, slot, senses * size + first)
            for source in range(1, size):
                memory += hidden[slot, np.uint64(source)] * load(weights, slot, (senses + source) * size + first)
            store(sums, k, first, (total + memory) * unit)
            cursor = fetch_some(cursor, lines)

    for k in range(count):
        for first in range(0, size, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
        cursor = fetch_some(cursor, lines)
    if life.silenced[0].neurons:
        _silence_neurons(life.silenced[0].neurons, size, sums)

    outputs = (senses + size + 1) * size
    for k in range(count):
        slot = scratch.slots[k]
        total = load(weights, slot, outputs + size * MUSCLES)
        for source in range(size):
            total += sums[k, source] * load(weights, slot, outputs + source * MUSCLES)
        for muscle in range(MUSCLES):
            rows[TURN + muscle, k] = lane(total * unit, muscle)
        cursor = fetch_some(cursor, lines)
    return cursor


@inline
def _silence_neurons(silenced: np.uint64, size: int, sums: Array) -> None:
    for neuron in range(size):
        if (silenced >> np.uint64(neuron)) & np.uint64(1):
            for k in range(LANES):
                sums[k, neuron] = 0


@inline
def remember(size: int, hidden: Array, count: int, scratch: Scratch) -> None:
    for k in range(count):
        for first in range(0, size, LANES):
            store(hidden, scratch.slots[k], first, load(scratch.sums, k, first))
