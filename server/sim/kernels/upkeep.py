"""The cost of living, and death."""

import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, kernel, phase
from ...native.maths import PI
from ..anatomy import Cause
from ..state import Life
from .body import area, capacity, lifespan

_ROOT_PI = float(np.sqrt(PI))


@phase
def pay_upkeep(rules: Record, tally: Record, life: Life) -> None:
    """Everyone pays for living and swimming, spills what it cannot store, and grows a tick older."""
    spent = spilt = 0.0
    for number in range(tally.pop):
        creature = life.creatures[life.roster[number]]
        if creature.cause != Cause.ALIVE:
            continue
        cost = rules.metab_base + rules.metab_per_area * area(creature.radius)
        cost += rules.move_cost * creature.effort * creature.radius * _ROOT_PI
        left = creature.energy - cost
        kept = min(left, capacity(rules, creature.radius))
        creature.energy = kept
        creature.age += 1
        spent += cost
        spilt += left - kept
        if creature.energy <= 0:
            creature.cause = Cause.STARVED.value
        elif creature.age >= lifespan(rules, creature.longevity):
            creature.cause = Cause.AGED.value
    tally.to_upkeep += spent
    tally.to_overflow += spilt


@kernel
def bury(tally: Record, life: Life, obituaries: Records) -> None:
    """Close up the roster, keeping the order of birth. The slots of the dead become the next free ones."""
    alive = 0
    for number in range(tally.pop):
        slot = life.roster[number]
        if life.creatures[slot].cause == Cause.ALIVE:
            life.roster[number], life.roster[np.uint64(alive)] = life.roster[np.uint64(alive)], slot
            alive += 1
        else:
            _record_death(tally, life.creatures[slot], obituaries)
    tally.pop = alive


@inline
def _record_death(tally: Record, creature: Record, obituaries: Records) -> None:
    tally.starved += creature.cause == Cause.STARVED
    tally.preyed += creature.cause == Cause.PREYED
    tally.aged += creature.cause == Cause.AGED
    tally.culled += creature.cause == Cause.CULLED
    tally.to_remains += np.float64(creature.energy) + creature.body
    creature.died = tally.tick
    obituaries[tally.obituary_count % len(obituaries)] = creature
    tally.obituary_count += 1
