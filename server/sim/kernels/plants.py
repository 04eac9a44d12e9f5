"""Plant growth. Seeds that fall near a standing plant are what make meadows."""

from ...native.arrays import Record, Records
from ...native.jit import inline, kernel
from ...native.maths import wrap
from ..tables.columns import PLANTS
from .rng import Purpose, direction, key_for, uniform

_BLANK = PLANTS.blank


@inline
def regrow(rules: Record, tally: Record, plants: Records) -> None:
    tally.growth_due += rules.food_spawn_per_tick
    due = int(tally.growth_due)
    tally.growth_due -= due
    sow(rules, tally, plants, min(due, rules.food_max - tally.food), rules.food_cluster_chance)


@kernel
def sow(rules: Record, tally: Record, plants: Records, count: int, cluster_chance: float) -> None:
    for number in range(count):
        key = key_for(tally, number, Purpose.PLANT.value)
        if tally.food > 0 and uniform(key, 0) < cluster_chance:
            mother = plants[min(int(uniform(key, 1) * tally.food), tally.food - 1)]
            distance = uniform(key, 2) * rules.food_cluster_radius
            dx, dy = direction(key, 3)
            x, y = mother.x + dx * distance, mother.y + dy * distance
        else:
            x, y = uniform(key, 1) * rules.world_width, uniform(key, 2) * rules.world_height
        plants[tally.food] = _BLANK[0]
        plant = plants[tally.food]
        plant.x, plant.y = wrap(x, rules.world_width), wrap(y, rules.world_height)
        tally.food += 1
