"""Where wires come from: chance for a founder; for a child, each neuron of one parent or the other, mutated."""

from typing import Any

import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, phase
from ...native.maths import clamp
from ..core.constants import MOST_WIRES
from ..core.rng import Key, Purpose, bits, key_for, normal, uniform
from ..core.state import Life
from .wires import FIRST_NEURON, SERIAL_BITS, WIRE

STRONGEST = 100.0  # a weight
_NONE = np.zeros(1, WIRE)
_TRIES = 8  # at a wire that a mirror would not cancel


@phase
def invent_wires(rules: Record, tally: Record, life: Life, slot: int) -> None:
    key, wires, count = key_for(tally, life.creatures[slot].id, Purpose.WEIGHTS.value), life.wires[slot], 0
    for number in range(rules.wires_first):
        count = _add_wire(rules, tally, life.mirrors, bits(key, number), wires, count)
    _end_at(wires, count)
    settle_wires(life, slot)


@phase
def inherit_wires(rules: Record, tally: Record, life: Life, mother: int, sire: int, slot: int) -> None:
    """With no mate, the sire is the mother again."""
    child, wires, count = life.creatures[slot], life.wires[slot], 0
    coins, key = key_for(tally, child.id, Purpose.CROSSING.value), key_for(tally, child.id, Purpose.WEIGHTS.value)
    rate, places = rules.mutation_weight_rate, (0, 0)
    for neuron in range(rules.brain_memory):
        ends = _end_of(life.wires[mother], places[0], neuron), _end_of(life.wires[sire], places[1], neuron)
        side = int(uniform(coins, neuron) < 0.5)
        for place in range(places[side], min(ends[side], places[side] + MOST_WIRES - count)):
            wires[count] = life.wires[sire if side else mother, place]
            draw = 2 * (MOST_WIRES * side + place)
            luck = uniform(key, draw)
            if luck < rate * rules.wires_cut:
                continue
            if luck < rate * (1 + rules.wires_cut):
                _strengthen(wires[count], rules.mutation_weight_std * normal(key, draw + 1))
            count += 1
        places = ends
    for number in range(int(rate * rules.wires_add + uniform(key, 4 * MOST_WIRES))):
        count = _add_wire(rules, tally, life.mirrors, bits(key, 4 * MOST_WIRES + 1 + number), wires, count)
    _end_at(wires, count)
    settle_wires(life, slot)


@inline
def _end_of(wires: Records, place: int, neuron: int) -> int:
    while place < MOST_WIRES and wires[place].weight != 0 and wires[place].target == neuron:
        place += 1
    return place


@inline
def _strengthen(wire: Record, change: float) -> None:
    weight = clamp(wire.weight + change, -STRONGEST, STRONGEST)
    wire.weight = weight if abs(weight) > 1e-6 else 1e-6  # at 0 the list would end here


@phase
def _add_wire(rules: Record, tally: Record, mirrors: Records, key: Key, wires: Records, count: int) -> int:
    """Returns the new count. Where that wire is there already, it gains the weight."""
    mirrored = uniform(key, 0) < rules.wires_mirror
    for first in range(1, 4 * _TRIES, 4):
        source = int(uniform(key, first) * (rules.brain_senses + rules.brain_memory))
        source += (FIRST_NEURON - rules.brain_senses) * (source >= rules.brain_senses)
        target = int(uniform(key, first + 2) * rules.brain_hidden)
        if uniform(key, first + 1) < rules.wires_direct:
            target = rules.brain_hidden + int(uniform(key, first + 2) * rules.brain_muscles)
        twin, sign = np.int64(mirrors[source].twin), mirrors[source].sign * mirrors[FIRST_NEURON + target].sign
        if mirrored and twin == source and sign < 0:
            continue
        weight = rules.wires_std * normal(key, first + 3)
        if not mirrored or twin == source:
            twin, sign = np.int64(source), 0
        return _insert(tally, wires, count, (min(source, twin), max(source, twin), target, sign), weight)
    return count


@inline
def _insert(tally: Record, wires: Records, count: int, ends: tuple[Any, Any, int, Any], weight: float) -> int:
    source, twin, target, sign = ends
    place = 0
    while place < count and wires[place].target <= target:
        wire = wires[place]
        if wire.source == source and wire.twin == twin and wire.target == target:
            _strengthen(wire, weight)
            return count
        place += 1
    if count == MOST_WIRES:
        return count
    for later in range(count, place, -1):
        wires[later] = wires[later - 1]
    wire = wires[place]
    wire.source, wire.twin, wire.target, wire.sign, wire.weight = source, twin, target, sign, 0
    wire.origin = tally.tick << SERIAL_BITS | tally.wires_made % (1 << SERIAL_BITS)
    tally.wires_made += 1
    _strengthen(wire, weight)
    return count + 1


@inline
def _end_at(wires: Records, count: int) -> None:
    for place in range(count, MOST_WIRES):
        wires[place] = _NONE[0]


@phase
def settle_wires(life: Life, slot: int) -> None:
    """Count a creature's wires, and take their fingerprint."""
    creature, digest, count = life.creatures[slot], np.uint64(0), 0
    for place, wire in enumerate(life.wires[slot]):
        if wire.weight == 0:
            break
        count += 1 + (wire.sign != 0)
        ends = np.uint64(wire.source + 256 * wire.twin + 65536 * wire.target)
        digest += bits(np.uint64(np.float32(wire.weight).view(np.uint32)) << np.uint64(32) | ends, place)
    creature.wires, creature.digest = count, digest
