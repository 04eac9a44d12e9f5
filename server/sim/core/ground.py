"""The sea bed: its zones, its rock, and the flavour that plants take from it.

Maps are drawn in whole numbers, so that a seed gives the same one on any machine.
"""

from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...native.arrays import Array, Bundle, Record, Records, zeros
from ...native.jit import inline
from .constants import ZONES

Coordinate: TypeAlias = float | np.float32

CELL = 32  # units; wider than the longest stride, so that nobody can jump a wall
SEED_BED = 64  # units across a patch of one flavour


@Bundle.register
class Ground(NamedTuple):
    """Maps that span the world, a row for each band."""

    zones: Array
    rock: Array  # 1 or 0, as float32 so that a squad can gather from it
    flavours: Array  # degrees
    rocky: Array  # one number: whether there is any rock
    fertility: Array  # the share of seeds that take, for a tick in which a user's law varies growth by place


# The maps that a save holds: each with its type there, and its largest value. A map of zeros is left out.
MAPS = {"zones": ("u1", ZONES - 1), "rock": ("u1", 1), "flavours": ("f4", 360)}


def bare_ground(rules: Mapping[str, float]) -> Ground:
    def cells(size: int, dtype: str) -> Array:
        return zeros((round(rules["world.height"] / size), round(rules["world.width"] / size)), dtype)

    return Ground(cells(CELL, "u1"), cells(CELL, "f4"), cells(SEED_BED, "f4"), zeros(1, "i8"), cells(CELL, "f4"))


def maps_of(ground: Ground) -> dict[str, Array]:
    """Copies of the maps that are not bare."""
    return {
        name: getattr(ground, name).astype(dtype) for name, (dtype, _) in MAPS.items() if getattr(ground, name).any()
    }


def lay(ground: Ground, maps: dict[str, Array]) -> None:
    for name, values in maps.items():
        getattr(ground, name)[:] = values
    ground.rocky[0] = ground.rock.any()


@inline
def cell_at(rules: Record, ground_map: Array, x: Coordinate, y: Coordinate) -> Any:
    """A band and a column. In float32, so that it agrees with a squad's lanes about a place on the edge of a cell."""
    bands, columns = ground_map.shape
    band = min(int(np.float32(y) * np.float32(bands / rules.world_height)), bands - 1)
    column = min(int(np.float32(x) * np.float32(columns / rules.world_width)), columns - 1)
    return np.uint64(band), np.uint64(column)


def under(ground_map: Array, rules: Record, things: Records) -> Array:
    """What a map holds at each thing's place."""
    bands, columns = ground_map.shape
    band = (things["y"] * np.float32(bands / rules["world_height"])).astype(int)
    column = (things["x"] * np.float32(columns / rules["world_width"])).astype(int)
    return ground_map[np.minimum(band, bands - 1), np.minimum(column, columns - 1)]  # type: ignore[no-any-return]


def under_stroke(shape: tuple[int, ...], sides: Array, points: Array, radius: float) -> Array:
    """The cells whose centres a round brush covers, on its way through rows of x and y."""
    covered, cell = np.zeros(shape, bool), sides / shape[::-1]
    radius = max(radius, 0.75 * cell.max())  # a thinner line would leak
    for start, end in zip(points, points[1:] if len(points) > 1 else points, strict=False):
        way = np.clip(end - start, -sides, sides)
        first = np.floor((start + np.minimum(way, 0) - min(radius, sides.max())) / cell).astype(int)
        counts = np.ceil((abs(way) + 2 * min(radius, sides.max())) / cell).astype(int) + 1
        columns, bands = first[0] + np.arange(counts[0]), first[1] + np.arange(counts[1])[:, None]
        dx, dy = (columns + 0.5) * cell[0] - start[0], (bands + 0.5) * cell[1] - start[1]
        along = np.clip((dx * way[0] + dy * way[1]) / max(way[0] * way[0] + way[1] * way[1], 1e-9), 0, 1)
        dx, dy = dx - along * way[0], dy - along * way[1]
        band, column = np.nonzero(dx * dx + dy * dy <= radius * radius)
        covered[bands[band, 0] % shape[0], columns[column] % shape[1]] = True
    return covered


def hills(generator: np.random.PCG64, shape: tuple[int, ...], width: float) -> Array:
    """Smooth hills about `width` across, which wrap round the world. Each height from 0 to 255 covers the same area."""
    heights = (generator.random_raw(shape) >> 56).astype(np.int64) << 20
    for axis, side in enumerate(shape):
        reach = min(max(round(width / CELL / 4), 1), side // 4)
        for _ in range(3):  # three running means come close to a Gaussian blur
            window = (np.roll(heights, shift, axis) for shift in range(-reach, reach + 1))
            heights = reduce(np.add, window) // (2 * reach + 1)
    ranks = np.argsort(np.argsort(heights, axis=None, kind="stable"), kind="stable")
    return (ranks * 256 // ranks.size).reshape(shape)
