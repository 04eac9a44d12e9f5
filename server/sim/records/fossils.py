"""A bounded record of creatures from the past, for contests against the present and for Python. No rule reads it."""

import numpy as np

from ...native.arrays import Array
from ..brain.weights import read_weights
from ..core.state import State, living
from ..genes import GENES
from ..rules import in_guild
from .strata import kept_beside

GUILDS = ("grazers", "hunters")
BRAINS = 8  # of each guild, at each tick
MOST_STRATA = 12  # ticks; when there are more, every other one goes
MOST_FOSSILS = MOST_STRATA * len(GUILDS) * BRAINS

BODY = {"id": "i8", "species": "i4"} | dict.fromkeys(GENES, "f4")  # a stored record may lack these; the id is then 0

Fossils = dict[str, Array]  # "tick", "guild", "weights" and `BODY`, a row for each. Replaced, and never changed.


def sample(state: State, guild: str) -> Array:
    """Slots, evenly from the eldest to the youngest; none if the guild has too few."""
    slots = living(state)
    slots = slots[in_guild(state.life.creatures["diet"][slots], guild)]
    chosen: Array = slots[np.arange(BRAINS) * len(slots) // BRAINS] if len(slots) >= BRAINS else slots[:0]
    return chosen


def with_stratum(fossils: Fossils, state: State) -> Fossils:
    """The record with the present added, if that is due."""
    tick = int(state.tally["tick"][0])
    if (kept := kept_beside(fossils.get("tick", np.zeros(0, int)), tick, MOST_STRATA)) is None:
        return fossils
    brains = [sample(state, guild) for guild in GUILDS]
    guilds = np.repeat(np.arange(len(GUILDS), dtype="u1"), [len(each) for each in brains])
    slots = np.concatenate(brains)
    new = {"tick": np.full(len(guilds), tick, "i8"), "guild": guilds, "weights": read_weights(state, slots)}
    new |= {name: state.life.creatures[name][slots] for name in BODY}
    if not fossils or not len(guilds):
        return fossils or new
    return {name: np.concatenate([fossils[name][kept], new[name]]) for name in new}
