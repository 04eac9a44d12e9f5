"""Kernels that find each creature's neighbours, for users' laws. `places` has rows of x and y in order of birth."""

import numpy as np

from ...native.arrays import MAX_LANES, Array
from ...native.jit import inline, kernel
from ...native.lanes import load, magnitude, minimum, store, where
from ...native.maths import cells_at
from ...native.vectors import LANES
from .kernels import Sides

_X, _Y, _RANK, _SUM = range(4)  # rows of `spots`, which has the creatures in order of cell
_SOURCE = 4  # and a row that lists those whose value is not 0
_LANE_NUMBERS = np.arange(MAX_LANES, dtype=np.float32)[None]


@inline
def _sort_into_cells(
    places: Array, count: int, sides: Sides, room: Array, spots: Array, radius: float
) -> tuple[int, int, Array]:
    """Returns the columns, the bands, and where each cell's `spots` begin, which takes a part of `room`."""
    spacing = np.sqrt(sides[0] * sides[1] / (count + 1))
    bands = max(min(int(sides[1] / max(radius, 3 * spacing)), count), 1)
    columns = max(min(int(sides[0] / max(radius, spacing)), count // bands), 1)
    start, cells = room[: columns * bands + 2], spots[_SUM]
    for first in range(0, count, LANES):
        store(spots, _SUM, first, cells_at((bands, columns), sides, load(places, 0, first), load(places, 1, first)))
    for cell in range(len(start)):
        start[cell] = 0
    for rank in range(count):
        start[np.uint32(np.int32(cells[rank]) + 2)] += 1
    total = 0
    for cell in range(len(start)):
        total += start[cell]
        start[cell] = total
    for rank in range(count):
        cursor = np.uint32(np.int32(cells[rank]) + 1)
        spot = start[cursor]
        spots[_X, spot], spots[_Y, spot], spots[_RANK, spot] = places[0, rank], places[1, rank], rank
        start[cursor] = spot + 1
    return columns, bands, start


@inline
def _span(place: float, radius: float, side: float, count: int) -> tuple[int, int]:
    """The first cell within reach along one axis, which may be negative, and the one after the last."""
    first = int(np.floor((place - radius - 0.01) * (count / side)))
    return first, min(int((place + radius + 0.01) * (count / side)) + 1, first + count)


@inline
def _run(start: Array, columns: int, bands: int, band: int, left: int, right: int) -> tuple[np.int64, np.int64]:
    """The spots between two columns that lie within the world, in a band that may not."""
    row = (band + bands * ((band < 0) - (band >= bands))) * columns
    return np.int64(start[np.uint64(row + max(left, 0))]), np.int64(start[np.uint64(row + min(right, columns))])


@kernel
def add_up(places: Array, sides: Sides, room: Array, spots: Array, radius: float, values: Array) -> None:
    """Each of the `values` becomes the sum of those of the others within `radius`, the eldest first."""
    columns, bands, start = _sort_into_cells(places, len(values), sides, room, spots, radius)
    sources = 0
    for rank in range(len(values)):
        spots[_SUM, rank], spots[_SOURCE, np.uint64(sources)] = 0, rank
        sources += values[rank] != 0
    for number in range(sources):
        source = np.uint32(np.int32(spots[_SOURCE, number]))
        x, y = places[0, source], places[1, source]
        top, bottom = _span(y, radius, sides[1], bands)
        left, right = _span(x, radius, sides[0], columns)
        for lap in range(-(left < 0), 1 + (right > columns)):
            for band in range(top, bottom):
                first, end = _run(start, columns, bands, band, left - lap * columns, right - lap * columns)
                for spot in range(first, max(end, first + 1), LANES):
                    dx, dy = magnitude(load(spots, _X, spot) - x), magnitude(load(spots, _Y, spot) - y)
                    dx, dy = minimum(dx, sides[0] - dx), minimum(dy, sides[1] - dy)
                    near = (radius * radius >= dx * dx + dy * dy) & (load(spots, _RANK, spot) != np.float32(source))
                    near = near & (load(_LANE_NUMBERS, 0, 0) < end - spot)
                    store(spots, _SUM, spot, load(spots, _SUM, spot) + where(near, values[source], 0.0))
    for spot in range(len(values)):
        values[np.uint32(np.int32(spots[_RANK, spot]))] = spots[_SUM, spot]


@kernel
def find_nearest(
    places: Array, sides: Sides, room: Array, spots: Array, radius: float, among: Array, best: Array
) -> None:
    """The rows of `best` become the rank, squared distance, x and y of the closest of those `among`."""
    columns, bands, start = _sort_into_cells(places, len(among), sides, room, spots, radius)
    for source in range(len(among)):
        if not among[source]:
            continue
        x, y = np.float64(places[0, source]), np.float64(places[1, source])
        top, bottom = _span(y, radius, sides[1], bands)
        left, right = _span(x, radius, sides[0], columns)
        for lap in range(-(left < 0), 1 + (right > columns)):
            for band in range(top, bottom):
                first, end = _run(start, columns, bands, band, left - lap * columns, right - lap * columns)
                for spot in range(first, end):
                    dx, dy, other = x - spots[_X, spot], y - spots[_Y, spot], int(spots[_RANK, spot])
                    dx -= sides[0] * np.rint(dx / sides[0])
                    dy -= sides[1] * np.rint(dy / sides[1])
                    gap = dx * dx + dy * dy
                    if gap <= radius * radius and gap < best[1, other] and other != source:
                        best[0, other], best[1, other], best[2, other], best[3, other] = source, gap, dx, dy
