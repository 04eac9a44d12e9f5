"""Evolutionary activity, after Bedau: how long ways of living last, beside a shadow that nothing selects."""

from itertools import pairwise

import numpy as np

from ...native.arrays import Array, Records
from ...native.jit import kernel
from ...sim.core.heredity import inherit_genes
from ...sim.core.rng import bits, uniform
from ...sim.core.rule_record import HEREDITY, heredity_under
from ...sim.engine import Simulation
from ...sim.records.splitting import STEPS, niches

COMMON = 0.01  # the share of everyone that a cell of niche space must hold to count as a way of living

Cell = tuple[int, ...]


class Shadow:
    """The world's genes and its count of births, but parents and victims are drawn by lot."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._births = sim.totals()["births"]
        self._creatures = sim.creatures()

    def caught_up(self) -> Records:
        sim, creatures = self._sim, self._creatures
        births = sim.totals()["births"]
        floats = creatures.view(np.float32).reshape(len(creatures), -1)
        _drift(np.array(heredity_under(sim.rules), HEREDITY), floats, np.uint64(sim.seed), self._births, births)
        self._births = births
        creatures["size"] = np.log(creatures["radius"] / sim.rules["creature.minRadius"])
        return creatures


@kernel
def _drift(heredity: Records, floats: Array, seed: np.uint64, first: int, end: int) -> None:
    for birth in range(first, end):
        key = bits(seed, birth)
        parent, victim = int(uniform(key, 0) * len(floats)), int(uniform(key, 1) * len(floats))
        inherit_genes(heredity, bits(key, 2), floats[parent], floats[parent], floats[victim])


def ways_of_living(creatures: Records) -> set[Cell]:
    cells, counts = np.unique(niches(creatures) // STEPS, axis=0, return_counts=True)
    return set(map(tuple, cells[counts >= COMMON * len(creatures)].astype(int).tolist()))


def streaks(samples: list[set[Cell]]) -> list[dict[Cell, int]]:
    """At each sample, for how many on end each way of living has been common."""
    lengths: list[dict[Cell, int]] = [{}]
    for cells in samples:
        lengths.append({cell: lengths[-1].get(cell, 0) + 1 for cell in cells})
    return lengths[1:]


def threshold(shadow: list[set[Cell]]) -> int:
    """The streak that all but one in a hundred of the shadow's fall short of."""
    lengths = streaks([*shadow, set()])
    ended = [length for now, later in pairwise(lengths) for cell, length in now.items() if cell not in later]
    return int(np.quantile(ended, 0.99)) + 1 if ended else 2


def arrivals(samples: list[set[Cell]], least: int) -> tuple[Array, Array]:
    """At each sample, how many ways of living have just lasted `least` samples; and how many of those never had."""
    seen: set[Cell] = set()
    change, novelty = [], []
    for lengths in streaks(samples):
        reached = {cell for cell, length in lengths.items() if length == least}
        change.append(len(reached))
        novelty.append(len(reached - seen))
        seen |= reached
    return np.array(change), np.array(novelty)
