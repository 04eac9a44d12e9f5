"""Plants as they sprout and age. Carrion lies among them until it rots."""

import numba

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel, phase
from ..laws import carrion, flavour, growth, seasons
from ..laws.zones import richness
from .columns import OLDEST_PLANT, PLANTS
from .ground import Coordinate, Ground, cell_at
from .rng import Purpose, key_for, uniform

_BLANK = PLANTS.blank


@inline
def regrow(rules: Record, tally: Record, plants: Records, ground: Ground) -> None:
    tally.growth_due += rules.food_spawn_per_tick * seasons.summer_growth(rules)
    due = int(tally.growth_due)
    tally.growth_due -= due
    sow(rules, tally, plants, ground, min(due, rules.food_max - tally.food), rules.food_cluster_chance)


@kernel
def sow(rules: Record, tally: Record, plants: Records, ground: Ground, seeds: int, cluster_chance: float) -> None:
    """Fewer seeds take in winter, and where plants are rich."""
    uneven = rules.zones_holds | rules.seasons_holds
    for number in range(seeds):
        key = key_for(tally, number, Purpose.PLANT.value)
        x, y = growth.landing(rules, key, plants, tally.food, cluster_chance)
        cell = cell_at(rules, ground.zones, x, y)
        if rules.fertility_varies and uniform(key, 6) >= ground.fertility[cell]:
            continue
        zone = ground.zones[cell]
        if not uneven or uniform(key, 4) * richness(rules, zone) < seasons.warmth(rules, tally.tick, y):
            # A new world's plants are of all ages, or they would wither together.
            age = uniform(key, 5) * rules.food_life if tally.tick == 0 else 0.0
            sprout(rules, tally, plants, ground, x, y, int(age))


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
        if carrion.rots(rules, plant.age):
            tally.carrion_rotted += plant.meat
            return False
    elif rules.food_life or rules.food_seed_age:
        plant.age += plant.age < OLDEST_PLANT
        if plant.age == rules.food_seed_age:
            flavour.pass_on(rules, tally, flavours, plant, number)
        if growth.withers(rules, plant.age):
            tally.plants_withered += rules.food_energy * richness(rules, plant.zone)
            return False
    return True


@phase
def leave_carrion(rules: Record, tally: Record, plants: Records, dead: Record) -> None:
    meat = carrion.meat_of(dead)
    if meat >= carrion.LEAST and tally.food < rules.food_max:
        plants[tally.food] = _BLANK[0]
        corpse = plants[tally.food]
        corpse.x, corpse.y, corpse.meat, corpse.level = dead.x, dead.y, meat, dead.level
        tally.food += 1
        tally.carrion_laid += meat
