"""What seems nearest in each sector of sight, for a whole squad at once.

Each plant or creature near the squad is held against every member in one pass of vector arithmetic.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline
from ...native.lanes import Lanes, Mask, greatest, least, load, magnitude, maximum, minimum, spread, where
from ...native.maths import cosine, sine
from .constants import FAR
from .fetching import PrefetchCursor, fetch_some
from .grid import band_of, column_of, lap_of, run_of
from .scratch import FOV, HEADING, RANGE, Scratch, X, Y
from .state import Grid

Six: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]  # a value a sector
# From the viewers, a spot and its squared distance: the squared distance that it seems at, that which it has as
# something to feed on, and who feels it from any side.
Appearance: TypeAlias = Callable[[Any, Record, Lanes], tuple[Lanes, Lanes, Any]]


class Eyes(NamedTuple):
    x: Lanes
    y: Lanes
    ahead_x: Lanes
    ahead_y: Lanes
    # Tangents of the angles off the heading at which the inner, middle and outer sectors end.
    inner: Lanes
    middle: Lanes
    outer: Lanes
    # The part of a grid that covers what any of them can see or reach.
    first_band: int
    columns: Array  # a row for each band: the first and the last; the last is lower if there are none


@inline
def open_eyes(scratch: Scratch, grid: Grid, reach: Lanes) -> Eyes:
    """The grids of plants and of bodies have the same cells, so either will do."""
    rows = scratch.rows
    x, y, heading, sight = load(rows, X, 0), load(rows, Y, 0), load(rows, HEADING, 0), load(rows, RANGE, 0)
    ahead_x, ahead_y = cosine(heading), sine(heading)
    sector = load(rows, FOV, 0) * (1 / 6)
    half = sector * 3.0
    cos_half, sin_half = cosine(half), sine(half)
    inner = sine(sector) / cosine(sector)
    middle = (inner + inner) / (1.0 - inner * inner)

    left = x - _extent(-ahead_x, ahead_y, cos_half, sin_half, sight, reach)
    right = x + _extent(ahead_x, ahead_y, cos_half, sin_half, sight, reach)
    top = y - _extent(-ahead_y, ahead_x, cos_half, sin_half, sight, reach)
    bottom = y + _extent(ahead_y, ahead_x, cos_half, sin_half, sight, reach)
    first_band = band_of(grid, least(top))
    columns = scratch.columns[: band_of(grid, greatest(bottom)) + 1 - first_band]
    tall = grid.height / grid.bands
    for row in range(len(columns)):
        crossing = (bottom >= (first_band + row) * tall) & (top < (first_band + row + 1) * tall)
        columns[row, 0] = column_of(grid, least(where(crossing, left, 2 * grid.width)))
        columns[row, 1] = column_of(grid, greatest(where(crossing, right, -grid.width)))
    return Eyes(x, y, ahead_x, ahead_y, inner, middle, sin_half / cos_half, first_band, columns)


@inline
def _extent(along: Lanes, across: Lanes, cos_half: Lanes, sin_half: Lanes, sight: Lanes, reach: Lanes) -> Lanes:
    """How far a cone sticks out in one direction, given its heading's parts along and across that direction."""
    edge = along * cos_half + magnitude(across) * sin_half
    return maximum(sight * where(along > cos_half, 1.0, edge), reach) + 0.5


@inline
def _sectors(eyes: Eyes, dx: Lanes, dy: Lanes, gap: Lanes, felt: Mask | None) -> tuple[Six, Six]:
    """For each sector, whether an offset lies at its angle; and `gap` if it is also on its side, or else `FAR`.

    What is felt but not seen counts in the outermost.
    """
    forward = dx * eyes.ahead_x + dy * eyes.ahead_y
    sideways = dy * eyes.ahead_x - dx * eyes.ahead_y
    aside = magnitude(sideways)
    inner, middle, outer = aside < forward * eyes.inner, aside < forward * eyes.middle, aside < forward * eyes.outer
    if felt is not None:
        outer = outer | felt
    middle, outer = middle ^ inner, outer ^ middle
    port, starboard = where(sideways < 0.0, gap, FAR), where(sideways < 0.0, FAR, gap)
    return (outer, middle, inner, inner, middle, outer), (port, port, port, starboard, starboard, starboard)


@inline
def _closer(inside: Six, gaps: Six, best: Six) -> Six:
    return (
        *(inside[0] & (gaps[0] < best[0]), inside[1] & (gaps[1] < best[1]), inside[2] & (gaps[2] < best[2])),
        *(inside[3] & (gaps[3] < best[3]), inside[4] & (gaps[4] < best[4]), inside[5] & (gaps[5] < best[5])),
    )


@inline
def _least(a: Six, b: Six) -> Six:
    return (
        *(minimum(a[0], b[0]), minimum(a[1], b[1]), minimum(a[2], b[2])),
        *(minimum(a[3], b[3]), minimum(a[4], b[4]), minimum(a[5], b[5])),
    )


@inline
def _replace(chosen: Six, new: Six, old: Six) -> Six:
    return (
        *(where(chosen[0], new[0], old[0]), where(chosen[1], new[1], old[1]), where(chosen[2], new[2], old[2])),
        *(where(chosen[3], new[3], old[3]), where(chosen[4], new[4], old[4]), where(chosen[5], new[5], old[5])),
    )


def looking(appearance: Appearance) -> Callable[..., tuple[Six, Six, Lanes, PrefetchCursor]]:
    """A kernel that looks over a grid, to which things appear in this way. It fetches brains as it goes."""

    @inline
    def look(eyes: Eyes, me: Any, grid: Grid, spots: Records, cursor: PrefetchCursor) -> Any:
        """For each sector, the least squared distance that a thing seems at, and its spot; and the least to feed on.

        An exact tie goes to the first in grid order, which no choice of squads changes.
        """
        far, none = spread(FAR), spread(0)
        best, who, nearest = (far, far, far, far, far, far), (none, none, none, none, none, none), far
        for row in range(len(eyes.columns)):
            band = eyes.first_band + row
            left, right = eyes.columns[row, 0], eyes.columns[row, 1]
            y = eyes.y - lap_of(band, grid.bands) * grid.height
            for lap in range(lap_of(left, grid.columns), lap_of(right, grid.columns) + 1):
                x = eyes.x - lap * grid.width
                first, end = run_of(grid, band, lap, left, right)
                this = spread(np.int32(first))
                for number in range(np.uint64(first), np.uint64(end)):
                    cursor = fetch_some(cursor)
                    spot = spots[number]
                    dx, dy = spot.x - x, spot.y - y
                    seeming, gap, felt = appearance(me, spot, dx * dx + dy * dy)
                    inside, gaps = _sectors(eyes, dx, dy, seeming, felt)
                    who = _replace(_closer(inside, gaps, best), (this, this, this, this, this, this), who)
                    best = _replace(inside, _least(gaps, best), best)
                    this += 1.0
                    nearest = minimum(gap, nearest)
        return best, who, nearest, cursor

    return look
