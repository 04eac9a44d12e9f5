"""What the six sectors of sight report: the nearest things, or those that matter most."""

from typing import NamedTuple

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import Lanes, Mask, fused, gather, load, magnitude, maximum, minimum, spread, sqrt, store, where
from ...native.maths import tanh
from ..brain.layout import CHANNELS, SECTORS
from .body import hold, softness
from .fetching import PrefetchCursor, fetch_some
from .scratch import ARMOUR, BODY_GAP, BULK, DIET, PLANT_GAP, RADIUS, RANGE, SIZE, SLOT, TASTE
from .state import BODY_SPOT, CARRION, Sight
from .vision import FAR, Eyes, looking

ALARMING = 0.3  # the hold from which a threat is felt
_SPOT_FLOATS = BODY_SPOT.itemsize // 4
_SIZE, _DIET, _BULK, _SOFTNESS = map((BODY_SPOT.names or ()).index, ("size", "diet", "bulk", "softness"))


@inline
def _proximity(gap: Lanes, reach: Lanes) -> Lanes:
    """1 at no distance, falling to 0 at the end of sight."""
    return maximum(1.0 - sqrt(gap) / reach, 0.0)


@inline
def _report(rows: Array, sector: int, food: Lanes, near: Lanes, size: Lanes, threat: Lanes) -> None:
    row, seen = sector * CHANNELS, near > 0.0
    store(rows, row, 0, food)
    store(rows, row + 1, 0, near)
    store(rows, row + 2, 0, where(seen, size, 0.0))
    store(rows, row + 3, 0, where(seen, threat, 0.0))


