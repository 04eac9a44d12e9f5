"""A world's past, made again: once as it was, and then from chosen moments with other luck."""

import contextlib
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ...common.commands import parse_command
from ...common.errors import InputError
from ...common.numbers import MAX_SEED
from ..archive import pack, unpack
from ..control.commands import EDITS, Reseed
from ..control.timeline import Logged, Timeline
from ..engine import Simulation
from ..recipe import recipe_of
from ..records.provenance import provenance
from ..records.speciation import collect_flows
from .acts import Act

LEAD = 3000  # ticks before a span, in which an act is tested
MOST_REGROWN = 200_000_000  # creature-ticks from a world's seed, where its timeline does not reach
_STRIDE = 150_000  # creature-ticks between chances to stop
_POINTS = 24  # on a chart


class Question(NamedTuple):
    start: int  # before that tick's edits
    end: int  # likewise, unless it is the present
    species: int | None


class Past:
    """All that it takes to make a span again. It shares nothing with the world, which may go on."""

    def __init__(self, timeline: Timeline, question: Question) -> None:
        sim, since = timeline.sim, question.start - LEAD
        self.laws, self.pop = sim.laws, sim.pop
        self._rows, self._origin, self._log = sim.past_rows(), provenance(sim), replace(sim.edit_log)
        ticks = self._rows["tick"]
        self.pops = self._rows["pop"][(ticks >= since) & (ticks <= question.end)].tolist() or [sim.pop]
        self._last = question.end - (question.end < sim.tick)  # the last tick whose edits count
        keyframe, self._edits = timeline.before(question.start, since)

        missed = [
            event.tick
            for event in sim.event_log.events
            if event.kind in ("rule", "hand") and event.subject != Reseed.name and since <= event.tick <= self._last
            if not keyframe or event.number <= keyframe.last_event
        ]
        self._reached = bool(keyframe and keyframe.tick <= question.start > max(missed, default=-1))
        self._keyframe, self.untested = keyframe, len(missed)
        regrowing = question.end * sum(self.pops) / len(self.pops)
        if (missed or not self._reached) and sim.edit_log.since is None and regrowing <= MOST_REGROWN:
            self._keyframe, self._reached, self.untested = None, True, 0

    def open(self) -> tuple[Simulation, list[Logged]]:
        """The world at some time before, and its edits from there to the span's end."""
        if not self._reached:
            raise InputError("that is older than the timeline, so it cannot be replayed")
        if self._keyframe:
            sim, edits = Simulation(unpack(self._keyframe.body, self.laws)), self._edits
        else:
            sim = Simulation.create(recipe_of(self._origin, self.laws))
            edits = list(map(_logged, self._log.entries()))
        sim.reads_minds = False
        return sim, [each for each in edits if each.tick <= self._last]

    def check(self, sim: Simulation) -> None:
        """A law that has changed, or that draws its own random numbers, would make another past."""
        rows = sim.past_rows()
        _, theirs, ours = np.intersect1d(rows["tick"], self._rows["tick"], return_indices=True)
        if any((rows[name][theirs] != self._rows[name][ours]).any() for name in ("pop", "births")):
            raise InputError("a replay of this world does not repeat its past")


def _logged(entry: dict[str, Any]) -> Logged:
    tick = entry.pop("tick", None) if isinstance(entry, dict) else None
    if type(tick) is not int:
        raise InputError("this world's log is damaged")
    return Logged(tick, parse_command(entry, EDITS), "", "")


@dataclass
class Fork:
    """A moment as it really was, from which copies go on with some edits and without them."""

    body: dict[str, Any]
    tick: int
    shared: list[Logged]  # the rest of acts that had already begun
    tested: list[Logged]  # those, and the act's own


class _Kept(Counter[tuple[int, int]]):
    """Stands in for a taxonomy's flows, and keeps what each survey clears."""

    cleared: Counter[tuple[int, int]]

    def clear(self) -> None:
        self.cleared.update(self)
        super().clear()


