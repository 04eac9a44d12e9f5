"""What seems nearest in each sector of sight, for a whole squad at once.

Each thing near the squad is held against every member in vector arithmetic. A cheap test sifts out the half that none
can see. Each of the rest is seen by about two members, and only those pairs go on to be compared. These are three
short loops, in which no store's address waits for arithmetic, because a processor overlaps those best.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ...native.arrays import MAX_LANES, Record, Records
from ...native.jit import inline
from ...native.lanes import (
    Lanes,
    Mask,
    bits_of,
    fused,
    greatest,
    least,
    load,
    magnitude,
    maximum,
    minimum,
    pick,
    spread,
    store,
    where,
)
from ...native.maths import cosine, sine
from ...native.vectors import LANES
from ..brain.layout import SECTORS
from .constants import FAR
from .fetching import PrefetchCursor, fetch_some
from .grid import band_of, cells_of, column_of, lap_of
from .scratch import FOV, HEADING, RANGE, WAITING, Scratch, X, Y
from .state import Grid

# From the viewers, a spot and its squared distance: the squared distance that it seems at, that which it has as
# something to feed on, and who feels it from any side.
Appearance: TypeAlias = Callable[[Any, Record, Lanes], tuple[Lanes, Lanes, Any]]

Count: TypeAlias = np.uint64  # with no sign, an index needs no check for counting from the end

_SLACK = 0.5  # units, so that rounding never leaves out what a member can see
_NONE, _ONE, _WIDE, _TWICE = map(Count, (0, 1, LANES, 2 * LANES))
_A_WORD = 64 // LANES  # things whose viewers fit in one word
# Each lane's place in `Scratch.seeming`, halfway between the two innermost sectors.
_MIDDLES = (np.arange(MAX_LANES, dtype=np.float32) + LANES * (SECTORS - 1) / 2)[None]


class Eyes(NamedTuple):
    x: Lanes
    y: Lanes
    ahead_x: Lanes
    ahead_y: Lanes
    # Tangents of the angles off the heading at which the inner, middle and outer sectors end.
    inner: Lanes
    middle: Lanes
    outer: Lanes
    # Squared distances beyond which nothing matters: in the field of view, and on any side.
    far: Lanes
    near: Lanes
    runs: Records  # of cells, which cover what any of them can see or reach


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
    runs, tall = 0, grid.height / grid.bands
    for band in range(band_of(grid, least(top)), band_of(grid, greatest(bottom)) + 1):
        crossing = (bottom >= band * tall) & (top < (band + 1) * tall)
        first = column_of(grid, least(where(crossing, left, 2 * grid.width)))
        last = column_of(grid, greatest(where(crossing, right, -grid.width)))
        for lap in range(lap_of(first, grid.columns), lap_of(last, grid.columns) + 1):
            run = scratch.runs[Count(runs)]
            run.first, run.end = cells_of(grid, band, lap, first, last)
            run.shift_x, run.shift_y = lap * grid.width, lap_of(band, grid.bands) * grid.height
            runs += 1
    far, near = maximum(sight, reach) + _SLACK, reach + _SLACK
    return Eyes(x, y, ahead_x, ahead_y, inner, middle, sin_half / cos_half, far * far, near * near, scratch.runs[:runs])


@inline
def _extent(along: Lanes, across: Lanes, cos_half: Lanes, sin_half: Lanes, sight: Lanes, reach: Lanes) -> Lanes:
    """How far a cone sticks out in one direction, given its heading's parts along and across that direction."""
    edge = along * cos_half + magnitude(across) * sin_half
    return maximum(sight * where(along > cos_half, 1.0, edge), reach) + _SLACK


