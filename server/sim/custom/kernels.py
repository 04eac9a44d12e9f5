"""The compiled helpers that keep users' laws quick. Every array of creatures here is in order of birth."""

import numpy as np

from ...native.arrays import CACHE_LINE, Array, Records
from ...native.jit import kernel
from ...native.lanes import gather, load, store
from ...native.maths import cells_at, cosine, sine, wrap_lanes
from ...native.prefetch import prefetch
from ...native.vectors import LANES
from ..core.columns import CREATURES
from ..core.orders import FIRST_SENSE, MOST_PERSONAL
from ..core.rng import key_for, normal, uniform

Sides = tuple[float, float]

_AHEAD = np.uint64(16)  # creatures
_BELOW_ONE = np.nextafter(np.float32(1), np.float32(0))
_ID_LINE = CREATURES.dtype.fields["id"][1] // CACHE_LINE  # type: ignore[index]


@kernel
def stage(
    creatures: Records,
    roster: Array,
    traits: Array,
    orders: Array,
    ranks: Array,
    fields: Array,
    common: Array,
    ids: Array,
    pop: int,
) -> None:
    """Begin a tick's orders, with every trait and field as it is and each sense 0, and copy out the common columns."""
    first_trait, slots, count = len(orders) - traits.shape[1], roster[:pop], np.uint64(pop)
    x, y, heading, radius = common[0], common[1], common[2], common[3]
    for rank in range(count):
        ahead = slots[min(rank + _AHEAD, count - np.uint64(1))]
        prefetch(creatures, ahead, 0)
        prefetch(creatures, ahead, _ID_LINE)
        creature = creatures[slots[rank]]
        ranks[slots[rank]], ids[rank] = rank, creature.id
        x[rank], y[rank], heading[rank], radius[rank] = creature.x, creature.y, creature.heading, creature.radius
    for row in range(FIRST_SENSE, first_trait - MOST_PERSONAL):
        for rank in range(count):
            orders[row, rank] = 0
    for trait in range(traits.shape[1]):
        values = orders[first_trait + trait]
        for rank in range(count):
            values[rank] = traits[slots[rank], trait]
    now, coming = fields[0].flat, fields[1].flat
    for cell in range(fields[0].size):
        coming[cell] = now[cell]


@kernel
def first_outside(orders: Array, ordered: int, count: int, fields: Array, bounds: Array) -> int:
    """The first row of orders, or else of fields after those, that holds NaN or passes its bounds; or -1."""
    for row in range(len(bounds)):
        if bounds[row, 1] == np.inf or (row < FIRST_SENSE and not ordered >> row & 1):
            continue
        values = orders[row, :count] if row < len(orders) else fields[row - len(orders), : fields.shape[1]]
        low, high, inside = bounds[row, 0], bounds[row, 1], True
        for place in range(len(values)):
            inside &= (values[place] >= low) & (values[place] <= high)
        if not inside:
            return row
    return -1


@kernel
def draw(tally: Records, subjects: Array, purpose: int, is_normal: bool, out: Array) -> None:
    stream = key_for(tally[0], 0, purpose)
    if is_normal:
        for number in range(len(subjects)):
            out[number] = normal(stream, subjects[number])
    else:
        for number in range(len(subjects)):
            out[number] = min(np.float32(uniform(stream, subjects[number])), _BELOW_ONE)


@kernel
def face(heading: Array, count: int, out: Array) -> None:
    """Rows of each heading's cosine and sine. The rows of both arrays are padded."""
    for first in range(0, count, LANES):
        store(out, 0, first, cosine(load(heading, 0, first)))
        store(out, 1, first, sine(load(heading, 0, first)))


@kernel
def read_cells(
    cells: Array, sides: Sides, places: Array, count: int, facing: Array, ahead: float, right: float, out: Array
) -> None:
    """`places` has padded rows of x and y. The offsets are less than a side."""
    for first in range(0, count, LANES):
        cos, sin = load(facing, 0, first), load(facing, 1, first)
        x = wrap_lanes(load(places, 0, first) + (cos * ahead - sin * right), sides[0])
        y = wrap_lanes(load(places, 1, first) + (sin * ahead + cos * right), sides[1])
        store(out, 0, first, gather(cells, cells_at(cells.shape, sides, x, y)))


@kernel
def add_to_cells(cells: Array, sides: Sides, places: Array, amounts: Array, under: Array) -> None:
    """`under` is a padded row of scratch."""
    for first in range(0, len(amounts), LANES):
        store(under, 0, first, cells_at(cells.shape, sides, load(places, 0, first), load(places, 1, first)))
    for rank in range(len(amounts)):
        cells.flat[under[0, rank]] += amounts[rank]
