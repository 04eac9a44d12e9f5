"""Who is where as a tick begins: counting sorts into the grids."""

from typing import Any

import numba
import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel, phase
from ...native.maths import TAU
from ...native.prefetch import prefetch
from ...native.vectors import LANES
from ..laws import coat, display
from ..laws.armour import softness
from ..laws.zones import plant_size
from .constants import CARRION
from .fetching import fetch_ahead
from .grid import cell_of
from .jobs import Job, Step, run_in
from .scratch import Scratch
from .state import Grid, Life, Sight, State

GRIDS = 3
SLACK = 0.05  # units, which cover the rounding of a move
_TOO_MANY = 16_000  # things, for their spots to stay in a core's cache
_ANGLES = (np.arange(16) + 0.5) * TAU / 16
_WAYS = np.float32(0.45) * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)  # in ranges


@kernel
def index(state: State, _: Scratch, job: Job) -> None:
    rules, tally, sight = state.rules[0], state.tally[0], state.sight
    step, number, jobs = job
    if step != Step.SORT.value:
        _describe(rules, state.life, tally.pop, state.ground.zones, sight, job)
    if step != Step.DESCRIBE.value:
        for grid in range(number, GRIDS, jobs):
            if grid == 0:
                _sort_bodies(sight, tally.pop)
            elif grid == 1:
                _form_squads(state.life.roster, tally.pop, sight)
            else:
                _sort_plants(rules, state.plants, tally.food, sight.plants, sight.plant_spots)


@inline
def _describe(rules: Record, life: Life, pop: int, zones: Array, sight: Sight, job: Job) -> None:
    """All that the grids need of a run of creatures, so that each is fetched once."""
    first, end = run_in(job, pop)
    stride = fastest = max(rules.speed_small, rules.speed_big)
    for number in range(np.uint64(first), np.uint64(end)):
        fetch_ahead(rules, life.creatures, life.roster, numba.int64(number), pop)
        slot = life.roster[number]
        creature, spot = life.creatures[slot], sight.unsorted[number]
        sight.bodies.cells[number] = cell_of(sight.bodies, creature.x, creature.y)
        sight.lookers.cells[number] = cell_of(sight.lookers, *_middle_of_view(creature))
        spot.x, spot.y, spot.size, spot.diet, spot.item = creature.x, creature.y, creature.radius, creature.diet, slot
        stride = max(stride, creature.speed)
        if rules.bodies_vary:
            stride = max(stride, fastest * creature.pace * (1 + rules.sprint_boost))
        if rules.senses_interest:
            spot.size, spot.bulk = creature.size, creature.bulk
            spot.softness = softness(rules, creature.armour)
            spot.veil = coat.veil(rules, zones, creature)
            if rules.display_holds:
                spot.veil = display.unveiled(rules, creature, spot.veil)
    sight.strides[job[1]] = stride + SLACK


@inline
def _middle_of_view(creature: Record) -> tuple[float, float]:
    """Roughly. Those that look at the same place make a better squad than those that stand in it."""
    way = _WAYS[np.uint64(np.int64(creature.heading * np.float32(len(_WAYS) / TAU)) % len(_WAYS))]
    x, y = creature.x + creature.range * way[0], creature.y + creature.range * way[1]
    return (x if x > 0 else 0.0), (y if y > 0 else 0.0)


@inline
def _sort_bodies(sight: Sight, pop: int) -> None:
    _count(sight.bodies, pop)
    for number in range(pop):
        _fetch_spots(sight.bodies, sight.body_spots, number, pop)
        sight.body_spots[_next_spot(sight.bodies, number)] = sight.unsorted[number]
    stride = 0.0
    for job in range(len(sight.strides)):
        if not sight.strides[job]:
            break
        stride, sight.strides[job] = max(stride, sight.strides[job]), 0
    sight.survey[0].stride = stride


@inline
def _form_squads(roster: Array, pop: int, sight: Sight) -> None:
    lookers, squads = sight.lookers, 0
    _count(lookers, pop)
    for number in range(pop):
        _fetch_spots(lookers, sight.looker_slots, number, pop)
        sight.looker_slots[_next_spot(lookers, number)] = roster[number]
    for band in range(lookers.bands):
        end = np.int64(lookers.start[(band + 1) * lookers.columns])
        for first in range(np.int64(lookers.start[band * lookers.columns]), end, LANES):
            sight.squads[squads].first, sight.squads[squads].count = first, min(LANES, end - first)
            squads += 1
    sight.survey[0].pop, sight.survey[0].squads = pop, squads


@inline
def _sort_plants(rules: Record, plants: Records, count: int, grid: Grid, spots: Records) -> None:
    for number in range(count):
        if count <= _TOO_MANY:
            prefetch(spots, number, 0)  # cheaper now, in order, than when they are filled at random
        grid.cells[number] = cell_of(grid, plants[number].x, plants[number].y)
    _count(grid, count)
    for number in range(count):
        _fetch_spots(grid, spots, number, count)
        plant, spot = plants[number], spots[_next_spot(grid, number)]
        spot.x, spot.y, spot.item = plant.x, plant.y, number
        if rules.plants_vary:
            spot.size = CARRION if plant.meat > 0 else plant_size(rules, plant.zone)
            spot.flavour = plant.flavour


@phase
def _count(grid: Grid, things: int) -> None:
    """From each thing's cell to where each cell begins, one cell late: `_next_spot` moves that on."""
    start, cells, total = grid.start, grid.cells, 0
    for cell in range(len(start)):
        start[cell] = 0
    for number in range(things):
        if things > _TOO_MANY:
            prefetch(start, cells[np.uint64(min(number + 32, things - 1))], 0)
        start[cells[number] + np.uint64(2)] += 1
    for cell in range(len(start)):
        total += start[cell]
        start[cell] = total


@inline
def _fetch_spots(grid: Grid, spots: Any, number: int, things: int) -> None:
    """In a large world, fetch the cell of a thing far on, and the spot of one that is nearer."""
    if things > _TOO_MANY:
        prefetch(grid.start, grid.cells[np.uint64(min(number + 64, things - 1))], 0)
        prefetch(spots, grid.start[grid.cells[np.uint64(min(number + 32, things - 1))] + np.uint64(1)], 0)


@inline
def _next_spot(grid: Grid, number: int) -> np.uint32:
    cursor = grid.cells[number] + np.uint64(1)
    spot: np.uint32 = grid.start[cursor]
    grid.start[cursor] += 1
    return spot
