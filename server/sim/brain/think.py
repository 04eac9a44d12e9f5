"""One step of each member's brain: along its wires, or as h = tanh(Wᵢ·senses + Wₕ·h + b) and out = Wₒ·h + c."""

from typing import Any, TypeAlias

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.lanes import fused, lane, load, spread, store
from ...native.maths import tanh
from ...native.vectors import LANES
from ..core.constants import MOST_WIRES
from ..core.fetching import PrefetchCursor, fetch_some
from ..core.scratch import TURN, Scratch
from ..core.state import Life
from ..laws.wiring import MUSCLE_GAIN
from .layout import MUSCLES
from .wires import FIRST_NEURON

_ABREAST = 4  # members at a time: a sum must wait for its last term, and meanwhile the others can go on
Four: TypeAlias = tuple[Any, Any, Any, Any]  # a value for each of them


@inline
def think(rules: Record, life: Life, count: int, scratch: Scratch, cursor: PrefetchCursor) -> None:
    """Leaves the new hidden states in `scratch.sums` and the raw outputs in the muscle rows."""
    if rules.wires_first:
        _follow_wires(rules, life, count, scratch)
    elif rules.brain_grain:
        _think(rules, life, life.brains, rules.brain_grain, count, scratch, cursor)
    else:
        _think(rules, life, life.weights, 1.0, count, scratch, cursor)


@inline
def _follow_wires(rules: Record, life: Life, count: int, scratch: Scratch) -> None:
    rows, sums, neurons = scratch.rows, scratch.sums, rules.brain_memory
    for k in range(count):
        for first in range(0, neurons, LANES):
            store(sums, k, first, spread(0))
        wires, memory = life.wires[scratch.slots[k]], life.hidden[scratch.slots[k]]
        for place in range(np.uint64(MOST_WIRES)):
            wire = wires[place]
            if wire.weight == 0:
                break
            # Both are read, since which is wanted cannot be foreseen.
            is_sense = wire.source < FIRST_NEURON
            sensed = (
                rows[np.uint64(wire.source * is_sense), k]
                + np.float32(wire.sign) * rows[np.uint64(wire.twin * is_sense), k]
            )
            recalled = memory[np.uint64((wire.source - FIRST_NEURON) * (not is_sense))]
            sums[k, wire.target] += wire.weight * (sensed if is_sense else recalled)
    for k in range(count):
        for first in range(0, neurons, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
    if life.silenced[0].neurons:
        _silence_neurons(life.silenced[0].neurons, rules.brain_hidden, sums)
    for muscle in range(rules.brain_muscles):
        for k in range(count):
            rows[TURN + muscle, k] = np.float32(MUSCLE_GAIN) * sums[k, rules.brain_hidden + muscle]


@inline
def _think(
    rules: Record, life: Life, weights: Array, unit: float, count: int, scratch: Scratch, cursor: PrefetchCursor
) -> None:
    """`weights` count in `unit`s. Lanes past the last neuron add up other weights, and nothing reads them."""
    rows, sums, hidden = scratch.rows, scratch.sums, life.hidden
    senses, size, wide = rules.brain_senses, rules.brain_hidden, sums.shape[1]
    nothing = spread(-0.0)  # adding it changes no bit of any number
    for k in range(0, count, _ABREAST):
        slots = _four(scratch.slots, k)
        memories = slots[0] * wide, slots[1] * wide, slots[2] * wide, slots[3] * wide
        for first in range(0, size, LANES):
            totals = _load(weights, slots, (senses + size) * size + first)
            for source in range(senses):
                totals = _add(totals, _four(rows, source * LANES + k), weights, slots, source * size + first)
                cursor = fetch_some(cursor)
            recalled = nothing, nothing, nothing, nothing
            for source in range(size):
                signals = _pick(hidden, memories, source)
                recalled = _add(recalled, signals, weights, slots, (senses + source) * size + first)
            for member in range(_ABREAST):
                store(sums, k + member, first, tanh((totals[member] + recalled[member]) * unit))
    if life.silenced[0].neurons:
        _silence_neurons(life.silenced[0].neurons, size, sums)

    outputs, muscles = (senses + size + 1) * size, rules.brain_muscles
    for k in range(0, count, _ABREAST):
        slots = _four(scratch.slots, k)
        thoughts = k * wide, (k + 1) * wide, (k + 2) * wide, (k + 3) * wide
        totals = _load(weights, slots, outputs + size * muscles)
        for source in range(size):
            totals = _add(totals, _pick(sums, thoughts, source), weights, slots, outputs + source * muscles)
        for member in range(_ABREAST):
            for muscle in range(MUSCLES):
                rows[TURN + muscle, k + member] = lane(totals[member] * unit, muscle)
        if muscles > MUSCLES:
            _keep_added_muscles(totals, unit, muscles, rows, k)


@inline
def _keep_added_muscles(totals: Four, unit: float, muscles: int, rows: Array, k: int) -> None:
    for muscle in range(MUSCLES, muscles):
        for member in range(_ABREAST):
            rows[TURN + muscle, k + member] = lane(totals[member] * unit, muscle)


@inline
def _pick(array: Array, places: Four, offset: int) -> Four:
    flat = array.flat
    return flat[places[0] + offset], flat[places[1] + offset], flat[places[2] + offset], flat[places[3] + offset]


@inline
def _four(array: Array, first: int) -> Four:
    return _pick(array, (0, 1, 2, 3), first)


@inline
def _load(weights: Array, slots: Four, place: int) -> Four:
    return (
        *(load(weights, slots[0], place), load(weights, slots[1], place)),
        *(load(weights, slots[2], place), load(weights, slots[3], place)),
    )


@inline
def _add(totals: Four, signals: Four, weights: Array, slots: Four, place: int) -> Four:
    """Brains of float32 round the product before the sum, which the futures of stored worlds depend on."""
    a, b, c, d = _load(weights, slots, place)
    if weights.itemsize == 1:
        return (
            *(fused(signals[0], a, totals[0]), fused(signals[1], b, totals[1])),
            *(fused(signals[2], c, totals[2]), fused(signals[3], d, totals[3])),
        )
    return (
        *(totals[0] + signals[0] * a, totals[1] + signals[1] * b),
        *(totals[2] + signals[2] * c, totals[3] + signals[3] * d),
    )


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
