"""Experiments on copies of a world: the past without an intervention, and ancestors' brains against the present's.

Each is a generator, which does a little work at every step and yields its results so far.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..archive import unpack
from ..brain.weights import read_weights, write_weights
from ..control.timeline import Logged
from ..core.constants import NO_CLAN
from ..core.state import living
from ..custom.law import Law
from ..engine import Simulation
from ..records.events import Event
from ..records.fossils import GUILDS, sample
from ..rules import in_guild

MOST_CREATURES = 30_000  # in a world that trials are run on
LUCKS = 5  # seeds for each arm of a replay
ROUNDS = 4  # of each contest
CONTEST_TICKS = 1500
LONGEST_REPLAY = 3000  # ticks
_POINTS = 40  # on a replay's chart
_STRIDE = 50  # ticks between chances to stop


class Replays(TypedDict):
    progress: float
    ticks: list[int]
    actual: list[list[int]]  # for each finished seed, the population at each of those ticks
    without: list[list[int]]


class Contests(TypedDict):
    progress: float
    tick: int  # of the present
    scores: list[tuple[int, list[float]]]  # a tick of the fossil record, and its brains' share in each finished round


def check_size(sim: Simulation) -> None:
    if sim.pop > MOST_CREATURES:
        raise InputError(f"Trials on copies need a world of at most {MOST_CREATURES:,} creatures, not {sim.pop:,}.")


def replay_without(
    body: dict[str, Any], laws: Sequence[Law], edits: Sequence[Logged], event: Event, end: int, species: int | None
) -> Iterator[Replays]:
    """From a keyframe and the edits after it: the time since an event, with it and without, over several lucks."""
    end = int(np.clip(end, event.tick + 200, event.tick + LONGEST_REPLAY))
    ticks = np.unique(np.linspace(event.tick, end, _POINTS).round().astype(int)).tolist()
    results: Replays = {"progress": 0, "ticks": ticks, "actual": [], "without": []}

    # Replaying what happened shows which edits made the event.
    sim, start, later, guilty = Simulation(unpack(body, laws)), None, list[Logged](), set[int]()
    for planned in (each for each in edits if each.tick <= event.until):
        while sim.tick < planned.tick:
            sim.step(min(_STRIDE, planned.tick - sim.tick))
            yield results
        before = sim.copy() if start is None and planned.tick >= event.tick else None
        told = _event(sim, event.number)
        planned.command.apply(sim, planned.source)
        if _event(sim, event.number) is not told:
            start = start or before
            guilty.add(len(later))
        if start:
            later.append(planned)
    if start is None:
        raise InputError("That happened before the timeline begins, so it cannot be replayed.")
    later += [each for each in edits if event.until < each.tick <= end]

    for luck in range(LUCKS):
        runs: list[list[int]] = []
        for plan in (later, [each for number, each in enumerate(later) if number not in guilty]):
            runs.append([])
            for count in _counts(_with_luck(start, luck), plan, ticks, species):
                runs[-1].append(count)
                yield results | {"progress": (luck + sum(map(len, runs)) / len(ticks) / 2) / LUCKS}
        results = results | {"actual": [*results["actual"], runs[0]], "without": [*results["without"], runs[1]]}
    yield results | {"progress": 1}


def _event(sim: Simulation, number: int) -> Event | None:
    return next((each for each in sim.event_log.events if each.number == number), None)


def _with_luck(sim: Simulation, luck: int) -> Simulation:
    """Luck 0 is the world's own."""
    twin = sim.copy()
    twin.reseed(sim.seed ^ luck)
    return twin


def _counts(sim: Simulation, plan: Sequence[Logged], ticks: list[int], species: int | None) -> Iterator[int]:
    """With a species, its daughters count too: when they split off is a matter of luck."""
    waiting, newer = list(reversed(plan)), sim.taxonomy.next_id
    for tick in ticks:
        while waiting and waiting[-1].tick < tick:
            planned = waiting.pop()
            sim.step(planned.tick - sim.tick)
            with contextlib.suppress(InputError):  # with other luck, the creature that it names may be dead
                planned.command.apply(sim, planned.source)
        sim.step(tick - sim.tick)
        clade = [species or 0]
        for each in sim.taxonomy.species.values():
            clade += [each.id] if each.id >= newer and each.parent in clade else []
        yield sim.pop if species is None else int(np.isin(sim.creatures()["species"], clade).sum())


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
