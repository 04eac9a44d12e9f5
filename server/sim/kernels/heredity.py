"""Where genes and weights come from: chance for a founder, a mutated copy for a child."""

from typing import TypeAlias

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.maths import clamp, log, wrap
from ..anatomy import FOV_MAX, FOV_MIN, RANGE_MAX, RANGE_MIN, WEIGHT_LIMIT
from .rng import Key, between, bits, normal, uniform

OMNIVORE_FOUNDERS = 0.18

Genes: TypeAlias = tuple[float, float, float, float, float]  # diet, radius, range, fov, hue
ANY_GENES: Genes = (np.nan, np.nan, np.nan, np.nan, np.nan)


@inline
def invent_genes(rules: Record, key: Key, chosen: Genes, founder: Record) -> None:
    if uniform(key, 0) < OMNIVORE_FOUNDERS:
        size, diet, deviation = between(key, 1, 0.4, 0.9), 0.55, 0.13
    else:
        size, diet, deviation = between(key, 1, 0.0, 0.4), 0.12, 0.08
    founder.diet = _either(chosen[0], clamp(diet + deviation * normal(key, 2), 0.0, 1.0))
    founder.radius = _either(chosen[1], rules.min_radius + size * (rules.max_radius - rules.min_radius))
    founder.range = _either(chosen[2], between(key, 4, 90.0, 175.0))
    founder.fov = _either(chosen[3], between(key, 3, 1.1, 2.2))
    founder.hue = wrap(_either(chosen[4], 360 * uniform(key, 5)), 360.0)


@inline
def _either(chosen: float, drawn: float) -> float:
    return drawn if np.isnan(chosen) else chosen


@inline
def invent_weights(key: Key, weights: Array) -> None:
    for number in range(len(weights)):
        weights[number] = 0.5 * normal(key, number)


@phase
def inherit_genes(rules: Record, key: Key, parent: Record, child: Record) -> None:
    span = rules.max_radius - rules.min_radius
    radius = parent.radius + rules.mutation_gene_std * span * normal(key, 0)
    child.radius = clamp(radius, rules.min_radius, rules.max_radius)
    if uniform(key, 1) < rules.mutation_diet_jump:
        child.diet = uniform(key, 2)
    else:
        child.diet = clamp(parent.diet + rules.mutation_diet_std * normal(key, 2), 0.0, 1.0)
    child.fov = clamp(parent.fov + rules.mutation_fov_std * normal(key, 3), FOV_MIN, FOV_MAX)
    child.range = clamp(parent.range * (1 + rules.mutation_range_std * normal(key, 4)), RANGE_MIN, RANGE_MAX)
    child.hue = wrap(parent.hue + rules.mutation_hue_std * normal(key, 5), 360.0)


@phase
def inherit_weights(rules: Record, key: Key, parent: Array, child: Array) -> None:
    for number in range(len(child)):
        child[number] = parent[number]
    rate = rules.mutation_weight_rate
    if rate < 1e-12:
        return
    # The gaps between mutations are geometric, so one draw skips all the weights that stay as they are.
    mean_gap = -1 / log(1 - rate) if rate < 1 else 0.0
    number, draw = -1, 0
    while True:
        number += 1 + int(-log(uniform(key, draw)) * mean_gap)
        if number >= len(child):
            return
        big = uniform(key, draw + 1) < rules.mutation_big_chance
        change = (rules.mutation_big_std if big else rules.mutation_weight_std) * normal(key, draw + 2)
        child[number] = clamp(child[number] + change, -WEIGHT_LIMIT, WEIGHT_LIMIT)
        draw += 3


@phase
def digest(weights: Array) -> Key:
    """A fingerprint of one brain, so that hashing a world need not read every weight."""
    total = np.uint64(0)
    for number in range(len(weights)):
        total += bits(np.uint64(np.float32(weights[number]).view(np.uint32)), number)
    return total
