"""The compiled work of a step, beside the tick itself."""

from enum import IntEnum

from ...native.arrays import Array, Record, Records, record
from ...native.calling import call_at
from ...native.jit import inline, kernel
from ...native.lanes import lane, spread
from ..brain.layout import MUSCLES
from ..core.constants import Cause
from ..core.jobs import ALONE, Part
from ..core.scratch import Scratch
from ..core.state import Life, State
from ..laws import thinking

# A driven creature. It keeps its slot for life; `fed` is as last seen, and grows with every meal.
MEMBER = record(i8="id slot seat", f4="fed")


class Account(IntEnum):
    """The rows of a seat's accounts. The first three are of the present, and the rest are totals."""

    MEMBERS = 0
    ENERGY = 1
    BORNE = 2  # in the last tick
    MEALS = 3
    CHILDREN = 4


@kernel
def look(state: State, scratch: Scratch, members: Records, rows: Array, senses: Array) -> None:
    """What each member will sense in the coming tick. `rows` is scratch: -1 for every slot, before and after."""
    sight = state.sight
    call_at(scratch.parts[Part.INDEX.value], state, scratch, ALONE)
    for row in range(len(senses)):
        rows[members[row].slot] = row
    for number in range(sight.survey[0].squads):
        # The tick makes its squads afresh, so these can be cut down to their driven members.
        squad, kept = sight.squads[number], 0
        for slot in sight.looker_slots[squad.first : squad.first + squad.count]:
            if rows[slot] >= 0:
                sight.looker_slots[squad.first + kept] = slot
                kept += 1
        if kept:
            squad.count = kept
            call_at(scratch.parts[Part.PERCEIVE.value], state, scratch, number)
        for k in range(kept):
            for sense in range(senses.shape[1]):
                senses[rows[scratch.slots[k]], sense] = scratch.rows[sense, k]
    for row in range(len(senses)):
        rows[members[row].slot] = -1


@kernel
def settle(state: State, members: Records, count: int, actions: Array, accounts: Array, heirs: bool) -> int:
    """After a tick: drop the dead, count meals and births, and with `heirs` add the newborn. Returns the new count."""
    life, pop, kept = state.life, state.tally[0].pop, 0
    accounts[: Account.MEALS.value] = 0
    for row in range(count):
        member = members[row]
        creature = life.creatures[member.slot]
        if creature.id == member.id and creature.cause == Cause.ALIVE:
            accounts[Account.MEALS.value, member.seat] += creature.fed > member.fed
            if len(actions):
                _work_added_muscles(life, member.slot, actions[row])
            _keep(members[kept], member.slot, member.seat, creature, accounts)
            kept += 1

    first_born, mothers = pop, kept
    while first_born and life.creatures[life.roster[first_born - 1]].age == 0:
        first_born -= 1
    for slot in life.roster[first_born:pop]:
        child = life.creatures[slot]
        for mother in members[:mothers]:
            if mother.id == child.parent:
                accounts[Account.BORNE.value, mother.seat] += 1
                accounts[Account.CHILDREN.value, mother.seat] += 1
                if heirs:
                    _keep(members[kept], slot, mother.seat, child, accounts)
                    kept += 1
    return kept


@inline
def _keep(member: Record, slot: int, seat: int, creature: Record, accounts: Array) -> None:
    member.id, member.slot, member.seat, member.fed = creature.id, slot, seat, creature.fed
    accounts[Account.MEMBERS.value, seat] += 1
    accounts[Account.ENERGY.value, seat] += creature.energy


@inline
def _work_added_muscles(life: Life, slot: int, action: Array) -> None:
    """A user's law reads these before the next tick, so they can be put in place of the brain's after this one."""
    for muscle in range(MUSCLES, len(action)):
        life.traits[slot, life.traits.shape[1] - len(action) + muscle] = lane(
            thinking.effort(spread(action[muscle])), 0
        )
