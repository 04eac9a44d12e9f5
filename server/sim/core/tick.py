"""The tick. It calls its larger parts by address, so that a first start can compile them side by side."""

import numba

from ...native.arrays import Array
from ...native.calling import address_of, call_at
from ...native.jit import inline, kernel
from ...native.stopwatch import lap
from ..laws import founding
from ..records.census import take_census
from ..records.pedigree import make_room
from .biting import bite
from .breeding import breed, found
from .constants import NO_CLAN
from .grazing import graze
from .heredity import ANY_GENES
from .indexing import GRIDS, index
from .jobs import ALONE, Job, Part, Step
from .law_results import take_from_laws
from .plants import regrow
from .reaching import reach_out
from .scratch import Lap, Scratch, make_scratch
from .sharing import assist, runs_for, share
from .squads import perceive
from .state import RATE_WINDOW, State
from .upkeep import live_or_die


@kernel
def feed(state: State, scratch: Scratch, job: Job) -> None:
    if job[0] == Step.REACH.value:
        reach_out(state, job)
        return
    lap(scratch.watch, Lap.REACH.value)
    bite(state)
    lap(scratch.watch, Lap.BITE.value)
    graze(state)
    lap(scratch.watch, Lap.GRAZE.value)


@kernel
def live_and_breed(state: State, scratch: Scratch, _: Job) -> None:
    fertile = live_or_die(state)
    lap(scratch.watch, Lap.UPKEEP_AND_DEATH.value)
    breed(state, fertile)
    lap(scratch.watch, Lap.BREED.value)


# The largest first, so that processes that compile them share them out evenly.
PARTS = {Part.PERCEIVE: perceive, Part.LIVE_AND_BREED: live_and_breed, Part.FEED: feed, Part.INDEX: index}


def address_of_part(part: Part, state: State, scratch: Scratch) -> int:
    """Compiles it, or fetches it from the cache. Every world has the same types, so it serves all."""
    return address_of(PARTS[part], state, scratch, 0 if part is Part.PERCEIVE else ALONE)


def scratch_for_ticks(state: State) -> Scratch:
    scratch = make_scratch(state.life.hidden.shape[1])
    scratch.parts[:] = [address_of_part(part, state, scratch) for part in Part]
    return scratch


@kernel
def work(state: State, scratch: Scratch, signals: Array, thread: int, threads: int, ticks: int, shift: int) -> int:
    """The first thread advances the world, and the others assist. As one kernel, what they share is compiled once."""
    if thread == 0:
        return _advance(state, ticks, scratch, signals, threads)
    assist(state, scratch, signals, shift, thread, threads)
    return 0


@inline
def _advance(state: State, ticks: int, scratch: Scratch, signals: Array, threads: int) -> int:
    """Run up to `ticks` ticks, and return how many ran.

    It stops after one that has news for the event log, and before one that could overwrite its own obituaries.
    """
    rules, tally, life, plants = state.rules[0], state.tally[0], state.life, state.plants
    ground, statistics = state.ground, state.statistics
    buried = tally.obituary_count
    for done in range(1, ticks + 1):
        pop, hunters = tally.pop, tally.hunters_established
        kills, bites, hunted = tally.preyed, tally.bites, tally.hunter_kills
        tally.tick += 1
        if rules.ordered:
            take_from_laws(state)

        runs = runs_for(pop, threads)
        share(state, scratch, signals, threads, numba.int64(Step.DESCRIBE.value), runs)
        share(state, scratch, signals, threads, numba.int64(Step.SORT.value), min(runs, GRIDS))
        lap(scratch.watch, Lap.INDEX.value)
        share(state, scratch, signals, threads, numba.int64(Step.SQUAD.value), state.sight.survey[0].squads)
        share(state, scratch, signals, threads, numba.int64(Step.REACH.value), runs)
        call_at(scratch.parts[Part.FEED.value], state, scratch, ALONE)
        call_at(scratch.parts[Part.LIVE_AND_BREED.value], state, scratch, ALONE)
        regrow(rules, tally, plants, ground)

        died_out = pop > 0 and tally.pop == 0
        reseeded = founding.is_due(rules, tally.pop)
        if reseeded:
            found(rules, tally, life, ground.rock, rules.pop_inject_count, numba.int64(NO_CLAN), ANY_GENES)
            tally.genesis_events += 1

        recent = statistics.recent[tally.tick % RATE_WINDOW]
        recent.kills = tally.preyed - kills
        recent.bites = tally.bites - bites
        recent.hunted = tally.hunter_kills - hunted
        make_room(tally, life)
        take_census(rules, tally, life, plants, statistics)
        lap(scratch.watch, Lap.REGROW_AND_CENSUS.value)
        ring_is_full = tally.obituary_count - buried + tally.pop > len(statistics.obituaries)
        if died_out or reseeded or ring_is_full or tally.hunters_established != hunters:
            return done
    return ticks
