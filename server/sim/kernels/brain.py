"""One step of each member's recurrent net: h = tanh(Wᵢ·senses + Wₕ·h + b), out = Wₒ·h + c."""

import numpy as np

from ..anatomy import MUSCLES, SENSES
from ..state import Array
from .bench import TURN, Bench
from .jit import inline
from .lanes import LANES, lane, load, store
from .maths import tanh
from .prefetch import Errand, fetch_some


@inline
def think(size: int, weights: Array, hidden: Array, count: int, bench: Bench, errand: Errand) -> Errand:
    """Leaves the new hidden states in `bench.sums` and the raw outputs in the bench's muscle rows.

    The three loops are apart so that the processor can work on several members at once.
    """
    rows, sums = bench.rows, bench.sums
    for k in range(count):
        slot = bench.slots[k]
        for first in range(0, size, LANES):
            # Lanes past `size` add up their neighbours' weights, and nothing reads them.
            total = load(weights, slot, (SENSES + size) * size + first)
            for source in range(SENSES):
                total += rows[source, k] * load(weights, slot, source * size + first)
            errand = fetch_some(errand)
            memory = hidden[slot, 0] * load(weights, slot, SENSES * size + first)
            for source in range(1, size):
                memory += hidden[slot, np.uint64(source)] * load(weights, slot, (SENSES + source) * size + first)
            store(sums, k, first, total + memory)
            errand = fetch_some(errand)

    for k in range(count):
        for first in range(0, size, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
        errand = fetch_some(errand)

    outputs = (SENSES + size + 1) * size
    for k in range(count):
        slot = bench.slots[k]
        total = load(weights, slot, outputs + size * MUSCLES)
        for source in range(size):
            total += sums[k, source] * load(weights, slot, outputs + source * MUSCLES)
        for muscle in range(MUSCLES):
            rows[TURN + muscle, k] = lane(total, muscle)
        errand = fetch_some(errand)
    return errand


@inline
def remember(size: int, hidden: Array, count: int, bench: Bench) -> None:
    for k in range(count):
        for first in range(0, size, LANES):
            store(hidden, bench.slots[k], first, load(bench.sums, k, first))
