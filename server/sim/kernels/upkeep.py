"""The cost of living, and death."""

import numba
import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, kernel, phase
from ...native.maths import PI
from ..anatomy import Cause, Flow
from ..state import Life, Statistics
from .body import area, capacity_of, lifespan
from .flows import count_flow
from .plants import leave_carrion

_ROOT_PI = float(np.sqrt(PI))


@phase
def pay_upkeep(rules: Record, tally: Record, life: Life, plants: Records) -> None:
    """Everyone pays for living and swimming, spills what it cannot store, and grows a tick older."""
    spent = spilt = 0.0
    for number in range(tally.pop):
        creature = life.creatures[life.roster[number]]
        if creature.cause != Cause.ALIVE:
            continue
        size, burn = (creature.size, creature.burn) if rules.shaped else (np.float32(0), np.float32(1))
        cost = (rules.metab_base + rules.metab_per_area * area(creature.radius)) * burn
        cost *= 1 + rules.hunting_gape * creature.biting
        cost += rules.move_cost * creature.effort * creature.radius * _ROOT_PI
        left = creature.energy - cost
        kept = min(left, capacity_of(rules, creature))
        creature.energy = kept
        creature.age += 1
        spent += cost
        spilt += left - kept
        if creature.energy <= 0:
            creature.cause = Cause.STARVED.value
        elif creature.age >= lifespan(rules, creature.longevity, size):
            creature.cause = Cause.AGED.value
        if creature.cause != Cause.ALIVE and rules.carrion_rot:
            leave_carrion(rules, tally, plants, creature)
    tally.to_upkeep += spent
    tally.to_overflow += spilt


@kernel
def bury(tally: Record, life: Life, statistics: Statistics) -> None:
    """Close up the roster, keeping the order of birth. The slots of the dead become the next free ones."""
    alive = 0
    for number in range(tally.pop):
        slot = life.roster[number]
        if life.creatures[slot].cause == Cause.ALIVE:
            life.roster[number], life.roster[np.uint64(alive)] = life.roster[np.uint64(alive)], slot
            alive += 1
        else:
            _record_death(tally, life.creatures[slot], statistics)
    tally.pop = alive


@inline
def _record_death(tally: Record, creature: Record, statistics: Statistics) -> None:
    obituaries = statistics.obituaries
    tally.starved += creature.cause == Cause.STARVED
    tally.preyed += creature.cause == Cause.PREYED
    tally.aged += creature.cause == Cause.AGED
    tally.culled += creature.cause == Cause.CULLED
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
