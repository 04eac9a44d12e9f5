"""Plants: growth by zone and season, meadows, seeding and withering. Carrion lies among them until it rots."""

import numba
import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel, phase
from ...native.lanes import lane, spread
from ...native.maths import TAU, sine, wrap
from .body import richness
from .columns import OLDEST_PLANT, PLANTS
from .ground import SEED_BED, Ground
from .rng import Purpose, direction, key_for, normal, uniform
from .terrain import Coordinate, cell_at

_BLANK = PLANTS.blank
_LEAST_CARRION = 1  # energy


@inline
def regrow(rules: Record, tally: Record, plants: Records, ground: Ground) -> None:
    tally.growth_due += rules.food_spawn_per_tick * (1 + rules.season_strength)
    due = int(tally.growth_due)
    tally.growth_due -= due
    sow(rules, tally, plants, ground, min(due, rules.food_max - tally.food), rules.food_cluster_chance)


@kernel
def sow(rules: Record, tally: Record, plants: Records, ground: Ground, seeds: int, cluster_chance: float) -> None:
    """Seeds that fall near a standing plant are what make meadows. Fewer take in winter, and where plants are rich."""
    for number in range(seeds):
        key = key_for(tally, number, Purpose.PLANT.value)
        if tally.food > 0 and uniform(key, 0) < cluster_chance:
            mother = plants[min(int(uniform(key, 1) * tally.food), tally.food - 1)]
            distance = uniform(key, 2) * rules.food_cluster_radius
            dx, dy = direction(key, 3)
            x, y = mother.x + dx * distance, mother.y + dy * distance
        else:
            x, y = uniform(key, 1) * rules.world_width, uniform(key, 2) * rules.world_height
        x, y = wrap(x, rules.world_width), wrap(y, rules.world_height)
        zone = ground.zones[cell_at(rules, ground.zones, x, y)]
        if not rules.shaped or uniform(key, 4) * richness(rules, zone) < _warmth(rules, tally, y):
            # A new world's plants are of all ages, or they would wither together.
            age = uniform(key, 5) * rules.food_life if tally.tick == 0 else 0.0
            sprout(rules, tally, plants, ground, x, y, int(age))


@inline
def _warmth(rules: Record, tally: Record, y: Coordinate) -> float:
    """1 at the height of summer, which travels down the world once a year."""
    turns = y / rules.world_height - tally.tick % rules.season_year / rules.season_year
    return (1 + rules.season_strength * lane(sine(spread(TAU * turns)), 0)) / (1 + rules.season_strength)  # type: ignore[no-any-return]


@phase
def sprout(
    rules: Record, tally: Record, plants: Records, ground: Ground, x: Coordinate, y: Coordinate, age: int
) -> None:
    """A plant takes its size and flavour from its ground. None grows on rock."""
    cell = cell_at(rules, ground.zones, x, y)
    if ground.rocky[0] and ground.rock[cell]:
        return
    plants[tally.food] = _BLANK[0]
    plant = plants[tally.food]
    plant.x, plant.y, plant.age = x, y, age
    plant.zone = ground.zones[cell]
    plant.flavour = ground.flavours[cell_at(rules, ground.flavours, x, y)]
    tally.food += 1
    tally.plants_grown += rules.food_energy * richness(rules, plant.zone)


@kernel
def sprout_at(rules: Record, tally: Record, plants: Records, ground: Ground, places: Array) -> None:
    """`places` has rows of x and y."""
    for number in range(places.shape[1]):
        sprout(rules, tally, plants, ground, places[0, number], places[1, number], numba.int64(0))


@inline
def lasts(rules: Record, tally: Record, flavours: Array, plant: Record, number: int) -> bool:
    """Age a plant or carrion by a tick. Returns whether it is still there."""
    if plant.meat > 0:
        plant.age += 1
        if plant.age >= rules.carrion_rot:
            tally.carrion_rotted += plant.meat
            return False
    elif rules.food_life or rules.food_seed_age:
        plant.age += plant.age < OLDEST_PLANT
        if plant.age == rules.food_seed_age:
            _pass_on_flavour(rules, tally, flavours, plant, number)
        if 0 < rules.food_life <= plant.age:
            tally.plants_withered += rules.food_energy * richness(rules, plant.zone)
            return False
    return True


@phase
def _pass_on_flavour(rules: Record, tally: Record, flavours: Array, plant: Record, number: int) -> None:
    """Only a plant that nobody has eaten seeds the ground near it, so flavours evolve away from common tastes."""
    key = key_for(tally, number, Purpose.SEEDING.value)
    x = wrap(plant.x + SEED_BED * normal(key, 0), rules.world_width)
    y = wrap(plant.y + SEED_BED * normal(key, 1), rules.world_height)
    flavours[cell_at(rules, flavours, x, y)] = wrap(plant.flavour + rules.food_flavour_std * normal(key, 2), 360.0)


@phase
def leave_carrion(rules: Record, tally: Record, plants: Records, dead: Record) -> None:
    meat = np.float32(dead.energy + dead.body)
    if meat >= _LEAST_CARRION and tally.food < rules.food_max:
        plants[tally.food] = _BLANK[0]
        carrion = plants[tally.food]
        carrion.x, carrion.y, carrion.meat, carrion.level = dead.x, dead.y, meat, dead.level
        tally.food += 1
        tally.carrion_laid += meat
