"""The cells of a grid, and the runs of them that cover a box on the torus."""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from .state import Grid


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
