"""Ancestors' brains against the present's, on copies of a world.

It is a generator, which does a little work at every step and yields its results so far.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..archive import unpack
from ..brain.weights import read_weights, write_weights
from ..core.constants import NO_CLAN
from ..core.state import living
from ..custom.law import Law
from ..engine import Simulation
from ..records.fossils import GUILDS, sample
from ..rules import in_guild

MOST_CREATURES = 30_000  # in a world that trials are run on
ROUNDS = 4  # of each contest
CONTEST_TICKS = 1500
_STRIDE = 50  # ticks between chances to stop


class Contests(TypedDict):
    progress: float
    tick: int  # of the present
    scores: list[tuple[int, list[float]]]  # a tick of the fossil record, and its brains' share in each finished round


def check_size(sim: Simulation) -> None:
    if sim.pop > MOST_CREATURES:
        raise InputError(f"Trials on copies need a world of at most {MOST_CREATURES:,} creatures, not {sim.pop:,}.")


def _with_luck(sim: Simulation, luck: int) -> Simulation:
    """Luck 0 is the world's own."""
    twin = sim.copy()
    twin.reseed(sim.seed ^ luck)
    return twin


def contests(body: dict[str, Any], laws: Sequence[Law], guild: str) -> Iterator[Contests]:
    """Each stratum of the fossil record against the present, and last the present against itself."""
    sim = Simulation(unpack(body, laws))
    fossils, present = sim.taxonomy.fossils, read_weights(sim.state, sample(sim.state, guild))
    if not len(present):
        raise InputError(f"There are too few {guild} now for a contest.")
    own = fossils["guild"] == GUILDS.index(guild) if fossils else np.zeros(0, bool)
    ticks = np.unique(fossils["tick"][own & (fossils["tick"] < sim.tick)]).tolist() if fossils else []
    strata = {tick: fossils["weights"][own & (fossils["tick"] == tick)] for tick in ticks} | {sim.tick: present}
    scores: dict[int, list[float]] = {tick: [] for tick in strata}

    def so_far(done: float) -> Contests:
        finished = [(tick, shares.copy()) for tick, shares in scores.items()]
        return {"progress": done / ROUNDS / len(strata), "tick": sim.tick, "scores": finished}

    for done in range(ROUNDS * len(strata)):
        luck, tick = done // len(strata), list(strata)[done % len(strata)]
        arena = _arena(sim, guild, (strata[tick], present), luck)
        for stride in range(0, CONTEST_TICKS, _STRIDE):
            arena.step(_STRIDE)
            yield so_far(done + stride / CONTEST_TICKS)
        old, new = (np.count_nonzero(arena.creatures()["clan"] == clan) for clan in (0, 1))
        if old + new:
            scores[tick].append(round(old / (old + new), 3))
    yield so_far(ROUNDS * len(strata))


def _arena(sim: Simulation, guild: str, sides: tuple[Array, Array], luck: int) -> Simulation:
    """Every member of the guild keeps its body and gets another's brain, so that neither side is at home."""
    arena = _with_luck(sim, luck + 1)
    arena.set_rules({"pop.freqDependence": 0, "mate.range": 0})  # crossing would mix the two sides' brains
    life, slots = arena.state.life, living(arena.state)
    life.creatures["clan"][slots] = NO_CLAN
    slots = slots[in_guild(life.creatures["diet"][slots], guild)]
    for clan, brains in enumerate(sides):
        members = slots[(clan + luck) % 2 :: 2]
        life.creatures["clan"][members] = clan
        write_weights(arena.state, members, brains[(np.arange(len(members)) + luck) % len(brains)])
        life.hidden[members] = 0
    arena.refresh()
    return arena
