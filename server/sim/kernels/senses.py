"""The 29 senses of each member of a squad, from the state at the start of the tick."""

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import LANES, Lanes, lane, load, maximum, minimum, spread, sqrt, store, where
from ...native.maths import sine, tanh
from ..state import Sight
from ..tables.senses import CHANNELS, EYES, SECTORS
from .body import capacity, lifespan, top_speed
from .fetching import PrefetchCursor, fetch_some
from .scratch import (
    AGE,
    BODY_GAP,
    DIET,
    ENERGY,
    LONGEVITY,
    PHASE,
    PLANT_GAP,
    RADIUS,
    RANGE,
    SEEN_DIET,
    SEEN_RADIUS,
    SPEED,
)
from .vision import look, open_eyes


@inline
def sense(rules: Record, sight: Sight, rows: Array, cursor: PrefetchCursor) -> PrefetchCursor:
    radius, diet, reach = load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, RANGE, 0)
    eyes = open_eyes(rows, radius + (max(rules.eat_range, rules.bite_range) + 2 * sight.survey[0].stride))
    plant_gaps, _which, plant_gap, cursor = look(eyes, sight.plants, False, cursor)
    body_gaps, who, body_gap, cursor = look(eyes, sight.bodies, True, cursor)
    # Feeding looks closer only for those with something this near.
    store(rows, PLANT_GAP, 0, plant_gap)
    store(rows, BODY_GAP, 0, body_gap)

    for sector in range(SECTORS):
        for k in range(LANES):
            other = sight.bodies.spots[int(lane(who[sector], k))]
            rows[SEEN_RADIUS, k], rows[SEEN_DIET, k] = other.radius, other.diet
        cursor = fetch_some(fetch_some(cursor))
        plant = _proximity(plant_gaps[sector], reach)
        near = where(diet > rules.senses_blind_above, 0.0, _proximity(body_gaps[sector], reach))
        its_diet = load(rows, SEEN_DIET, 0)
        seen, lead = near > 0.0, diet - its_diet

        food = maximum(plant * (1.0 - rules.senses_appetite * diet), rules.senses_appetite * near * lead)
        size = tanh((load(rows, SEEN_RADIUS, 0) - radius) * 0.5)
        threat = rules.senses_threat_gain * near * maximum(0.0 - lead, 0.0)
        row = sector * CHANNELS
        store(rows, row, 0, rules.senses_food_gain * maximum(food, 0.0))
        store(rows, row + 1, 0, near)
        store(rows, row + 2, 0, where(seen, size, 0.0))
        store(rows, row + 3, 0, where(seen, threat if rules.senses_threat_gain > 0 else its_diet, 0.0))

    age = load(rows, AGE, 0)
    store(rows, EYES, 0, minimum(load(rows, ENERGY, 0) / capacity(rules, radius), 1.0))
    store(rows, EYES + 1, 0, minimum(load(rows, SPEED, 0) / maximum(top_speed(rules, radius, diet), 1e-6), 1.0))
    store(rows, EYES + 2, 0, age / maximum(lifespan(rules, load(rows, LONGEVITY, 0)), 1.0))
    store(rows, EYES + 3, 0, sine(0.1 * age + load(rows, PHASE, 0)))
    store(rows, EYES + 4, 0, spread(1))
    return cursor


@inline
def _proximity(gap: Lanes, reach: Lanes) -> Lanes:
    """1 at no distance, falling to 0 at the end of sight."""
    return maximum(1.0 - sqrt(gap) / reach, 0.0)
