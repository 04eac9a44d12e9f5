"""The tick."""

import numba

from ...native.arrays import Array
from ...native.jit import inline, kernel
from ...native.stopwatch import lap
from ..laws import founding
from ..records.census import take_census
from ..records.pedigree import make_room
from .biting import bite
from .breeding import breed, found
from .constants import NO_CLAN
from .grazing import graze
from .grid import index_creatures, index_plants
from .heredity import ANY_GENES
from .law_results import take_from_laws
from .plants import regrow
from .scratch import Lap, Scratch
from .squads import assist, sense_think_move
from .state import RATE_WINDOW, State
from .upkeep import live_or_die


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
    rules, tally, life, plants, sight = state.rules[0], state.tally[0], state.life, state.plants, state.sight
    ground, statistics = state.ground, state.statistics
    buried = tally.obituary_count
    for done in range(1, ticks + 1):
        pop, hunters = tally.pop, tally.hunters_established
        kills, bites, hunted = tally.preyed, tally.bites, tally.hunter_kills
        tally.tick += 1
        if rules.ordered:
            take_from_laws(state)

        index_plants(rules, plants, tally.food, sight.plants, sight.plant_spots)
        index_creatures(rules, life, tally.pop, ground.zones, sight)
        lap(scratch.watch, Lap.INDEX.value)
        sense_think_move(state, scratch, signals, threads)
        bite(state)
        lap(scratch.watch, Lap.BITE.value)
        graze(state)
        lap(scratch.watch, Lap.GRAZE.value)
        fertile = live_or_die(state)
        lap(scratch.watch, Lap.UPKEEP_AND_DEATH.value)
        breed(state, fertile)
        lap(scratch.watch, Lap.BREED.value)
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
