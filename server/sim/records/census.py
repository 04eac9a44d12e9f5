"""What a tick writes down. Nothing here changes the world's future."""

import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel
from ..core.constants import GRAZER_BELOW, HUNTER_ABOVE, LEVEL_CUTS
from ..core.state import CENSUS_EVERY, Life, Statistics
from .statistics import BINS

# Hunters count as established once this many, and this share of everyone, have killed.
PROVEN_HUNTERS, PROVEN_SHARE = 10, 0.03


@kernel
def take_census(rules: Record, tally: Record, life: Life, plants: Records, statistics: Statistics) -> None:
    """Follow the hunters' fortunes, and add a row to the history when one is due."""
    if tally.tick % CENSUS_EVERY:
        return
    hunters = proven = 0
    for number in range(tally.pop):
        creature = life.creatures[life.roster[number]]
        if creature.diet > HUNTER_ABOVE:
            hunters += 1
            proven += creature.kills > 0 and creature.generation > 0

    if proven >= max(PROVEN_HUNTERS, PROVEN_SHARE * tally.pop):
        tally.hunters_established = 1
    elif hunters == 0:
        tally.hunters_established = 0

    if tally.history_rows == len(statistics.history):
        _thin(tally, statistics)
    if tally.tick % tally.history_every == 0:
        write_row(rules, tally, life, plants, statistics.bins, statistics.history[tally.history_rows])
        tally.history_rows += 1


@kernel
def write_row(rules: Record, tally: Record, life: Life, plants: Records, bins: Array, row: Record) -> None:
    """The present, as a row of the history."""
    row.tick, row.pop = tally.tick, tally.pop
    row.births, row.founded = tally.births, max(tally.next_id - 1 - tally.births, 0)
    row.starved, row.preyed, row.aged, row.culled = tally.starved, tally.preyed, tally.aged, tally.culled
    row.hunted = tally.hunter_kills
    row.grown, row.withered = tally.plants_grown, tally.plants_withered
    row.eaten, row.digested = tally.from_plants + tally.plants_undigested, tally.from_plants
    row.burnt = tally.to_upkeep

    food = 0
    for number in range(tally.food):
        food += plants[number].meat == 0
    row.food = food
    _count_creatures(rules, tally, life, bins, row)


@inline
def _count_creatures(rules: Record, tally: Record, life: Life, bins: Array, row: Record) -> None:
    for number in range(BINS):
        bins[0, number] = bins[1, number] = 0
    per_unit = BINS / (rules.max_radius - rules.min_radius)
    grazers = hunters = carnivores = first = third = 0
    diet = radius = 0.0
    for slot in life.roster[: tally.pop]:
        creature = life.creatures[slot]
        grazers += creature.diet < GRAZER_BELOW
        hunters += creature.diet > HUNTER_ABOVE
        carnivores += creature.diet > 0.5
        first += creature.level < LEVEL_CUTS[0]
        third += creature.level >= LEVEL_CUTS[1]
        diet += creature.diet
        radius += creature.radius
        bins[0, min(int(creature.diet * BINS), BINS - 1)] += 1
        bins[1, min(max(int((creature.radius - rules.min_radius) * per_unit), 0), BINS - 1)] += 1

    everyone = max(tally.pop, 1)
    row.grazers, row.hunters = grazers, hunters
    row.first, row.second, row.third = first, tally.pop - first - third, third
    row.diet, row.carnivores, row.radius = diet / everyone, carnivores / everyone, radius / everyone
    for number in range(BINS):
        row.diets[number] = 255 * np.sqrt(bins[0, number] / everyone) + 0.5
        row.sizes[number] = 255 * np.sqrt(bins[1, number] / everyone) + 0.5


@inline
def _thin(tally: Record, statistics: Statistics) -> None:
    """Keep every other row, and sample half as often from now on."""
    tally.history_every *= 2
    tally.history_rows //= 2
    for number in range(tally.history_rows):
        statistics.history[number] = statistics.history[2 * number]
        for measure in range(statistics.law_history.shape[1]):
            statistics.law_history[number, measure] = statistics.law_history[2 * number, measure]
