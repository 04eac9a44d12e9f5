"""Where weights come from: chance for a founder, a mutated copy for a child."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.lanes import load, store
from ...native.maths import clamp, cosine, log
from ...native.vectors import LANES
from ..core.constants import FINEST_GRAIN, MOST_GRAINS, WEIGHT_LIMIT
from ..core.rng import Key, Purpose, bits, key_for, normal, polar_normal, uniform
from ..core.state import Life
from .rewiring import inherit_wires, invent_wires, settle_wires

_GAP, _DEVIATION, _LENGTH = range(3)  # rows of `Life.mutations`


@inline
def invent_brain(rules: Record, tally: Record, life: Life, slot: int) -> None:
    if rules.wires_first:
        invent_wires(rules, tally, life, slot)
        return
    key = key_for(tally, life.creatures[slot].id, Purpose.WEIGHTS.value)
    weights = life.weights[_draft_row(rules, slot), : rules.brain_weights]
    for number in range(len(weights)):
        weights[number] = 0.5 * normal(key, number)
    _settle_brain(rules, life, slot)


@inline
def resettle_brain(rules: Record, life: Life, slot: int) -> None:
    """For one that was written from outside."""
    if rules.wires_first:
        settle_wires(life, slot)
        return
    _draft_from(rules, life, slot, slot)
    _settle_brain(rules, life, slot)


@inline
def inherit_brain(rules: Record, tally: Record, life: Life, parent_slot: int, sire_slot: int, slot: int) -> None:
    """For a child born this tick."""
    if rules.wires_first:
        inherit_wires(rules, tally, life, parent_slot, sire_slot, slot)
        return
    _draft_from(rules, life, parent_slot, slot)
    weights = life.weights[_draft_row(rules, slot), : rules.brain_weights]
    _mutate(rules, life, key_for(tally, life.creatures[slot].id, Purpose.WEIGHTS.value), weights)
    _settle_brain(rules, life, slot)


@inline
def _draft_row(rules: Record, slot: int) -> int:
    """The row of `Life.weights` in which a brain is written, before `_settle_brain`."""
    return 0 if rules.brain_grain else int(slot)


@phase
def _draft_from(rules: Record, life: Life, model: int, slot: int) -> None:
    """Make the brain in the slot `model` another's draft, or its own."""
    weights = life.weights[_draft_row(rules, slot), : rules.brain_weights]
    if rules.brain_grain:
        grain, grains = np.float32(max(rules.brain_grain, FINEST_GRAIN)), life.brains[model]
        for number in range(len(weights)):
            weights[number] = np.float32(grains[number]) * grain
    else:
        source = life.weights[model]
        for number in range(len(weights)):
            weights[number] = source[number]


@phase
def _mutate(rules: Record, life: Life, key: Key, child: Array) -> None:
    rate = rules.mutation_weight_rate
    if rate < 1e-12:
        return
    # The gaps between mutations are geometric, so one draw skips all the weights that stay as they are.
    mean_gap = -1 / log(1 - rate) if rate < 1 else 0.0
    batch, cosines = life.mutations, life.angles
    kept, usual, big = 1 - rules.mutation_weight_decay, rules.mutation_weight_std, rules.mutation_big_std
    big_chance = rules.mutation_big_chance
    number = -1
    for first in range(0, len(child), LANES):
        for k in range(LANES):  # apart from their use, so that a vector of them is drawn at once
            draw = 3 * (first + k)
            batch[_GAP, k] = -log(uniform(key, draw)) * mean_gap
            batch[_DEVIATION, k] = big if uniform(key, draw + 1) < big_chance else usual
            batch[_LENGTH, k], cosines[0, k] = polar_normal(key, draw + 2)
        store(cosines, 0, 0, cosine(load(cosines, 0, 0)))
        for k in range(LANES):
            number += 1 + int(batch[_GAP, k])
            if number >= len(child):
                return
            change = batch[_DEVIATION, k] * (batch[_LENGTH, k] * cosines[0, k])
            child[number] = clamp(child[number] * kept + change, -WEIGHT_LIMIT, WEIGHT_LIMIT)


@inline
def _settle_brain(rules: Record, life: Life, slot: int) -> None:
    """Make its draft a creature's brain."""
    weights = life.weights[_draft_row(rules, slot), : rules.brain_weights]
    if rules.brain_grain:
        _round_to_grains(np.float32(max(rules.brain_grain, FINEST_GRAIN)), weights, life.brains[slot])
    life.creatures[slot].digest = digest(weights)


@phase
def _round_to_grains(grain: np.float32, weights: Array, grains: Array) -> None:
    """A brain of bytes is a quarter as much to keep, and for a tick to read."""
    per_grain, most = np.float32(1) / grain, np.float32(MOST_GRAINS)
    for number in range(len(weights)):
        grains[number] = np.int32(np.rint(min(max(weights[number] * per_grain, -most), most)))
        weights[number] = np.float32(grains[number]) * grain


@phase
def digest(weights: Array) -> Key:
    """A fingerprint of one brain, so that hashing a world need not read every weight."""
    total = np.uint64(0)
    for number in range(len(weights)):
        total += bits(np.uint64(np.float32(weights[number]).view(np.uint32)), number)
    return total
