"""A squad senses, thinks and moves. It reads only the grids and its own members, so any thread may take it."""

from ...native.arrays import Record
from ...native.calling import call_at
from ...native.jit import inline, kernel
from ...native.prefetch import prefetch
from ...native.stopwatch import lap
from ...native.vectors import LANES
from ..brain.think import remember, think
from .fetching import PrefetchCursor, start_fetching
from .jobs import Part
from .motion import move, obey, steer
from .orders import FIRST_SENSE, Order, holds
from .scratch import PACE, Lap, Scratch, lay_out, put_back
from .senses import sense, silence_senses
from .state import Life, Sight, State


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


@inline
def sense_think_move(state: State, scratch: Scratch, squad: int) -> None:
    rules, life, count = state.rules[0], state.life, state.sight.squads[squad].count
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
