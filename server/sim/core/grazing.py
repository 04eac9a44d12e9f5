"""Eating plants and carrion, where creatures stand after they have moved. Contests go by (distance, id)."""

import numba
import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, phase
from ..laws import carrion, diet, grazing, mating, zones
from ..records.flows import count_meal
from .biting import NOBODY
from .constants import CARRION, HUNTER_ABOVE, Cause, Flow
from .grid import band_of, column_of, gap_between, lap_of, run_of
from .orders import rules_for
from .plants import lasts
from .state import Sight, State


@phase
def graze(state: State) -> None:
    """Every plant within someone's reach goes to the nearest of them, and the rest grow older."""
    rules, tally, plants, sight = state.rules[0], state.tally[0], state.plants, state.sight
    creatures, flows = state.life.creatures, state.statistics.flows
    for slot in state.life.roster[: tally.pop]:
        if sight.hungry[slot] and creatures[slot].cause == Cause.ALIVE:
            reach_for_plants(rules, plants, sight, creatures, slot, True)
        sight.hungry[slot] = False

    standing = 0
    for number in range(tally.food):
        plant = plants[number]
        if plant.eater != NOBODY:
            its_rules = rules_for(rules, state.personal, state.life.orders, state.life.ranks, plant.eater)
            if plant.meat > 0:
                _scavenge(its_rules, tally, flows, creatures[plant.eater], plant)
            else:
                _digest_plant(its_rules, tally, flows, creatures[plant.eater], plant)
            if plant.meat == 0:
                continue
        if not lasts(rules, tally, state.ground.flavours, plant, number):
            continue
        if standing < number:
            plants[np.uint64(standing)] = plant
        standing += 1
    tally.food = standing


@inline
def _can_take(rules: Record, grazer: Record, spot: Record, gap: float, reach: float) -> bool:
    if spot.size == CARRION:
        return carrion.can_take(grazer)
    return grazing.can_take(grazing.liking(rules, grazer, numba.float64(spot.size), spot.flavour), gap, reach)


@inline
def reach_for_plants(rules: Record, plants: Records, sight: Sight, creatures: Records, slot: int, claims: bool) -> bool:
    """Either it `claims` all that it can take, or it only tells whether there is any."""
    grazer, grid = creatures[slot], sight.plants
    reach = grazer.radius + rules.eat_range
    left, right = column_of(grid, grazer.x - reach), column_of(grid, grazer.x + reach)
    for band in range(band_of(grid, grazer.y - reach), band_of(grid, grazer.y + reach) + 1):
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            first, end = run_of(grid, band, lap, left, right)
            for number in range(first, end):
                spot = sight.plant_spots[number]
                gap = gap_between(grid, grazer, spot)
                if gap <= reach * reach and (not rules.plants_vary or _can_take(rules, grazer, spot, gap, reach)):
                    if not claims:
                        return True
                    plant = plants[spot.item]
                    if plant.eater == NOBODY or (np.float32(gap), grazer.id) < (plant.claim, creatures[plant.eater].id):
                        plant.eater, plant.claim = slot, gap
    return False


@phase
def _digest_plant(rules: Record, tally: Record, flows: Records, grazer: Record, plant: Record) -> None:
    energy = rules.food_energy * zones.richness(rules, plant.zone)
    liking = grazing.liking(rules, grazer, zones.plant_size(rules, plant.zone), plant.flavour)
    gain = diet.from_plant(rules, grazer.diet, energy, liking)
    grazer.energy += gain
    tally.from_plants += gain
    tally.plants_undigested += energy - gain
    if grazer.diet > HUNTER_ABOVE:
        tally.hunted_plants += gain
    count_meal(tally, flows, grazer, Flow.SMALL_PLANTS.value - numba.int64(plant.zone), 1.0, gain)


@phase
def _scavenge(rules: Record, tally: Record, flows: Records, eater: Record, corpse: Record) -> None:
    left = carrion.left_by(rules, eater, corpse.meat)
    taken = np.float64(corpse.meat) - left
    gain = diet.from_meat(rules, eater.diet, taken)
    corpse.meat, corpse.eater = left, NOBODY
    eater.energy += gain
    tally.from_carrion += taken
    tally.to_digestion += taken - gain
    level = mating.level_as_food(rules, numba.float64(corpse.level), True)
    count_meal(tally, flows, eater, numba.int64(Flow.CARRION.value), level, gain)
