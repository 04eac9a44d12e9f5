"""Measuring who lives on what. No rule reads any of it."""

import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, phase
from ..core.constants import GRAINS, HIGHEST_LEVEL, LEVEL_CUTS
from ..core.state import FLOW_ROWS


@inline
def count_flow(flows: Records, species: int, other: int, amount: int) -> None:
    place = np.uint64((species * 7919 + other * 613) % FLOW_ROWS)
    while flows[place].amount and (flows[place].species != species or flows[place].other != other):
        place = (place + np.uint64(1)) % np.uint64(FLOW_ROWS)
    flows[place].species, flows[place].other = species, other
    flows[place].amount += amount


@phase
def count_meal(tally: Record, flows: Records, eater: Record, source: int, level: float, energy: float) -> None:
    """A trophic level is one more than the mean level of all that was eaten, by energy."""
    if energy * GRAINS < 1:
        return
    count_flow(flows, eater.species, source, int(energy * GRAINS))
    if eater.level >= LEVEL_CUTS[1]:
        tally.top_intake += energy
    eater.fed += energy
    eater.level = min(eater.level + (level + 1 - eater.level) * min(energy / eater.fed, 1.0), HIGHEST_LEVEL)
