"""Reading the ground: what lies at a place, sliding along rock, and seeing it."""

from typing import Any, TypeAlias

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import Lanes, floor, gather, maximum, minimum, spread, where
from ...native.maths import wrap_lanes

Coordinate: TypeAlias = float | np.float32

_STEPS = 3  # places tried along a line of sight


@inline
def cell_at(rules: Record, ground_map: Array, x: Coordinate, y: Coordinate) -> Any:
    """A band and a column. In float32, so that it agrees with `rock_at` about a place on the edge of a cell."""
    bands, columns = ground_map.shape
    band = min(int(np.float32(y) * np.float32(bands / rules.world_height)), bands - 1)
    column = min(int(np.float32(x) * np.float32(columns / rules.world_width)), columns - 1)
    return np.uint64(band), np.uint64(column)


@inline
def rock_at(rules: Record, rock: Array, x: Lanes, y: Lanes) -> Lanes:
    bands, columns = rock.shape
    band = minimum(floor(y * (bands / rules.world_height)), bands - 1)
    column = minimum(floor(x * (columns / rules.world_width)), columns - 1)
    return gather(rock, band * columns + column)


@inline
def slide(rules: Record, rock: Array, x: Lanes, y: Lanes, to_x: Lanes, to_y: Lanes) -> tuple[Lanes, Lanes]:
    """Where a move ends. Rock stops its two parts apart, so a body slides along a wall; one in rock can swim out."""
    here = rock_at(rules, rock, x, y)
    to_x = where(rock_at(rules, rock, to_x, y) > here, x, to_x)
    return to_x, where(rock_at(rules, rock, to_x, to_y) > here, y, to_y)


@inline
def rock_nearness(rules: Record, rock: Array, x: Lanes, y: Lanes, along_x: Lanes, along_y: Lanes) -> Lanes:
    """1 for rock within the first step along a line, falling to 0 for none in sight."""
    nearness = spread(0)
    for step in range(_STEPS):
        distance = rules.senses_rock * (step + 1) / _STEPS
        there_x = wrap_lanes(x + along_x * distance, rules.world_width)
        there_y = wrap_lanes(y + along_y * distance, rules.world_height)
        nearness = maximum(nearness, rock_at(rules, rock, there_x, there_y) * (1 - step / _STEPS))
    return nearness
