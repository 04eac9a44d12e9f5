"""One step of each member's recurrent net: h = tanh(Wᵢ·senses + Wₕ·h + b), out = Wₒ·h + c."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.lanes import LANES, Lanes, fused, lane, load, store
from ...native.maths import tanh
from ..state import Life
from ..tables.senses import MOST_SENSES, MUSCLES, SENSES
from .fetching import PrefetchCursor, fetch_some
from .scratch import TURN, Scratch

_USUAL_SIZE = 14  # hidden neurons


@inline
def think(rules: Record, life: Life, count: int, scratch: Scratch, cursor: PrefetchCursor) -> PrefetchCursor:
    """Leaves the new hidden states in `scratch.sums` and the raw outputs in the muscle rows.

    The presets' own shapes are spelt out, so that the compiler unrolls their loops.
    """
    size, senses, grain = rules.brain_hidden, rules.brain_senses, rules.brain_grain
    if size == _USUAL_SIZE and senses == SENSES and not grain:
        return _think(life, life.weights, 1.0, SENSES, _USUAL_SIZE, count, scratch, cursor)
    if size == _USUAL_SIZE and senses == MOST_SENSES and grain:
        return _think(life, life.brains, grain, MOST_SENSES, _USUAL_SIZE, count, scratch, cursor)
    return _think(life, life.weights, 1.0, senses, size, count, scratch, cursor)


@inline
def _think(
    life: Life,
    weights: Array,
    unit: float,
    senses: int,
    size: int,
    count: int,
    scratch: Scratch,
    cursor: PrefetchCursor,
) -> PrefetchCursor:
    """`weights` count in `unit`s. The loops are apart so that the processor can work on several members at once."""
    rows, sums, hidden = scratch.rows, scratch.sums, life.hidden
    for k in range(count):
        slot = scratch.slots[k]
        for first in range(0, size, LANES):
            # Lanes past `size` add up their neighbours' weights, and nothing reads them.
            total = load(weights, slot, (senses + size) * size + first)
            for source in range(senses):
                total = _add(total, rows.flat[source * LANES + k], weights, slot, source * size + first)
            cursor = fetch_some(cursor)
            memory = hidden[slot, 0] * load(weights, slot, senses * size + first)
            for source in range(1, size):
                memory = _add(memory, hidden[slot, np.uint64(source)], weights, slot, (senses + source) * size + first)
            store(sums, k, first, (total + memory) * unit)
            cursor = fetch_some(cursor)

    for k in range(count):
        for first in range(0, size, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
        if weights.itemsize > 1:
            cursor = fetch_some(cursor)
    if life.silenced[0].neurons:
        _silence_neurons(life.silenced[0].neurons, size, sums)

    outputs = (senses + size + 1) * size
    for k in range(count):
        slot = scratch.slots[k]
        total = load(weights, slot, outputs + size * MUSCLES)
        for source in range(size):
            total = _add(total, sums[k, source], weights, slot, outputs + source * MUSCLES)
        for muscle in range(MUSCLES):
            rows[TURN + muscle, k] = lane(total * unit, muscle)
        cursor = fetch_some(cursor)
    return cursor


@inline
def _add(total: Lanes, signal: float, weights: Array, slot: int, place: int) -> Lanes:
    """Brains of float32 round the product before the sum, as those of the first release did."""
    if weights.itemsize == 1:
        return fused(signal, load(weights, slot, place), total)
    return total + signal * load(weights, slot, place)


@phase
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
