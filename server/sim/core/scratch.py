"""A thread's scratch space: the squad that it is working on, a column for each member."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array, Bundle, Record, Records, padded, record, zeros
from ...native.jit import inline
from ...native.lanes import spread, store
from ...native.stopwatch import make_stopwatch
from ...native.vectors import LANES
from ..brain.layout import MOST_MUSCLES, SECTORS
from ..brain.wires import SOURCES
from ..laws import sprint
from .jobs import Part

# The senses come first, then what the neurons of wired brains held, and the muscles last.
SLOT, X, Y, HEADING, SPEED, ENERGY, AGE, LONGEVITY, PHASE = range(SOURCES, SOURCES + 9)
RADIUS, DIET, FOV, RANGE = range(PHASE + 1, PHASE + 5)
SIZE, BULK, ARMOUR, STORE, PACE, TASTE = range(RANGE + 1, RANGE + 7)
PLANT_GAP, BODY_GAP, EFFORT = range(TASTE + 1, TASTE + 4)
TURN, THRUST, BITE = range(EFFORT + 1, EFFORT + 4)
_ROWS = TURN + MOST_MUSCLES
_MOST_BANDS = 24  # a band of lookers and the longest sight to either side span fewer
_RUN = record(u4="first end", f4="shift_x shift_y")  # shifts: to the copy of the world that the run lies in
WAITING = 64  # things that are looked at together: a bit of one word for each


class Lap(IntEnum):
    """The phases of a tick, as the benchmark times them."""

    INDEX = 0
    SENSE = 1
    THINK = 2
    MOVE = 3
    REACH = 4
    BITE = 5
    GRAZE = 6
    UPKEEP_AND_DEATH = 7
    BREED = 8
    REGROW_AND_CENSUS = 9


@Bundle.register
class Scratch(NamedTuple):
    rows: Array
    slots: Array  # of the members
    sums: Array  # a row for each member: what its hidden neurons add up to
    runs: Records  # of cells in sight
    # Of the things that wait:
    things: Array  # their spots
    offsets: Array  # a vector of dx, and one of dy, for each
    gaps: Array  # a vector for each: the squared distance that it seems at
    places: Array  # and one of where in `seeming` it counts
    viewers: Array  # a bit for each member that sees it
    viewer_words: Array  # `viewers` again, 64 bits at a time
    # A row for each sector:
    seeming: Array  # the least squared distance that a thing seems at
    who: Array  # and its spot
    parts: Array  # the address of each `Part`, for a scratch that runs ticks
    watch: Array  # a stopwatch, which only the benchmark starts


def make_scratch(hidden: int) -> Scratch:
    viewers = zeros(WAITING + 16, f"u{max(LANES // 8, 1)}")
    return Scratch(
        rows=zeros((_ROWS, LANES), np.float32),
        slots=zeros(LANES, np.uint32),
        sums=zeros((LANES, padded(hidden)), np.float32),
        runs=zeros(3 * _MOST_BANDS, _RUN),
        things=zeros(WAITING, np.uint32),
        offsets=zeros((2 * WAITING, LANES), np.float32),
        gaps=zeros((WAITING, LANES), np.float32),
        places=zeros((WAITING, LANES), np.uint32),
        viewers=viewers,
        viewer_words=viewers.view(np.uint64),
        seeming=zeros((SECTORS, LANES), np.float32),
        who=zeros((SECTORS, LANES), np.uint32),
        parts=zeros(len(Part), np.int64),
        watch=make_stopwatch(len(Lap)),
    )


@inline
def lay_out(rules: Record, creatures: Records, members: Array, scratch: Scratch) -> None:
    """Copy a squad into the rows. The last member fills any spare lanes."""
    rows = scratch.rows
    for k in range(LANES):
        slot = members[min(k, len(members) - 1)]
        creature = creatures[slot]
        scratch.slots[k] = rows[SLOT, k] = slot
        rows[X, k], rows[Y, k] = creature.x, creature.y
        rows[HEADING, k], rows[SPEED, k] = creature.heading, creature.speed
        rows[ENERGY, k], rows[AGE, k] = creature.energy, creature.age
        rows[LONGEVITY, k], rows[PHASE, k] = creature.longevity, creature.phase
        rows[RADIUS, k], rows[DIET, k] = creature.radius, creature.diet
        rows[FOV, k], rows[RANGE, k] = creature.fov, creature.range
        if rules.bodies_vary:
            rows[SIZE, k], rows[BULK, k] = creature.size, creature.bulk
            rows[STORE, k], rows[PACE, k] = creature.store, creature.pace
            rows[TASTE, k], rows[ARMOUR, k] = creature.taste, creature.armour
            if rules.sprint_holds:
                rows[PACE, k] *= sprint.pace(rules, creature)
    if not rules.bodies_vary:
        store(rows, STORE, 0, spread(1))
        store(rows, PACE, 0, spread(1))


@inline
def put_back(creatures: Records, count: int, scratch: Scratch) -> None:
    rows = scratch.rows
    for k in range(count):
        creature = creatures[scratch.slots[k]]
        creature.x, creature.y = rows[X, k], rows[Y, k]
        creature.heading, creature.speed, creature.effort = rows[HEADING, k], rows[SPEED, k], rows[EFFORT, k]
        creature.plant_gap, creature.body_gap = rows[PLANT_GAP, k], rows[BODY_GAP, k]
        creature.biting = rows[BITE, k] > 0
