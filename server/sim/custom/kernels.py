"""The compiled helpers that keep users' laws quick. Every array of creatures here is in order of birth."""

import numpy as np

from ...native.arrays import CACHE_LINE, Array, Record, Records
from ...native.jit import inline, kernel
from ...native.lanes import Lanes, floor, gather, load, maximum, minimum, store
from ...native.maths import cosine, sine, wrap_lanes
from ...native.prefetch import prefetch
from ...native.vectors import LANES
from ..core.columns import CREATURES
from ..core.rng import key_for, normal, uniform

Sides = tuple[float, float]

_AHEAD = 16  # creatures
_ID_LINE = CREATURES.dtype.fields["id"][1] // CACHE_LINE  # type: ignore[index]


@kernel
def stage(
    creatures: Records,
    slots: Array,
    traits: Array,
    orders: Array,
    ranks: Array,
    fields: Array,
    common: Array,
    ids: Array,
) -> None:
    """Begin a tick's orders, with every trait and field as it is and all else 0, and copy out the `COMMON` columns."""
    first_trait = len(orders) - traits.shape[1]
    for row in range(first_trait):
        for rank in range(len(slots)):
            orders[row, rank] = 0
    for rank, slot in enumerate(slots):
        ahead = slots[np.uint64(min(rank + _AHEAD, len(slots) - 1))]
        prefetch(creatures, ahead, 0)
        prefetch(creatures, ahead, _ID_LINE)
        creature = creatures[slot]
        ranks[slot], ids[rank] = rank, creature.id
        common[0, rank], common[1, rank] = creature.x, creature.y
        common[2, rank], common[3, rank] = creature.heading, creature.radius
        for trait in range(traits.shape[1]):
            orders[first_trait + trait, rank] = traits[slot, trait]
    now, coming = fields[0].flat, fields[1].flat
    for cell in range(fields[0].size):
        coming[cell] = now[cell]


@kernel
def first_outside(orders: Array, count: int, fields: Array, bounds: Array) -> int:
    """The first row of orders, or else of fields after those, that holds NaN or passes its bounds; or -1."""
    for row in range(len(bounds)):
        values = orders[row, :count] if row < len(orders) else fields[row - len(orders), : fields.shape[1]]
        low, high, inside = bounds[row, 0], bounds[row, 1], 0
        for place in range(len(values)):
            inside += (values[place] >= low) & (values[place] <= high)
        if inside < len(values):
            return row
    return -1


@kernel
def draw(tally: Record, subjects: Array, purpose: int, is_normal: bool, out: Array) -> None:
    stream = key_for(tally, 0, purpose)
    if is_normal:
        for number in range(len(subjects)):
            out[number] = normal(stream, subjects[number])
    else:
        for number in range(len(subjects)):
            out[number] = uniform(stream, subjects[number])


@kernel
def face(heading: Array, count: int, out: Array) -> None:
    """Rows of each heading's cosine and sine. The rows of both arrays are padded."""
    for first in range(0, count, LANES):
        store(out, 0, first, cosine(load(heading, 0, first)))
        store(out, 1, first, sine(load(heading, 0, first)))


@inline
def _cells_at(cells: Array, sides: Sides, x: Lanes, y: Lanes) -> Lanes:
    bands, columns = cells.shape
    band = maximum(minimum(floor(y * (bands / sides[1])), bands - 1), 0.0)
    return band * columns + maximum(minimum(floor(x * (columns / sides[0])), columns - 1), 0.0)


@kernel
def read_cells(
    cells: Array, sides: Sides, places: Array, count: int, facing: Array, ahead: float, right: float, out: Array
) -> None:
    """`places` has padded rows of x and y. The offsets are less than a side."""
    for first in range(0, count, LANES):
        cos, sin = load(facing, 0, first), load(facing, 1, first)
        x = wrap_lanes(load(places, 0, first) + (cos * ahead - sin * right), sides[0])
        y = wrap_lanes(load(places, 1, first) + (sin * ahead + cos * right), sides[1])
        store(out, 0, first, gather(cells, _cells_at(cells, sides, x, y)))


@kernel
def add_to_cells(cells: Array, sides: Sides, places: Array, amounts: Array, under: Array) -> None:
    """`under` is a padded row of scratch."""
    for first in range(0, len(amounts), LANES):
        store(under, 0, first, _cells_at(cells, sides, load(places, 0, first), load(places, 1, first)))
    for rank in range(len(amounts)):
        cells.flat[under[0, rank]] += amounts[rank]
