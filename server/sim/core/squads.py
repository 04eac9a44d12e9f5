"""The parallel part of a tick: squads sense, think and move, on whichever thread takes them.

A squad reads only the grids and its own members, so who takes it cannot matter. The leading thread
takes whatever is left, so a helper that the system has put aside costs at most the squad it holds.
"""

from ...native.arrays import Array, Record
from ...native.atomics import add, exchange, pause, publish, read
from ...native.calling import call_at
from ...native.jit import inline, kernel, phase
from ...native.prefetch import prefetch
from ...native.stopwatch import lap
from ...native.vectors import LANES
from ..brain.think import remember, think
from .fetching import PrefetchCursor, start_fetching
from .motion import move, obey, steer
from .orders import FIRST_SENSE, Order, holds
from .scratch import PACE, Lap, Part, Scratch, lay_out, put_back
from .senses import sense, silence_senses
from .state import Life, Sight, State

# Places in `signals`, a cache line apart.
ROUND, FINISHED, SHIFT, SIGNALS = 0, 8, 16, 24


@inline
def _gather_squad(rules: Record, life: Life, sight: Sight, squad: int, scratch: Scratch) -> PrefetchCursor:
    """Put a squad in the scratch rows, and start fetching what it and the next will need."""
    first, count = sight.squads[squad].first, sight.squads[squad].count
    lay_out(rules, life.creatures, sight.looker_slots[first : first + count], scratch)
    if rules.ordered:
        _lay_out_orders(rules, life, scratch)
    for following in sight.looker_slots[first + count : first + 2 * count]:
        prefetch(life.hidden, following, 0)
        prefetch(life.creatures, following, 0)
        if rules.bodies_vary:
            prefetch(life.creatures, following, 1)
    return start_fetching(life.brains, sight.looker_slots[first + count :], sight.survey[0].pop, rules.wires_first > 0)


@inline
def _lay_out_orders(rules: Record, life: Life, scratch: Scratch) -> None:
    first = rules.brain_senses - rules.law_senses
    for number in range(rules.law_senses):
        sensed, row = life.orders[FIRST_SENSE + number], scratch.rows[first + number]
        for k in range(LANES):
            row[k] = sensed[life.ranks[scratch.slots[k]]]
    for k in range(LANES if holds(rules, Order.SLOWING) else 0):
        scratch.rows[PACE, k] *= 1 - life.orders[Order.SLOWING.value, life.ranks[scratch.slots[k]]]


@kernel
def perceive(state: State, scratch: Scratch, squad: int) -> None:
    """Leave in the scratch rows what one squad senses and thinks. Changes nothing in the world."""
    rules, life, sight = state.rules[0], state.life, state.sight
    cursor = sense(rules, sight, state.ground, scratch, _gather_squad(rules, life, sight, squad, scratch))
    if life.silenced[0].senses:
        silence_senses(life.silenced[0].senses, scratch.rows)
    lap(scratch.watch, Lap.SENSE.value)
    think(rules, life, sight.squads[squad].count, scratch, cursor)


@phase
def _take_squads(state: State, scratch: Scratch, thread: int, threads: int) -> int:
    """Work through the waiting squads, from this thread's own part of the world on. Returns how many it took."""
    rules, life, sight = state.rules[0], state.life, state.sight
    squads, waiting, taken = sight.survey[0].squads, sight.squads["waiting"], 0
    for step in range(squads):
        squad = (step + squads * thread // threads) % squads
        if threads == 1 or (read(waiting, squad) and exchange(waiting, squad, 0)):
            count = sight.squads[squad].count
            call_at(scratch.parts[Part.PERCEIVE.value], state, scratch, squad)
            remember(rules.brain_memory, life.hidden, count, scratch)
            lap(scratch.watch, Lap.THINK.value)
            if rules.ordered:
                obey(rules, life, count, scratch)
            if life.helm[0].id:
                steer(life, count, scratch)
            move(rules, state.ground, scratch.rows)
            put_back(life.creatures, count, scratch)
            lap(scratch.watch, Lap.MOVE.value)
            taken += 1
    return taken


@inline
def sense_think_move(state: State, scratch: Scratch, signals: Array, threads: int) -> None:
    sight = state.sight
    squads = sight.survey[0].squads
    if threads > 1:
        publish(signals, FINISHED, 0)
        for squad in range(squads):
            publish(sight.squads["waiting"], squad, 1)
        add(signals, ROUND, 1)
    left_to_others = squads - _take_squads(state, scratch, threads - threads, threads)
    while left_to_others and read(signals, FINISHED) < left_to_others:
        pause()


@inline
def assist(state: State, scratch: Scratch, signals: Array, shift: int, thread: int, threads: int) -> None:
    """A helper's loop: join in each tick's squads until the leader ends the shift."""
    seen = -1
    while read(signals, SHIFT) == shift:
        if read(signals, ROUND) == seen:
            pause()
            continue
        seen = read(signals, ROUND)
        add(signals, FINISHED, _take_squads(state, scratch, thread, threads))
