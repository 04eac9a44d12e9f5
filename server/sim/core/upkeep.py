"""The cost of living, and death."""

from typing import Any

import numba
import numpy as np

from ...native.arrays import Record
from ...native.jit import inline, kernel, phase
from ..laws import ageing, body, breeding, sprint, strike, swimming
from ..records.flows import count_flow
from .constants import Cause, Flow
from .fetching import fetch_ahead
from .orders import Order, order_for, rules_for
from .plants import leave_carrion
from .state import Life, State, Statistics


@phase
def live_or_die(state: State) -> int:
    """Everyone pays its upkeep, and the dead are buried. Returns how many can breed, which the shortlist then holds.

    It is one pass, because fetching a large world's creatures costs more than all of this.
    """
    rules, tally, life, parents = state.rules[0], state.tally[0], state.life, state.sight.shortlist
    spent = spilt = given = 0.0
    alive = fertile = 0
    for number in range(tally.pop):
        fetch_ahead(rules, life.creatures, life.roster, number, tally.pop)
        slot = life.roster[number]
        creature = life.creatures[slot]
        its_rules = rules_for(rules, state.personal, life.orders, life.ranks, slot)
        levy = gift = doom = barren = np.float32(0)
        if rules.ordered:
            levy = order_for(rules, life.orders, life.ranks, Order.COST, slot)
            gift = order_for(rules, life.orders, life.ranks, Order.GIFT, slot)
            doom = order_for(rules, life.orders, life.ranks, Order.DOOM, slot)
            barren = order_for(rules, life.orders, life.ranks, Order.BARREN, slot)
        if creature.cause == Cause.ALIVE:
            cost, overflow = _pay_upkeep(its_rules, creature, levy, gift)
            spent += cost
            spilt += overflow
            given += np.float64(gift)
            if doom:
                creature.cause = abs(doom)
            if creature.cause != Cause.ALIVE and rules.carrion_rot and doom >= 0:
                leave_carrion(rules, tally, state.plants, creature)
        if _keep_if_alive(tally, life, state.statistics, number, alive):
            alive += 1
            if breeding.is_ready(its_rules, creature) & (barren == 0):
                parents[fertile] = slot
                fertile += 1
    tally.pop = alive
    tally.to_upkeep += spent
    tally.to_overflow += spilt
    tally.from_laws += given
    return fertile


@inline
def _pay_upkeep(rules: Record, creature: Record, levy: np.float32, gift: np.float32) -> tuple[float, float]:
    """It pays for living and swimming, and grows a tick older. Returns what it spent, and what it could not store."""
    size, burn = (creature.size, creature.burn) if rules.bodies_vary else (np.float32(0), np.float32(1))
    cost: Any = body.upkeep(rules, creature.radius) * burn * strike.upkeep(rules, creature)
    cost += swimming.cost(rules, creature)
    if rules.ordered:
        cost = min(cost + levy, max(cost, creature.energy + gift))  # a levy takes no more than there is
    left = creature.energy - cost + gift
    kept = min(left, body.capacity_of(rules, creature))
    creature.energy = kept
    creature.age += 1
    if rules.sprint_holds:
        sprint.tire(rules, creature)
    if creature.energy <= 0:
        creature.cause = Cause.STARVED.value
    elif creature.age >= ageing.lifespan(rules, creature.longevity, size):
        creature.cause = Cause.AGED.value
    return cost, left - kept


@kernel
def bury(tally: Record, life: Life, statistics: Statistics) -> None:
    """For those that were killed from outside, between ticks."""
    alive = 0
    for number in range(tally.pop):
        alive += _keep_if_alive(tally, life, statistics, number, alive)
    tally.pop = alive


@inline
def _keep_if_alive(tally: Record, life: Life, statistics: Statistics, number: int, alive: int) -> bool:
    """Close up the roster, keeping the order of birth. The slots of the dead become the next free ones."""
    slot = life.roster[number]
    if life.creatures[slot].cause != Cause.ALIVE:
        for trait in range(life.traits.shape[1]):
            statistics.last_traits[tally.obituary_count % len(statistics.obituaries), trait] = life.traits[slot, trait]
        _record_death(tally, life.creatures[slot], statistics)
        return False
    life.roster[number], life.roster[np.uint64(alive)] = life.roster[np.uint64(alive)], slot
    return True


@inline
def _record_death(tally: Record, creature: Record, statistics: Statistics) -> None:
    obituaries = statistics.obituaries
    tally.starved += creature.cause == Cause.STARVED
    tally.preyed += creature.cause == Cause.PREYED
    tally.aged += creature.cause == Cause.AGED
    tally.culled += creature.cause == Cause.CULLED
    if creature.cause > Cause.CULLED:
        statistics.law_deaths[creature.cause - Cause.CULLED.value - 1] += 1
    tally.to_remains += np.float64(creature.energy) + creature.body
    creature.died = tally.tick
    if creature.age > tally.most_age:
        tally.most_age, tally.most_age_id = creature.age, creature.id
    if creature.offspring > tally.most_offspring:
        tally.most_offspring, tally.most_offspring_id = creature.offspring, creature.id
    if creature.kills > tally.most_kills:
        tally.most_kills, tally.most_kills_id = creature.kills, creature.id
    if creature.radius > tally.most_radius:
        tally.most_radius, tally.most_radius_id = creature.radius, creature.id
    obituaries[tally.obituary_count % len(obituaries)] = creature
    tally.obituary_count += 1
    count_flow(statistics.flows, creature.species, Flow.BIRTHS.value - numba.int64(creature.cause), 1)