@dataclass
class Retraced:
    """What a span held, counted as it happened again."""

    start: Fork  # whose `tested` has every edit of the span
    names: dict[int, str]
    forks: list[tuple[Act, Fork]]
    counts: tuple[dict[int, int], dict[int, int]]  # of each species, at the start and at the end
    flows: Counter[tuple[int, int]]  # by species and `Flow`
    daughters: list[int]  # that split from the species within the span
    untested: int  # acts from before the species was named


def retrace(
    sim: Simulation, edits: Sequence[Logged], acts: Sequence[Act], question: Question
) -> Generator[int, None, Retraced]:
    """Yields the ticks that it has made."""
    owners = {place: act for act in acts for place in act.places}
    forks = list[tuple[Act, Fork]]()

    def fork(place: int, own: Sequence[int]) -> Fork:
        shared = [each for act in acts if act.places[0] < place for each in act.places if each >= place]
        plans = ([edits[each] for each in sorted(places)] for places in (shared, {*shared, *own}))
        return Fork(pack(sim.parts()), sim.tick, *plans)

    def make(places: range) -> Iterator[int]:
        for place in places:
            yield from _reach(sim, edits[place].tick)
            if not (act := owners.get(place)):
                edits[place].command.apply(sim, edits[place].source)
                continue
            before = fork(place, act.places) if place == act.places[0] else None
            act.witness(sim, edits[place])
            if before and (question.species or 0) < sim.taxonomy.next_id:
                forks.append((act, before))

    first = sum(each.tick < question.start for each in edits)
    yield from make(range(first))
    yield from _reach(sim, question.start)
    start = fork(first, [place for place in owners if place >= first])
    before, newer = sim.species_counts(), sim.taxonomy.next_id
    kept = sim.taxonomy.flows = _Kept(sim.taxonomy.flows)
    kept.cleared = Counter({key: -amount for key, amount in kept.items()})
    yield from make(range(first, len(edits)))
    yield from _reach(sim, question.end)
    collect_flows(sim.state, sim.taxonomy)

    names = {each.id: each.name for each in sim.taxonomy.species.values()}
    daughters = _clade(sim, question.species, newer)[1:] if question.species else []
    counts = before, sim.species_counts()
    return Retraced(start, names, forks, counts, kept.cleared + kept, daughters, len(acts) - len(forks))


def chart_ticks(fork: Fork, question: Question) -> list[int]:
    ticks = np.linspace(fork.tick, question.end, _POINTS).round().astype(int).tolist()
    return sorted({*ticks, max(question.start, fork.tick)})


def run(
    past: Past, fork: Fork, plan: Sequence[Logged], luck: int, question: Question
) -> Generator[int, None, list[int]]:
    """One copy, with other luck. Yields the ticks that it has made, and returns its counts at `chart_ticks`.

    A species that splits after the span's start is counted with its daughters, since that changes only names.
    """
    sim = Simulation(unpack(fork.body, past.laws))
    sim.reads_minds = False
    sim.reseed((sim.seed + (luck + 1) * 0x9E3779B9) % MAX_SEED)
    species, newer = question.species, sim.taxonomy.next_id
    absent = species is not None and species >= newer and len(plan) == len(fork.shared)  # the act released it
    waiting, counts = list(reversed(plan)), []
    for tick in chart_ticks(fork, question):
        while waiting and (waiting[-1].tick < tick or tick == question.end):
            edit = waiting.pop()
            yield from _reach(sim, edit.tick)
            with contextlib.suppress(InputError):  # with other luck, the creature that it names may be dead
                edit.command.apply(sim, edit.source)
        yield from _reach(sim, tick)
        newer = sim.taxonomy.next_id if tick <= question.start < question.end else newer
        counts.append(0 if absent else sim.pop if species is None else sim.count_of(_clade(sim, species, newer)))
    return counts


def _reach(sim: Simulation, tick: int) -> Iterator[int]:
    while sim.tick < tick:
        ticks = min(tick - sim.tick, _STRIDE // (sim.pop + 200) + 1)
        sim.step(ticks)
        yield ticks


def _clade(sim: Simulation, species: int, newer: int) -> list[int]:
    clade = [species]
    for each in sim.taxonomy.species.values():
        if each.id >= newer and each.parent in clade:
            clade.append(each.id)
    return clade
