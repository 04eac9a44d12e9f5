"""The compiled helpers that keep users' laws quick. Every array of creatures here is in order of birth."""

from ...native.arrays import Array, Record, Records
from ...native.jit import kernel
from ...native.lanes import floor, gather, load, maximum, minimum, store
from ...native.maths import cosine, sine, wrap_lanes
from ...native.vectors import LANES
from ..core.ground import cell_at
from ..core.rng import key_for, normal, uniform

Sides = tuple[float, float]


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


@kernel
def read_cells(
    cells: Array, sides: Sides, places: Array, count: int, facing: Array, ahead: float, right: float, out: Array
) -> None:
    """`places` has padded rows of x and y. The offsets are less than a side."""
    bands, columns = cells.shape
    for first in range(0, count, LANES):
        cos, sin = load(facing, 0, first), load(facing, 1, first)
        x = wrap_lanes(load(places, 0, first) + (cos * ahead - sin * right), sides[0])
        y = wrap_lanes(load(places, 1, first) + (sin * ahead + cos * right), sides[1])
        band = maximum(minimum(floor(y * (bands / sides[1])), bands - 1), 0.0)
        column = maximum(minimum(floor(x * (columns / sides[0])), columns - 1), 0.0)
        store(out, 0, first, gather(cells, band * columns + column))


@kernel
def add_to_cells(rules: Record, cells: Array, places: Array, amounts: Array) -> None:
    for rank in range(len(amounts)):
        cells[cell_at(rules, cells, places[0, rank], places[1, rank])] += amounts[rank]
