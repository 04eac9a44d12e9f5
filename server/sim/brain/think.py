"""One step of each member's brain: along its wires, or as h = tanh(Wᵢ·senses + Wₕ·h + b) and out = Wₒ·h + c."""

from typing import Any, TypeAlias

import numpy as np

from ...native.arrays import MAX_LANES, Array, Record
from ...native.jit import inline, phase
from ...native.lanes import fused, holds_bytes, lane, load, spread, store
from ...native.maths import tanh
from ...native.vectors import LANES
from ..core.constants import MOST_WIRES
from ..core.fetching import PrefetchCursor, fetch_some
from ..core.scratch import TURN, Scratch
from ..core.state import Life
from ..laws.wiring import MUSCLE_GAIN
from .layout import MUSCLES
from .wires import FIRST_NEURON

_ABREAST = 4  # sums at a time: each must wait for its last term, and meanwhile the others can go on
_NO_PARTS = 0, 0, 0, 0
# Where vectors are narrow, two of the four are of one brain, and share its signals and its cache lines.
_MEMBERS, _PARTS = ((0, 1, 2, 3), _NO_PARTS) if LANES == MAX_LANES else ((0, 0, 1, 1), (0, LANES, 0, LANES))
_WIDE = np.uint64(LANES)
_SIGNS = np.arange(256).astype(np.int8).astype(np.float32)  # by byte: looking one up is quicker than converting it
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
    signals = rows.flat
    for k in range(np.uint64(count)):
        memory = life.hidden[scratch.slots[k]]
        for neuron in range(np.uint64(neurons)):
            signals[(np.uint64(FIRST_NEURON) + neuron) * _WIDE + k] = memory[neuron]
    for first in range(0, sums.size, LANES):
        store(sums, 0, first, spread(0))
    for k in range(np.uint64(count)):
        wires, own_sums = life.wires[scratch.slots[k]], sums[k]
        for place in range(np.uint64(MOST_WIRES)):
            wire = wires[place]
            if wire.weight == 0:
                break
            mirrored = _SIGNS[np.uint8(wire.sign)] * signals[wire.twin * _WIDE + k]
            own_sums[wire.target] += wire.weight * (signals[wire.source * _WIDE + k] + mirrored)
    _fire(life, neurons, rules.brain_hidden, count, sums)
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
    for k in range(0, count, _MEMBERS[-1] + 1):
        slots = _pick(scratch.slots, _MEMBERS, k)
        starts, memories = _scaled(slots, weights.shape[1], _PARTS), _scaled(slots, wide, _NO_PARTS)
        for first in range(0, size, MAX_LANES):
            totals = _load(weights, starts, (senses + size) * size + first)
            for source in range(senses):
                totals = _add(totals, _pick(rows, _MEMBERS, source * LANES + k), weights, starts, source * size + first)
                cursor = fetch_some(cursor)
            recalled = nothing, nothing, nothing, nothing
            for source in range(size):
                signals = _pick(hidden, memories, source)
                recalled = _add(recalled, signals, weights, starts, (senses + source) * size + first)
            for each in range(_ABREAST):
                store(sums, k + _MEMBERS[each], first + _PARTS[each], (totals[each] + recalled[each]) * unit)
    _fire(life, size, size, count, sums)

    outputs, muscles = (senses + size + 1) * size, rules.brain_muscles
    for k in range(0, count, _ABREAST):
        starts = _scaled(_pick(scratch.slots, (0, 1, 2, 3), k), weights.shape[1], _NO_PARTS)
        thoughts = k * wide, (k + 1) * wide, (k + 2) * wide, (k + 3) * wide
        totals = _load(weights, starts, outputs + size * muscles)
        for source in range(size):
            totals = _add(totals, _pick(sums, thoughts, source), weights, starts, outputs + source * muscles)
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
def _scaled(slots: Four, width: int, parts: Four) -> Four:
    """Where their rows start in a flat array, and then their parts."""
    a, b, c, d = slots
    return a * width + parts[0], b * width + parts[1], c * width + parts[2], d * width + parts[3]


@inline
def _load(weights: Array, starts: Four, place: int) -> Four:
    return (
        *(load(weights, 0, starts[0] + place), load(weights, 0, starts[1] + place)),
        *(load(weights, 0, starts[2] + place), load(weights, 0, starts[3] + place)),
    )


@inline
def _add(totals: Four, signals: Four, weights: Array, starts: Four, place: int) -> Four:
    """Brains of float32 round the product before the sum, which the futures of stored worlds depend on."""
    a, b, c, d = _load(weights, starts, place)
    if holds_bytes(weights):
        return (
            *(fused(signals[0], a, totals[0]), fused(signals[1], b, totals[1])),
            *(fused(signals[2], c, totals[2]), fused(signals[3], d, totals[3])),
        )
    return (
        *(totals[0] + signals[0] * a, totals[1] + signals[1] * b),
        *(totals[2] + signals[2] * c, totals[3] + signals[3] * d),
    )


@phase
def _fire(life: Life, neurons: int, inner: int, count: int, sums: Array) -> None:
    """From sums to what neurons hold. Only the first `inner` can be silenced."""
    for k in range(count):
        for first in range(0, neurons, LANES):
            store(sums, k, first, tanh(load(sums, k, first)))
    silenced = life.silenced[0].neurons
    for neuron in range(inner if silenced else 0):
        if (silenced >> np.uint64(neuron)) & np.uint64(1):
            for k in range(LANES):
                sums[k, neuron] = 0


@inline
def remember(size: int, hidden: Array, count: int, scratch: Scratch) -> None:
    for k in range(count):
        for first in range(0, size, LANES):
            store(hidden, scratch.slots[k], first, load(scratch.sums, k, first))
