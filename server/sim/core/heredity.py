"""Where genes come from: chance for a founder, a mutated copy for a child."""

import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, phase
from ...native.maths import clamp, wrap
from ..genes import GENES
from ..laws import founding
from ..laws.parts import LEAP
from .rng import Key, between, normal, uniform
from .state import Life

ANY_GENES = np.full(len(GENES), np.nan)


@inline
def invent_genes(rules: Record, life: Life, key: Key, chosen: Array, slot: int) -> None:
    """`chosen` has a value for each gene, which is NaN if it is left to chance."""
    founder, genes = life.creatures[slot], life.floats[slot]
    for gene in life.heredity:
        genes[gene.place] = _in_bounds(gene, between(key, gene.draw, gene.first, gene.last))
    founding.draw_build(rules, key, founder)
    for number, gene in enumerate(life.heredity):
        if not np.isnan(chosen[number]):
            genes[gene.place] = _in_bounds(gene, chosen[number])


@inline
def _in_bounds(gene: Record, value: float) -> np.float32:
    return wrap(value, gene.high) if gene.wraps else np.float32(clamp(value, gene.low, gene.high))


@phase
def inherit_genes(heredity: Records, key: Key, mother: Array, sire: Array, child: Array) -> None:
    """The creatures are rows of `Life.floats`. With no mate, the sire is the mother again."""
    for gene in heredity:
        value = sire[gene.place] if uniform(key, -2 - gene.draw) < 0.5 else mother[gene.place]
        if not gene.varies:
            child[gene.place] = value
        elif gene.jump > 0 and uniform(key, gene.draw - 1) < gene.jump:
            child[gene.place] = _in_bounds(gene, between(key, gene.draw, gene.low, gene.high))
        else:
            change = normal(key, gene.draw)
            if gene.leap > 0 and uniform(key, gene.draw - 1) < gene.leap:
                change *= LEAP
            child[gene.place] = _in_bounds(gene, value * (1 + gene.relative_step * change) + gene.step * change)


@phase
def invent_traits(heredity: Records, key: Key, traits: Array) -> None:
    for gene in heredity:
        traits[gene.place] = _in_bounds(gene, between(key, gene.draw, gene.first, gene.last))
