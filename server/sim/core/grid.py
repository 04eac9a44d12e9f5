"""Who is where: counting sorts into grids, and the runs of a grid that cover a box on the torus."""

from typing import Any

import numpy as np

from ...native import stopwatch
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
from .scratch import Lap, Scratch
from .state import Grid, Life, Sight, State

_TOO_MANY = 16_000  # things, for their spots to stay in a core's cache
_ANGLES = (np.arange(16) + 0.5) * TAU / 16
_WAYS = np.float32(0.45) * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)  # in ranges


@inline
def column_of(grid: Grid, x: float) -> int:
    """Unwrapped: negative left of the world, and past `columns` right of it."""
    return int(np.floor(x * (grid.columns / grid.width)))


@inline
def band_of(grid: Grid, y: float) -> int:
    return int(np.floor(y * (grid.bands / grid.height)))


@inline
def lap_of(index: int, count: int) -> int:
    """Which copy of the world an unwrapped column or band lies in: -1, 0 or 1."""
    return (index >= count) - (index < 0)


@inline
def cells_of(grid: Grid, band: int, lap: int, left: int, right: int) -> tuple[np.uint64, np.uint64]:
    """The slice of cells in an unwrapped band, between two unwrapped columns, within one copy of the world."""
    row = (band - lap_of(band, grid.bands) * grid.bands) * grid.columns
    first = max(left - lap * grid.columns, 0)
    last = min(right - lap * grid.columns, grid.columns - 1)
    return np.uint64(row + first), np.uint64(row + last + 1)


@inline
def run_of(grid: Grid, band: int, lap: int, left: int, right: int) -> tuple[np.uint32, np.uint32]:
    """The slice of spots in those cells."""
    first, end = cells_of(grid, band, lap, left, right)
    return grid.start[first], grid.start[end]


@inline
def gap_between(grid: Grid, a: Record, b: Record) -> float:
    """The squared distance between two things, the short way round."""
    dx, dy = abs(np.float64(a.x) - b.x), abs(np.float64(a.y) - b.y)
    dx, dy = min(dx, grid.width - dx), min(dy, grid.height - dy)
    return dx * dx + dy * dy  # type: ignore[no-any-return]


@inline
def cell_of(grid: Grid, x: float, y: float) -> np.uint64:
    column = min(int(x * (grid.columns / grid.width)), grid.columns - 1)
    band = min(int(y * (grid.bands / grid.height)), grid.bands - 1)
    return np.uint64(band * grid.columns + column)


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
        prefetch(grid.start, grid.cells[np.uint64(min(number + 32, things - 1))], 0)
        prefetch(spots, grid.start[grid.cells[np.uint64(min(number + 16, things - 1))] + np.uint64(1)], 0)


@inline
def _next_spot(grid: Grid, number: int) -> np.uint32:
    cursor = grid.cells[number] + np.uint64(1)
    spot: np.uint32 = grid.start[cursor]
    grid.start[cursor] += 1
    return spot


@kernel
def index(state: State, scratch: Scratch, _: int) -> None:
    """Note where everything is as a tick begins."""
    rules, tally, sight = state.rules[0], state.tally[0], state.sight
    _index_plants(rules, state.plants, tally.food, sight.plants, sight.plant_spots)
    _index_creatures(rules, state.life, tally.pop, state.ground.zones, sight)
    stopwatch.lap(scratch.watch, Lap.INDEX.value)


@inline
def _index_plants(rules: Record, plants: Records, count: int, grid: Grid, spots: Records) -> None:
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


@inline
def _middle_of_view(creature: Record) -> tuple[float, float]:
    """Roughly. Those that look at the same place make a better squad than those that stand in it."""
    way = _WAYS[np.uint64(np.int64(creature.heading * np.float32(len(_WAYS) / TAU)) % len(_WAYS))]
    x, y = creature.x + creature.range * way[0], creature.y + creature.range * way[1]
    return (x if x > 0 else 0.0), (y if y > 0 else 0.0)


@inline
def _index_creatures(rules: Record, life: Life, count: int, zones: Array, sight: Sight) -> None:
    """Sort the living into both creature grids, and cut the lookers into squads."""
    bodies, lookers = sight.bodies, sight.lookers
    stride = fastest = max(rules.speed_small, rules.speed_big)
    for number in range(count):
        prefetch(life.creatures, life.roster[min(number + 24, count - 1)], 0)
        if count <= _TOO_MANY:
            prefetch(sight.body_spots, number, 0)
        creature = life.creatures[life.roster[number]]
        bodies.cells[number] = cell_of(bodies, creature.x, creature.y)
        lookers.cells[number] = cell_of(lookers, *_middle_of_view(creature))
        stride = max(stride, creature.speed)
    _count(bodies, count)
    _count(lookers, count)
    for number in range(count):
        fetch_ahead(rules, life.creatures, life.roster, number, count)
        _fetch_spots(bodies, sight.body_spots, number, count)
        _fetch_spots(lookers, sight.looker_slots, number, count)
        slot = life.roster[number]
        creature, spot = life.creatures[slot], sight.body_spots[_next_spot(bodies, number)]
        spot.x, spot.y, spot.size, spot.diet, spot.item = creature.x, creature.y, creature.radius, creature.diet, slot
        sight.looker_slots[_next_spot(lookers, number)] = slot
        if rules.bodies_vary:
            stride = max(stride, fastest * creature.pace * (1 + rules.sprint_boost))
        if rules.senses_interest:
            spot.size, spot.bulk = creature.size, creature.bulk
            spot.softness = softness(rules, creature.armour)
            spot.veil = coat.veil(rules, zones, creature)
            if rules.display_holds:
                spot.veil = display.unveiled(rules, creature, spot.veil)

    squads = 0
    for band in range(lookers.bands):
        end = np.int64(lookers.start[(band + 1) * lookers.columns])
        for first in range(np.int64(lookers.start[band * lookers.columns]), end, LANES):
            sight.squads[squads].first, sight.squads[squads].count = first, min(LANES, end - first)
            squads += 1
    sight.survey[0].pop, sight.survey[0].squads = count, squads
    sight.survey[0].stride = stride + 0.05  # the slack covers rounding
