"""What a tick writes down. Nothing here changes the world's future."""

import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel
from ..anatomy import GRAZER_BELOW, HUNTER_ABOVE, LEVEL_CUTS
from ..state import CENSUS_EVERY, Life, Statistics
from ..tables.statistics import BINS

# Hunters count as established once this many, and this share of everyone, have killed.
PROVEN_HUNTERS, PROVEN_SHARE = 10, 0.03


@kernel
def take_census(rules: Record, tally: Record, life: Life, plants: Records, statistics: Statistics) -> None:
    """Follow the hunters' fortunes, and add a row to the history when one is due."""
    if tally.tick % CENSUS_EVERY:
        return
    grazers = hunters = proven = carnivores = 0
    diet = radius = 0.0
    for number in range(tally.pop):
        creature = life.creatures[life.roster[number]]
        grazers += creature.diet < GRAZER_BELOW
        carnivores += creature.diet > 0.5
        if creature.diet > HUNTER_ABOVE:
            hunters += 1
            proven += creature.kills > 0 and creature.generation > 0
        diet += creature.diet
        radius += creature.radius

    if proven >= max(PROVEN_HUNTERS, PROVEN_SHARE * tally.pop):
        tally.hunters_established = 1
    elif hunters == 0:
        tally.hunters_established = 0

    if tally.history_rows == len(statistics.history):
        _thin(tally, statistics)
    if tally.tick % tally.history_every == 0:
        row, everyone = statistics.history[tally.history_rows], max(tally.pop, 1)
        row.tick, row.pop, row.grazers, row.hunters = tally.tick, tally.pop, grazers, hunters
        row.food = 0
        for number in range(tally.food):
            row.food += plants[number].meat == 0
        row.diet, row.carnivores, row.radius = diet / everyone, carnivores / everyone, radius / everyone
        row.births, row.starved, row.preyed = tally.births, tally.starved, tally.preyed
        row.aged, row.culled = tally.aged, tally.culled
        _count_bins(rules, tally, life, statistics.bins, row)
        tally.history_rows += 1


@inline
def _count_bins(rules: Record, tally: Record, life: Life, bins: Array, row: Record) -> None:
    for number in range(BINS):
        bins[0, number] = bins[1, number] = 0
    per_unit = BINS / (rules.max_radius - rules.min_radius)
    row.first = row.second = row.third = 0
    for slot in life.roster[: tally.pop]:
        creature = life.creatures[slot]
        row.first += creature.level < LEVEL_CUTS[0]
        row.second += LEVEL_CUTS[0] <= creature.level < LEVEL_CUTS[1]
        row.third += creature.level >= LEVEL_CUTS[1]
        bins[0, min(int(creature.diet * BINS), BINS - 1)] += 1
        bins[1, min(max(int((creature.radius - rules.min_radius) * per_unit), 0), BINS - 1)] += 1
    for number in range(BINS):
        row.diets[number] = 255 * np.sqrt(bins[0, number] / max(tally.pop, 1)) + 0.5
        row.sizes[number] = 255 * np.sqrt(bins[1, number] / max(tally.pop, 1)) + 0.5


@inline
def _thin(tally: Record, statistics: Statistics) -> None:
    """Keep every other row, and sample half as often from now on."""
    tally.history_every *= 2
    tally.history_rows //= 2
    for number in range(tally.history_rows):
        statistics.history[number] = statistics.history[2 * number]