@inline
def _plain_plant(slots: Lanes, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    return gap, gap, None


@inline
def _plain_body(slots: Lanes, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    """A creature's own place lies in no sector."""
    return gap, where(slots != spot.item, gap, FAR), None


_nearest_plants, _nearest_bodies = looking(_plain_plant), looking(_plain_body)


@inline
def see_nearest(rules: Record, sight: Sight, eyes: Eyes, rows: Array, cursor: PrefetchCursor) -> PrefetchCursor:
    slots = load(rows, SLOT, 0)
    plant_gaps, _which, plant_gap, cursor = _nearest_plants(eyes, slots, sight.plants, sight.plant_spots, cursor)
    body_gaps, who, body_gap, cursor = _nearest_bodies(eyes, slots, sight.bodies, sight.body_spots, cursor)
    store(rows, PLANT_GAP, 0, plant_gap)
    store(rows, BODY_GAP, 0, body_gap)

    radius, diet, reach = load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, RANGE, 0)
    for sector in range(SECTORS):
        spots = who[sector] * _SPOT_FLOATS
        its_radius, its_diet = gather(sight.body_floats, spots + _SIZE), gather(sight.body_floats, spots + _DIET)
        cursor = fetch_some(fetch_some(cursor))
        plant = _proximity(plant_gaps[sector], reach)
        near = where(diet > rules.senses_blind_above, 0.0, _proximity(body_gaps[sector], reach))
        lead = diet - its_diet

        food = maximum(plant * (1.0 - rules.senses_appetite * diet), rules.senses_appetite * near * lead)
        threat = rules.senses_threat_gain * near * maximum(0.0 - lead, 0.0)
        fourth = threat if rules.senses_threat_gain > 0 else its_diet
        _report(
            rows, sector, rules.senses_food_gain * maximum(food, 0.0), near, tanh((its_radius - radius) * 0.5), fourth
        )
    return cursor


class _Palate(NamedTuple):
    """A thing that matters less than fully seems further away: by its shortfall times the range, at right angles."""

    size: Lanes
    taste: Lanes
    best_plant: Lanes  # how far off a plant that suits it perfectly seems, at no distance
    per_dislike: Lanes
    carrion: Lanes
    per_niche: Lanes
    per_tolerance: Lanes


@inline
def _tempting_food(me: _Palate, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, None]:
    if spot.size == CARRION:
        return gap + me.carrion * me.carrion, gap, None
    apart = magnitude(me.taste - spot.flavour)
    size = (me.size - spot.size) * me.per_niche
    flavour = minimum(apart, 360.0 - apart) * me.per_tolerance
    dislike = fused(size, size, flavour * flavour)
    further = fused(me.per_dislike, dislike, me.best_plant)
    return fused(further, further, gap), where(dislike < 1.0, gap, FAR), None


class _Wits(NamedTuple):
    slot: Lanes
    diet: Lanes
    best_prey: Lanes  # the bulk of the body that it holds best, in windows
    worst_hunter: Lanes  # the size of the body that holds it best, in windows
    softness: Lanes
    reach: Lanes
    per_window: Lanes
    dim: Lanes
    feel: Lanes  # squared


@inline
def _notable_body(me: _Wits, spot: Record, gap: Lanes) -> tuple[Lanes, Lanes, Mask]:
    gap = where(me.slot != spot.item, gap, FAR)
    as_prey = fused(spot.bulk, me.per_window, -me.best_prey)
    as_hunter = fused(spot.size, me.per_window, -me.worst_hunter)
    threat = spot.diet * fused(-as_hunter, as_hunter, me.softness)
    interest = maximum(maximum(me.diet * fused(-as_prey, as_prey, spot.softness), threat), me.dim)
    felt = (gap < me.feel) & (threat > ALARMING)
    further = fused(-interest, me.reach, me.reach)
    return fused(further, further, where(felt, gap, gap * spot.veil)), gap, felt


_tempting_foods, _notable_bodies = looking(_tempting_food), looking(_notable_body)


@inline
def see_what_matters(rules: Record, sight: Sight, eyes: Eyes, rows: Array, cursor: PrefetchCursor) -> PrefetchCursor:
    size, bulk, diet, reach = load(rows, SIZE, 0), load(rows, BULK, 0), load(rows, DIET, 0), load(rows, RANGE, 0)
    meaty, leafy = diet * reach, (1.0 - diet) * reach
    palate = _Palate(
        size, load(rows, TASTE, 0), meaty, leafy, leafy, spread(rules.per_niche), spread(rules.per_tolerance)
    )
    food_gaps, _which, plant_gap, cursor = _tempting_foods(eyes, palate, sight.plants, sight.plant_spots, cursor)
    wits = _Wits(
        slot=load(rows, SLOT, 0),
        diet=diet,
        best_prey=(size - rules.hunting_ratio) * rules.per_window,
        worst_hunter=(bulk + rules.hunting_ratio) * rules.per_window,
        softness=softness(rules, load(rows, ARMOUR, 0)),
        reach=reach,
        per_window=spread(rules.per_window),
        dim=spread(rules.senses_dim),
        feel=spread(rules.senses_feel * rules.senses_feel),
    )
    body_gaps, who, body_gap, cursor = _notable_bodies(eyes, wits, sight.bodies, sight.body_spots, cursor)
    store(rows, PLANT_GAP, 0, plant_gap)
    store(rows, BODY_GAP, 0, body_gap)

    for sector in range(SECTORS):
        spots = who[sector] * _SPOT_FLOATS
        its_size, its_diet = gather(sight.body_floats, spots + _SIZE), gather(sight.body_floats, spots + _DIET)
        near = where(diet > rules.senses_blind_above, 0.0, _proximity(body_gaps[sector], reach))
        its_bulk, its_softness = gather(sight.body_floats, spots + _BULK), gather(sight.body_floats, spots + _SOFTNESS)
        prey = near * hold(rules, diet, size, its_bulk, its_softness)
        food = rules.senses_food_gain * maximum(prey, _proximity(food_gaps[sector], reach))
        threat = rules.senses_threat_gain * near * maximum(hold(rules, its_diet, its_size, bulk, wits.softness), 0.0)
        _report(rows, sector, food, near, minimum(maximum((its_size - size) * 2.0, -1.0), 1.0), threat)
    return cursor
