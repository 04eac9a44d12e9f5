"""What follows from a creature's genes under the present rules. The formulas work on a number or on lanes."""

from ...native.arrays import Record
from ...native.jit import inline, phase
from ...native.lanes import Lanes
from ...native.maths import PI, exp, log
from .constants import TOP_SPEED

_ORDINARY_SIGHT = 1.6 * 130**2  # a field of view, times the square of a range


@phase
def develop(rules: Record, creature: Record) -> None:
    """Work out the columns that follow from its genes. Where no added law holds, the three factors are exactly 1."""
    size = max(log(creature.radius / rules.min_radius), 0.0)
    creature.size = size
    creature.bulk = size + rules.hunting_meat_bulk * creature.diet
    creature.store = exp(rules.size_store * size)

    sweep = 0.5 + creature.fins
    trimmings = rules.fins_cost * (sweep * sweep * sweep - 1) + rules.armour_cost * creature.armour
    eyes = rules.senses_cost * creature.fov * creature.range * creature.range / _ORDINARY_SIGHT
    creature.burn = exp(rules.size_burn * size) * (1 + trimmings) + eyes

    pace = (1 + rules.fins_speed * (creature.fins - 0.5)) * (1 - rules.armour_drag * creature.armour)
    creature.pace = min(pace, TOP_SPEED / max(rules.speed_small, rules.speed_big, 1.0))


@inline
def area(radius: Lanes) -> Lanes:
    return PI * radius * radius


@inline
def capacity(rules: Record, radius: Lanes, store: Lanes) -> Lanes:
    return (rules.capacity_base + rules.capacity_per_area * area(radius)) * store


@inline
def capacity_of(rules: Record, creature: Record) -> float:
    return capacity(rules, creature.radius, creature.store if rules.shaped else 1.0)  # type: ignore[no-any-return]


@inline
def top_speed(rules: Record, radius: Lanes, diet: Lanes, pace: Lanes) -> Lanes:
    share = (radius - rules.min_radius) / (rules.max_radius - rules.min_radius)
    speed = rules.speed_small + (rules.speed_big - rules.speed_small) * share
    return speed * (1.0 - rules.gut_drag * (1.0 - diet)) * pace


@inline
def lifespan(rules: Record, longevity: Lanes, size: Lanes) -> Lanes:
    return (rules.max_age + rules.age_variance * longevity) * (1.0 + rules.size_lifespan * size)


@inline
def softness(rules: Record, armour: Lanes) -> Lanes:
    return 1.0 - rules.armour_shield * armour


@inline
def hold(rules: Record, diet: Lanes, size: Lanes, prey_bulk: Lanes, prey_softness: Lanes) -> Lanes:
    """How good a prey one body is for another: the hunter's diet at best, and below 0 if too hard or the wrong size."""
    mismatch = (size - rules.hunting_ratio - prey_bulk) * rules.per_window
    return diet * (prey_softness - mismatch * mismatch)


@inline
def plant_size(rules: Record, zone: int) -> float:
    return rules.zones_plant_size + rules.zones_plant_step * zone  # type: ignore[no-any-return]


@inline
def richness(rules: Record, zone: int) -> float:
    """A plant's energy, over that of the first zone's."""
    return (rules.zones_richness if zone > 0 else 1.0) * (rules.zones_richness if zone > 1 else 1.0)
