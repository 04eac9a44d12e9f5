"""Biting, where creatures stand after they have moved. Contests go by (distance, id)."""

import numba
import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, phase
from ..laws import biting, diet, hunting, mating, strike
from ..records.flows import count_meal
from .constants import GRAINS, GRAZER_BELOW, HUNTER_ABOVE, LEVEL_CUTS, Cause
from .grid import band_of, column_of, gap_between, lap_of, run_of
from .orders import rules_for
from .state import Sight, State

NOBODY = -1


@phase
def bite(state: State) -> None:
    """Each creature with open jaws bites its nearest neighbour within reach, the eldest biter first."""
    rules, tally, life, sight = state.rules[0], state.tally[0], state.life, state.sight
    for slot in life.roster[: tally.pop]:
        if not sight.victims[slot]:
            continue
        biter, victim = life.creatures[slot], numba.int64(sight.victims[slot]) - 1
        sight.victims[slot] = 0
        if life.creatures[victim].cause != Cause.ALIVE:  # an elder has just killed it
            victim = nearest_body(rules, life.creatures, sight, biter)
        if biter.cause == Cause.ALIVE and victim != NOBODY:
            its_rules = rules_for(rules, state.personal, life.orders, life.ranks, slot)
            _wound(its_rules, tally, state.statistics.flows, biter, life.creatures[victim])


@phase
def nearest_body(rules: Record, creatures: Records, sight: Sight, biter: Record) -> int:
    grid, spots = sight.bodies, sight.body_spots
    reach = biter.radius + rules.bite_range
    found, best, best_id = NOBODY, reach * reach, 2**63 - 1
    margin = reach + sight.survey[0].stride  # the grid has the others where they stood before they moved
    left, right = column_of(grid, biter.x - margin), column_of(grid, biter.x + margin)
    for band in range(band_of(grid, biter.y - margin), band_of(grid, biter.y + margin) + 1):
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            first, end = run_of(grid, band, lap, left, right)
            for number in range(first, end):
                if gap_between(grid, biter, spots[number]) > margin * margin:
                    continue
                slot = int(spots[number].item)
                other = creatures[np.uint64(slot)]
                gap = gap_between(grid, biter, other)
                wins = gap < best or (gap == best and other.id < best_id)
                if wins and other.id != biter.id and other.cause == Cause.ALIVE and strike.faces(rules, biter, other):
                    found, best, best_id = slot, gap, other.id
    return found


@inline
def _wound(rules: Record, tally: Record, flows: Records, biter: Record, victim: Record) -> None:
    damage = biting.damage(rules, biter, victim)
    if rules.hunting_holds | rules.armour_holds:
        damage *= hunting.grip(rules, biter, victim)

    meat = min(damage, max(victim.energy, 0.0))
    victim.energy -= meat
    if damage > 0:
        tally.bites += 1
        biter.last_bite = tally.tick
    if damage > 0 and victim.energy <= 0:
        victim.cause, victim.killer = Cause.PREYED.value, biter.id
        biter.kills += 1
        tally.hunter_kills += biter.diet > HUNTER_ABOVE
        body, carcass = biting.spoils(rules, victim)
        victim.body -= body
        tally.from_carcasses += carcass
        meat += body + carcass

    gain = diet.from_meat(rules, biter.diet, meat)
    hurt = biting.retaliation(rules, victim)
    biter.energy += gain - hurt
    tally.to_digestion += meat - gain
    tally.to_retaliation += hurt
    if gain * GRAINS >= 1:
        if biter.level >= LEVEL_CUTS[1] and victim.diet > HUNTER_ABOVE:
            tally.top_from_hunters += gain
        is_kin = biter.species == victim.species or mating.are_alike(rules, biter, victim)
        level = mating.level_as_food(rules, numba.float64(victim.level), is_kin)
        count_meal(tally, flows, biter, numba.int64(victim.species), level, gain)
    if biter.diet > HUNTER_ABOVE and victim.diet < GRAZER_BELOW:
        tally.hunted_grazers += gain
    elif biter.diet > HUNTER_ABOVE:
        tally.hunted_others += gain
