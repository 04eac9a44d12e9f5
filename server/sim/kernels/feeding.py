"""Biting and grazing, where creatures stand after they have moved. Contests go by (distance, id)."""

import numpy as np

from ...native.arrays import Record, Records
from ...native.jit import inline, phase
from ...native.prefetch import prefetch
from ..anatomy import GRAZER_BELOW, HUNTER_ABOVE, Cause
from ..state import Grid, Life, Sight
from .body import area
from .grid import band_of, cell_of, column_of, gap_between, lap_of, run_of

NOBODY = -1


@phase
def bite(rules: Record, tally: Record, life: Life, sight: Sight) -> None:
    """Each creature with open jaws bites its nearest neighbour within reach, the eldest biter first."""
    biters, count, stride, bodies = sight.shortlist, 0, sight.survey[0].stride, sight.bodies
    for number, slot in enumerate(life.roster[: tally.pop]):
        prefetch(life.creatures, life.roster[min(number + 32, tally.pop - 1)], 0)
        biter = life.creatures[slot]
        biters[count] = slot
        count += (biter.biting != 0) & (biter.body_gap <= (biter.radius + rules.bite_range + biter.speed + stride) ** 2)
    for number in range(count):
        soon, later = biters[min(number + 4, count - 1)], biters[min(number + 8, count - 1)]
        _fetch_surroundings(bodies, life.creatures, soon, later)
        biter = life.creatures[biters[number]]
        if biter.cause == Cause.ALIVE:
            slot = _nearest_body(life.creatures, bodies, biter, biter.radius + rules.bite_range, stride)
            if slot != NOBODY:
                _wound(rules, tally, biter, life.creatures[slot])


@inline
def _fetch_surroundings(grid: Grid, creatures: Records, soon: int, later: int) -> None:
    prefetch(grid.start, cell_of(grid, creatures[later].x, creatures[later].y), 0)
    prefetch(grid.spots, grid.start[cell_of(grid, creatures[soon].x, creatures[soon].y)], 0)
    prefetch(creatures, soon, 2)


@inline
def _nearest_body(creatures: Records, grid: Grid, biter: Record, reach: float, stride: float) -> int:
    found, best, best_id = NOBODY, reach * reach, 2**63 - 1
    margin = reach + stride  # the grid has the others where they stood before they moved
    left, right = column_of(grid, biter.x - margin), column_of(grid, biter.x + margin)
    for band in range(band_of(grid, biter.y - margin), band_of(grid, biter.y + margin) + 1):
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            first, end = run_of(grid, band, lap, left, right)
            for number in range(first, end):
                if gap_between(grid, biter, grid.spots[number]) > margin * margin:
                    continue
                other = creatures[grid.spots[number].item]
                gap = gap_between(grid, biter, other)
                wins = gap < best or (gap == best and other.id < best_id)
                if wins and other.id != biter.id and other.cause == Cause.ALIVE:
                    found, best, best_id = grid.spots[number].item, gap, other.id
    return found


@inline
def _wound(rules: Record, tally: Record, biter: Record, victim: Record) -> None:
    full_bite = rules.bite_damage / area(rules.max_radius)
    lead = max(np.float64(biter.diet) - victim.diet, 0.0)
    damage = full_bite * area(biter.radius) * (1 - rules.jaws + rules.jaws * lead * lead)

    meat = min(damage, max(victim.energy, 0.0))
    victim.energy -= meat
    if damage > 0:
        tally.bites += 1
        biter.last_bite = tally.tick
    if damage > 0 and victim.energy <= 0:
        victim.cause, victim.killer = Cause.PREYED.value, biter.id
        biter.kills += 1
        body, carcass = rules.body_yield * victim.body, rules.carcass_factor * area(victim.radius)
        victim.body -= body
        tally.from_carcasses += carcass
        meat += body + carcass

    gain = meat * biter.diet * rules.carn_digest
    hurt = full_bite * area(victim.radius) * rules.retaliation
    biter.energy += gain - hurt
    tally.to_digestion += meat - gain
    tally.to_retaliation += hurt
    if biter.diet > HUNTER_ABOVE and victim.diet < GRAZER_BELOW:
        tally.hunted_grazers += gain
    elif biter.diet > HUNTER_ABOVE:
        tally.hunted_others += gain


@phase
def graze(rules: Record, tally: Record, life: Life, plants: Records, sight: Sight) -> None:
    """Every plant within someone's reach goes to the nearest of them."""
    hungry, count, stride = sight.shortlist, 0, sight.survey[0].stride
    lookers = sight.lookers.spots[: sight.survey[0].pop]
    for number, spot in enumerate(lookers):  # by place, so that the grid is read in order
        prefetch(life.creatures, lookers[min(number + 24, len(lookers) - 1)].item, 0)
        prefetch(plants, number, 0)
        prefetch(sight.plants.spots, number, 0)
        grazer = life.creatures[spot.item]
        hungry[count] = spot.item
        count += (grazer.plant_gap <= (grazer.radius + rules.eat_range + stride) ** 2) & (grazer.cause == Cause.ALIVE)
    for slot in hungry[:count]:
        _claim_plants(plants, sight.plants, life.creatures, slot, life.creatures[slot].radius + rules.eat_range)

    standing = 0
    for number in range(tally.food):
        plant = plants[number]
        if plant.eater == NOBODY:
            plants[np.uint64(standing)] = plant
            standing += 1
        else:
            _digest_plant(rules, tally, life.creatures[plant.eater])
    tally.food = standing


@inline
def _claim_plants(plants: Records, grid: Grid, creatures: Records, slot: int, reach: float) -> None:
    grazer = creatures[slot]
    left, right = column_of(grid, grazer.x - reach), column_of(grid, grazer.x + reach)
    for band in range(band_of(grid, grazer.y - reach), band_of(grid, grazer.y + reach) + 1):
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            first, end = run_of(grid, band, lap, left, right)
            for number in range(first, end):
                gap = gap_between(grid, grazer, grid.spots[number])
                if gap <= reach * reach:
                    plant = plants[grid.spots[number].item]
                    if plant.eater == NOBODY or (np.float32(gap), grazer.id) < (plant.claim, creatures[plant.eater].id):
                        plant.eater, plant.claim = slot, gap


@inline
def _digest_plant(rules: Record, tally: Record, grazer: Record) -> None:
    gain = rules.food_energy * rules.herb_digest
    for _ in range(rules.plant_curve):
        gain *= 1 - rules.plant_suppression * grazer.diet
    gain -= rules.food_toxin
    grazer.energy += gain
    tally.from_plants += gain
    if grazer.diet > HUNTER_ABOVE:
        tally.hunted_plants += gain
