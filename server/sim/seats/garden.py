"""A common garden: copies of one world with the brains of others, so that only the brains differ between trials."""

from collections.abc import Sequence

import numpy as np

from ...native.arrays import Array
from ..brain.weights import read_weights, write_weights
from ..core.state import living
from .seating import Seating

_DONORS = 5  # of like body, who take turns so that one odd brain is not copied everywhere
_ALIKE = 0.4  # twice the difference in diet, plus that in size


def lend_brains(gardens: Sequence[Seating], sources: Sequence[Seating]) -> None:
    """The gardens are twins. Each one's natives get the brains of its source's natives of like body.

    A body that any source lacks keeps its own brain in every garden.
    """
    takers = _natives(gardens[0])
    donors = np.array([_donors(gardens[0], takers, source) for source in sources])
    matched = (donors >= 0).all(axis=0)
    for garden, source, chosen in zip(gardens, sources, donors, strict=True):
        write_weights(garden.sim.state, takers[matched], read_weights(source.sim.state, chosen[matched]))
        garden.sim.state.life.hidden[takers[matched]] = 0
        garden.sim.refresh()


def _donors(garden: Seating, takers: Array, source: Seating) -> Array:
    """A slot for each taker, or -1."""
    natives, chosen = _natives(source), np.full(len(takers), -1)
    diets, sizes = source.sim.column("diet")[natives], source.sim.column("size")[natives]
    for number, slot in enumerate(takers):
        unlike = 2 * abs(diets - garden.sim.column("diet")[slot]) + abs(sizes - garden.sim.column("size")[slot])
        likest = np.argsort(unlike, kind="stable")[: min(_DONORS, np.count_nonzero(unlike < _ALIKE))]
        if len(likest):
            chosen[number] = natives[likest[number % len(likest)]]
    return chosen


def _natives(seating: Seating) -> Array:
    slots = living(seating.sim.state)
    return slots[~np.isin(slots, seating.members["slot"])]