@inline
def _sift(eyes: Eyes, grid: Grid, spots: Records, scratch: Scratch, done: Count, first: Count) -> tuple[Count, ...]:
    """Take up to `WAITING` things, from the spot `first` of the run after those that are done.

    Returns a bit for each that some member may see, and where to go on.
    """
    # Inwards, across the two edges of the field of view.
    along_x, along_y = eyes.ahead_x * eyes.outer, eyes.ahead_y * eyes.outer
    port_x, port_y = along_x - eyes.ahead_y, along_y + eyes.ahead_x
    starboard_x, starboard_y = along_x + eyes.ahead_y, along_y - eyes.ahead_x
    offsets, things = scratch.offsets, scratch.things
    kept = taken = _NONE
    while done < Count(len(eyes.runs)):
        run = eyes.runs[done]
        x, y = eyes.x - run.shift_x, eyes.y - run.shift_y
        first, end = max(first, Count(grid.start[run.first])), Count(grid.start[run.end])
        stop = min(end, first + Count(WAITING) - taken)
        for number in range(first, stop):
            dx, dy = spots[number].x - x, spots[number].y - y
            things[taken] = number
            store(offsets, 0, taken * _TWICE, dx)
            store(offsets, 0, taken * _TWICE + _WIDE, dy)
            inside = minimum(fused(dx, port_x, dy * port_y), fused(dx, starboard_x, dy * starboard_y)) > -_SLACK
            kept |= Count(bits_of(fused(dx, dx, dy * dy) < where(inside, eyes.far, eyes.near)) != 0) << taken
            taken += _ONE
        if stop < end:
            return kept, done, stop
        done, first = done + _ONE, _NONE
    return kept, done, first


@inline
def _place(eyes: Eyes, dx: Lanes, dy: Lanes, felt: Mask | None) -> tuple[Lanes, Mask]:
    """Where in `Scratch.seeming` an offset counts, and for whom. What is felt but not seen is outermost."""
    forward = dx * eyes.ahead_x + dy * eyes.ahead_y
    sideways = dy * eyes.ahead_x - dx * eyes.ahead_y
    aside = magnitude(sideways)
    out = where(aside < forward * eyes.inner, 0.5, where(aside < forward * eyes.middle, 1.5, 2.5))
    seen = aside < forward * eyes.outer
    if felt is not None:
        seen = seen | felt
    return fused(out, where(sideways < 0.0, -LANES, LANES), load(_MIDDLES, 0, 0)), seen


@inline
def _compare(scratch: Scratch, things: Count, notes_who: bool) -> None:
    """An exact tie goes to the first in grid order, which no choice of squads changes."""
    seeming, who, gaps, places = scratch.seeming.flat, scratch.who.flat, scratch.gaps.flat, scratch.places.flat
    for number in range(_A_WORD):
        scratch.viewers[things + Count(number)] = 0
    for first in range(0, np.int64(things) * LANES, 64):
        word = scratch.viewer_words[Count(first) >> Count(6)]
        while word:
            pair = Count(first) + trailing_zeros(word)
            word &= word - _ONE
            gap, place = gaps[pair], Count(places[pair])
            if notes_who:
                who[place] = pick(gap < seeming[place], scratch.things[pair // _WIDE], who[place])
            seeming[place] = gap if gap < seeming[place] else seeming[place]


def looking(appearance: Appearance, notes_who: bool) -> Callable[..., tuple[Lanes, PrefetchCursor]]:
    """A kernel that looks over a grid, to which things appear in this way. It fetches brains as it goes."""

    @inline
    def look(eyes: Eyes, me: Any, grid: Grid, spots: Records, scratch: Scratch, cursor: PrefetchCursor) -> Any:
        """Fills `scratch.seeming`, and maybe `scratch.who`. Returns the least squared distance to feed at."""
        _forget(scratch)
        offsets, things, gaps, places = scratch.offsets, scratch.things, scratch.gaps, scratch.places
        nearest, done, first = spread(FAR), _NONE, _NONE
        while done < Count(len(eyes.runs)):
            kept, done, first = _sift(eyes, grid, spots, scratch, done, first)
            count = _NONE
            while kept:
                cursor = fetch_some(cursor)
                number = trailing_zeros(kept)
                kept &= kept - _ONE
                dx, dy = load(offsets, 0, number * _TWICE), load(offsets, 0, number * _TWICE + _WIDE)
                seeming, gap, felt = appearance(me, spots[things[number]], dx * dx + dy * dy)
                place, seen = _place(eyes, dx, dy, felt)
                store(gaps, 0, count * _WIDE, seeming)
                store(places, 0, count * _WIDE, place)
                things[count], scratch.viewers[count] = things[number], bits_of(seen & (seeming < eyes.far))
                nearest = minimum(gap, nearest)
                count += _ONE
            _compare(scratch, count, notes_who)
        return nearest, cursor

    return look


@inline
def _forget(scratch: Scratch) -> None:
    for sector in range(SECTORS):
        store(scratch.seeming, 0, sector * LANES, spread(FAR))
        store(scratch.who, 0, sector * LANES, spread(0))
