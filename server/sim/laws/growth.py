"""Plants grow at a steady rate, and are the world's only source of energy.

`food.spawnPerTick` seeds fall in each tick. With `food.clusterChance` one lands within `food.clusterRadius` of a
standing plant, which makes meadows, and otherwise anywhere. Growth that finds the world at `food.max` is lost.
"""

import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline
from ...native.maths import wrap
from ..core.rng import Key, direction, uniform
from .parts import BuiltIn, Knob, count, share

LAW = BuiltIn(
    "growth",
    __doc__,
    count("food.startCount", 1000, 4_000_000, "plants", "Plants in a new world."),
    count("food.max", 1500, 4_000_000, "plants", "Most plants standing; growth beyond it is lost."),
    Knob("food.spawnPerTick", 10, 0, 50_000, "plants/tick", "Plant growth; fractions accumulate.", scaling=2),
    Knob("food.energy", 40, 0, 1000, "energy", "Energy in one plant."),
    share("food.clusterChance", 0.45, "Chance that a new plant lands near a standing one."),
    Knob("food.clusterRadius", 46, 0, 400, "units", "How far from that plant it may land."),
    Knob("food.life", 0, 0, 30_000, "ticks", "Age at which a plant withers; 0 is never.", whole=True, optional=True),
)


@inline
def landing(
    rules: Record, key: Key, plants: Records, standing: int, cluster_chance: float
) -> tuple[np.float32, np.float32]:
    """Where a seed falls."""
    if standing > 0 and uniform(key, 0) < cluster_chance:
        mother = plants[min(int(uniform(key, 1) * standing), standing - 1)]
        distance = uniform(key, 2) * rules.food_cluster_radius
        dx, dy = direction(key, 3)
        x, y = mother.x + dx * distance, mother.y + dy * distance
    else:
        x, y = uniform(key, 1) * rules.world_width, uniform(key, 2) * rules.world_height
    return wrap(x, rules.world_width), wrap(y, rules.world_height)


@inline
def withers(rules: Record, age: int) -> bool:
    return 0 < rules.food_life <= age  # type: ignore[no-any-return]
