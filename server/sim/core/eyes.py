"""What the six sectors of sight report: the nearest things, or those that matter most."""

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import Lanes, gather, load, store, where
from ..brain.layout import CHANNELS, SECTORS
from ..laws import attention
from ..laws import sight as seeing
from ..laws.armour import softness
from ..laws.hunting import hold
from .constants import FAR
from .fetching import PrefetchCursor, fetch_some
from .scratch import ARMOUR, BODY_GAP, BULK, DIET, PLANT_GAP, RADIUS, RANGE, SIZE, SLOT, TASTE, Scratch
from .state import BODY_SPOT, Sight
from .vision import Eyes, looking

_SPOT_FLOATS = BODY_SPOT.itemsize // 4
_SIZE, _DIET, _BULK, _SOFTNESS = map((BODY_SPOT.names or ()).index, ("size", "diet", "bulk", "softness"))


@inline
def _report(rows: Array, sector: int, food: Lanes, near: Lanes, size: Lanes, threat: Lanes) -> None:
    row, seen = sector * CHANNELS, near > 0.0
    store(rows, row, 0, food)
    store(rows, row + 1, 0, near)
    store(rows, row + 2, 0, where(seen, size, 0.0))
    store(rows, row + 3, 0, where(seen, threat, 0.0))


@inline
def _read(sight: Sight, spots: Lanes, field: int) -> Lanes:
    return gather(sight.body_floats[0, field:], spots)


@inline
def _keep_food(scratch: Scratch) -> None:
    """How far the food of each sector seems waits in the row of that sense."""
    for sector in range(SECTORS):
        store(scratch.rows, sector * CHANNELS, 0, load(scratch.seeming, sector, 0))


@inline
def _plain_plant(slots: Lanes, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    return gap, gap, None


@inline
def _plain_body(slots: Lanes, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    """A creature's own place lies in no sector."""
    return gap, where(slots != spot.item, gap, FAR), None


_nearest_plants, _nearest_bodies = looking(_plain_plant, False), looking(_plain_body, True)


@inline
def see_nearest(rules: Record, sight: Sight, eyes: Eyes, scratch: Scratch, cursor: PrefetchCursor) -> PrefetchCursor:
    rows = scratch.rows
    slots = load(rows, SLOT, 0)
    plant_gap, cursor = _nearest_plants(eyes, slots, sight.plants, sight.plant_spots, scratch, cursor)
    _keep_food(scratch)
    body_gap, cursor = _nearest_bodies(eyes, slots, sight.bodies, sight.body_spots, scratch, cursor)
    store(rows, PLANT_GAP, 0, plant_gap)
    store(rows, BODY_GAP, 0, body_gap)

    radius, diet, reach = load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, RANGE, 0)
    for sector in range(SECTORS):
        spots = load(scratch.who, sector, 0) * _SPOT_FLOATS
        its_radius, its_diet = _read(sight, spots, _SIZE), _read(sight, spots, _DIET)
        cursor = fetch_some(fetch_some(cursor))
        near = seeing.body_nearness(rules, diet, load(scratch.seeming, sector, 0), reach)
        food = seeing.food(rules, diet, seeing.nearness(load(rows, sector * CHANNELS, 0), reach), near, its_diet)
        _report(rows, sector, food, near, seeing.size(radius, its_radius), seeing.threat(rules, diet, near, its_diet))
    return cursor


_tempting_foods, _notable_bodies = looking(attention.food_appearance, False), looking(attention.body_appearance, True)


@inline
def see_what_matters(
    rules: Record, sight: Sight, eyes: Eyes, scratch: Scratch, cursor: PrefetchCursor
) -> PrefetchCursor:
    rows = scratch.rows
    size, bulk, diet, reach = load(rows, SIZE, 0), load(rows, BULK, 0), load(rows, DIET, 0), load(rows, RANGE, 0)
    eater = attention.food_viewer(rules, size, load(rows, TASTE, 0), diet, reach)
    plant_gap, cursor = _tempting_foods(eyes, eater, sight.plants, sight.plant_spots, scratch, cursor)
    _keep_food(scratch)
    soft = softness(rules, load(rows, ARMOUR, 0))
    me = attention.body_viewer(rules, load(rows, SLOT, 0), diet, size, bulk, soft, reach)
    body_gap, cursor = _notable_bodies(eyes, me, sight.bodies, sight.body_spots, scratch, cursor)
    store(rows, PLANT_GAP, 0, plant_gap)
    store(rows, BODY_GAP, 0, body_gap)

    for sector in range(SECTORS):
        spots = load(scratch.who, sector, 0) * _SPOT_FLOATS
        its_size, its_diet = _read(sight, spots, _SIZE), _read(sight, spots, _DIET)
        near = seeing.body_nearness(rules, diet, load(scratch.seeming, sector, 0), reach)
        its_bulk, its_softness = (
            _read(sight, spots, _BULK),
            _read(sight, spots, _SOFTNESS),
        )
        cursor = fetch_some(fetch_some(cursor))
        plant = seeing.nearness(load(rows, sector * CHANNELS, 0), reach)
        food = attention.food(rules, plant, near, hold(rules, diet, size, its_bulk, its_softness))
        threat = attention.threat(rules, near, hold(rules, its_diet, its_size, bulk, soft))
        _report(rows, sector, food, near, attention.relative_size(size, its_size), threat)
    return cursor
