"""The nearest thing in each sector of sight, for a whole squad at once.

Each plant or creature near the squad is held against every member in one pass of vector arithmetic.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from ...native.arrays import Array
from ...native.jit import inline
from ...native.lanes import Lanes, Mask, greatest, least, load, magnitude, maximum, minimum, spread, where
from ...native.maths import cosine, sine
from ..state import Grid
from .fetching import PrefetchCursor, fetch_some
from .grid import band_of, column_of, lap_of, run_of
from .scratch import FOV, HEADING, RANGE, SLOT, X, Y

Six: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]  # a value a sector

FAR = 1e12  # a squared distance beyond any world


class Eyes(NamedTuple):
    slot: Lanes
    x: Lanes
    y: Lanes
    ahead_x: Lanes
    ahead_y: Lanes
    # Tangents of the angles off the heading at which the inner, middle and outer sectors end.
    inner: Lanes
    middle: Lanes
    outer: Lanes
    # A box round the cone of sight and whatever is within reach.
    left: Lanes
    right: Lanes
    top: Lanes
    bottom: Lanes


@inline
def open_eyes(rows: Array, reach: Lanes) -> Eyes:
    x, y, heading, sight = load(rows, X, 0), load(rows, Y, 0), load(rows, HEADING, 0), load(rows, RANGE, 0)
    ahead_x, ahead_y = cosine(heading), sine(heading)
    sector = load(rows, FOV, 0) * (1 / 6)
    half = sector * 3.0
    cos_half, sin_half = cosine(half), sine(half)
    inner = sine(sector) / cosine(sector)
    middle = (inner + inner) / (1.0 - inner * inner)
    return Eyes(
        *(load(rows, SLOT, 0), x, y, ahead_x, ahead_y, inner, middle, sin_half / cos_half),
        x - _extent(0.0 - ahead_x, ahead_y, cos_half, sin_half, sight, reach),
        x + _extent(ahead_x, ahead_y, cos_half, sin_half, sight, reach),
        y - _extent(0.0 - ahead_y, ahead_x, cos_half, sin_half, sight, reach),
        y + _extent(ahead_y, ahead_x, cos_half, sin_half, sight, reach),
    )


@inline
def _extent(along: Lanes, across: Lanes, cos_half: Lanes, sin_half: Lanes, sight: Lanes, reach: Lanes) -> Lanes:
    """How far a cone sticks out in one direction, given its heading's parts along and across that direction."""
    edge = along * cos_half + magnitude(across) * sin_half
    return maximum(sight * where(along > cos_half, 1.0, edge), reach) + 0.5


@inline
def _columns_seen(eyes: Eyes, grid: Grid, band: int) -> tuple[int, int]:
    """The first and last column that any member can see in a band; the last is lower if none can."""
    tall = grid.height / grid.bands
    crossing = (eyes.bottom >= band * tall) & (eyes.top < (band + 1) * tall)
    left, right = least(where(crossing, eyes.left, 2 * grid.width)), greatest(where(crossing, eyes.right, -grid.width))
    return column_of(grid, left), column_of(grid, right)


@inline
def _sectors(eyes: Eyes, dx: Lanes, dy: Lanes) -> tuple[Mask, Mask, Mask, Mask, Mask, Mask]:
    """Which sector an offset lies in, if any. A creature's own place lies in none."""
    forward = dx * eyes.ahead_x + dy * eyes.ahead_y
    sideways = dy * eyes.ahead_x - dx * eyes.ahead_y
    aside = magnitude(sideways)
    inner, middle, outer = aside < forward * eyes.inner, aside < forward * eyes.middle, aside < forward * eyes.outer
    middle, outer = middle ^ inner, outer ^ middle
    port, starboard = sideways < 0.0, sideways >= 0.0
    return outer & port, middle & port, inner & port, inner & starboard, middle & starboard, outer & starboard


@inline
def _closer(inside: Six, gap: Lanes, best: Six) -> Six:
    return (
        *(inside[0] & (gap < best[0]), inside[1] & (gap < best[1]), inside[2] & (gap < best[2])),
        *(inside[3] & (gap < best[3]), inside[4] & (gap < best[4]), inside[5] & (gap < best[5])),
    )


@inline
def _replace(chosen: Six, new: Lanes, old: Six) -> Six:
    return (
        *(where(chosen[0], new, old[0]), where(chosen[1], new, old[1]), where(chosen[2], new, old[2])),
        *(where(chosen[3], new, old[3]), where(chosen[4], new, old[4]), where(chosen[5], new, old[5])),
    )


@inline
def look(eyes: Eyes, grid: Grid, among_them: bool, cursor: PrefetchCursor) -> tuple[Six, Six, Lanes, PrefetchCursor]:
    """For each sector the nearest thing's squared distance and its spot; and that distance in any direction.

    An exact tie goes to the first in grid order, which no choice of squads changes.
    """
    far, none = spread(FAR), spread(0)
    best, who, nearest = (far, far, far, far, far, far), (none, none, none, none, none, none), far
    for band in range(band_of(grid, least(eyes.top)), band_of(grid, greatest(eyes.bottom)) + 1):
        left, right = _columns_seen(eyes, grid, band)
        y = eyes.y - lap_of(band, grid.bands) * grid.height
        for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
            x = eyes.x - lap * grid.width
            first, end = run_of(grid, band, lap, left, right)
            for number in range(np.uint64(first), np.uint64(end)):
                cursor = fetch_some(cursor)
                spot = grid.spots[number]
                dx, dy = spot.x - x, spot.y - y
                gap = dx * dx + dy * dy
                closer = _closer(_sectors(eyes, dx, dy), gap, best)
                best, who = _replace(closer, gap, best), _replace(closer, spread(np.int32(number)), who)
                if among_them:
                    gap = where(eyes.slot != np.int32(spot.item), gap, far)
                nearest = minimum(gap, nearest)
    return best, who, nearest, cursor
