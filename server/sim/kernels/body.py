"""What follows from a creature's genes under the present rules. Each works on a number or on lanes."""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from ...native.maths import PI


@inline
def area(radius: Lanes) -> Lanes:
    return PI * radius * radius


@inline
def capacity(rules: Record, radius: Lanes) -> Lanes:
    return rules.capacity_base + rules.capacity_per_area * area(radius)


@inline
def top_speed(rules: Record, radius: Lanes, diet: Lanes) -> Lanes:
    size = (radius - rules.min_radius) / (rules.max_radius - rules.min_radius)
    return (rules.speed_small + (rules.speed_big - rules.speed_small) * size) * (1.0 - rules.gut_drag * (1.0 - diet))


@inline
def lifespan(rules: Record, longevity: Lanes) -> Lanes:
    return rules.max_age + rules.age_variance * longevity
