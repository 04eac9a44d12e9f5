"""Looking into creatures' heads, with the tick's own kernels and without changing anything."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array
from ..core.indexing import index
from ..core.jobs import ALONE
from ..core.scratch import TURN, Scratch, make_scratch
from ..core.squads import perceive
from ..core.state import State


class Thought(NamedTuple):
    senses: Array
    memory: Array  # the hidden state going in
    hidden: Array  # and coming out
    outputs: Array  # raw: before tanh, the sigmoid and the threshold


class Minds:
    """Good until the world next changes."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._pop, self._size = int(state.tally["pop"][0]), int(state.rules["brain_memory"][0])

    @cached_property
    def _scratch(self) -> Scratch:
        scratch = make_scratch(self._size)
        index(self._state, scratch, ALONE)
        return scratch

    def next_thought(self, slot: int) -> Thought:
        """What the creature in this slot will sense and think in the coming tick."""
        scratch, state, sight = self._scratch, self._state, self._state.sight
        place = int(np.flatnonzero(sight.looker_slots[: self._pop] == slot)[0])
        firsts = sight.squads["first"][: sight.survey["squads"][0]]
        squad = int(np.searchsorted(firsts, place, "right")) - 1
        perceive(state, scratch, squad)
        k = place - int(firsts[squad])
        memory, hidden = state.life.hidden[slot, : self._size], scratch.sums[k, : self._size]
        parts = (
            scratch.rows[: state.rules["brain_senses"][0], k],
            memory,
            hidden,
            scratch.rows[TURN : TURN + state.rules["brain_muscles"][0], k],
        )
        return Thought(*(part.copy() for part in parts))
