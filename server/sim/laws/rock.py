"""Reefs of rock keep populations apart, in basins that passes join.

Rock stops a move along either axis, so bodies slide along it. Nothing grows on it, and it does not block sight. It
is seen ahead and 45° to each side, up to `senses.rock` off.
"""

from collections.abc import Mapping
from itertools import product

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import Lanes, gather, maximum, spread, where
from ...native.maths import cells_at, wrap_lanes
from ..core.ground import CELL, hills
from .parts import BuiltIn, Knob

_FINE = 16  # steps to a cell, in drawing basins
_THICKNESS = 3 * _FINE  # of a reef between two basins
_STEPS = 3  # places tried along a line of sight
_ASKANCE = float(np.sqrt(0.5))  # the sine and cosine of the angle at which rock is seen to either side

LAW = BuiltIn(
    "rock",
    __doc__,
    Knob("rock.basin", 0, 0, 40_960, "units", "Width of a basin between reefs of rock; 0 is no rock.", fixed=True),
    Knob("rock.pass", 0, 0, 4000, "units", "Width of the pass between two basins.", fixed=True),
    Knob("senses.rock", 0, 0, 220, "units", "How far off rock is seen; at 0 brains lack the sense.", fixed=True),
    optional=True,
    senses=dict.fromkeys(("rock, left", "rock, ahead", "rock, right"), "senses.rock"),
)


def draw(generator: np.random.PCG64, shape: tuple[int, ...], rules: Mapping[str, float]) -> Array:
    """Each basin is the ground nearest to its centre. Reefs follow the borders, and open halfway between centres."""
    sides = np.array(shape)[:, None, None] * _FINE
    counts = np.maximum(np.array(shape) * CELL // int(max(rules["rock.basin"], 8 * CELL)), 1)[:, None, None]
    pitch = sides // counts
    shifts = (generator.random_raw((2, *counts.ravel())) >> 56).astype(np.int64) * pitch // 512 + pitch // 4

    # Bending the map makes straight borders wander.
    bends = np.stack([hills(generator, shape, 12 * CELL) - 128 for _ in "yx"]) * _FINE // 64
    places = np.indices(shape) * _FINE + bends
    homes = places * counts // sides
    around = np.stack([homes + np.array(step)[:, None, None] for step in product((-1, 0, 1), repeat=2)])
    own = around % counts
    offsets = around * sides // counts + np.moveaxis(shifts[:, own[:, 0], own[:, 1]], 0, 1) - places
    order = np.argsort((offsets * offsets).sum(axis=1), axis=0, kind="stable")[:2, None]
    nearest, second = np.take_along_axis(offsets, order, axis=0)

    apart = np.sqrt(((second - nearest) ** 2).sum(axis=0))
    from_border = (second * second - nearest * nearest).sum(axis=0) / (2 * apart)
    from_pass = np.sqrt(((nearest + second) ** 2).sum(axis=0)) / 2
    thickness = _THICKNESS * (hills(generator, shape, 6 * CELL) + 192) / 320
    return (2 * from_border < thickness) & (2 * from_pass > rules["rock.pass"] * _FINE / CELL)  # type: ignore[no-any-return]


@inline
def _rock_at(rules: Record, rock: Array, x: Lanes, y: Lanes) -> Lanes:
    return gather(rock, cells_at(rock.shape, (rules.world_width, rules.world_height), x, y))


@inline
def slide(rules: Record, rock: Array, x: Lanes, y: Lanes, to_x: Lanes, to_y: Lanes) -> tuple[Lanes, Lanes]:
    """Where a move ends. Rock stops its two parts apart, so a body slides along a wall; one in rock can swim out."""
    here = _rock_at(rules, rock, x, y)
    to_x = where(_rock_at(rules, rock, to_x, y) > here, x, to_x)
    return to_x, where(_rock_at(rules, rock, to_x, to_y) > here, y, to_y)


@inline
def lines_of_sight(ahead_x: Lanes, ahead_y: Lanes) -> tuple[tuple[Lanes, Lanes], ...]:
    plus, minus = (ahead_x + ahead_y) * _ASKANCE, (ahead_x - ahead_y) * _ASKANCE
    return (plus, 0.0 - minus), (ahead_x, ahead_y), (minus, plus)


@inline
def nearness(rules: Record, rock: Array, x: Lanes, y: Lanes, along_x: Lanes, along_y: Lanes) -> Lanes:
    """1 for rock within the first step along a line, falling to 0 for none in sight."""
    nearest = spread(0)
    for step in range(_STEPS):
        distance = rules.senses_rock * (step + 1) / _STEPS
        there_x = wrap_lanes(x + along_x * distance, rules.world_width)
        there_y = wrap_lanes(y + along_y * distance, rules.world_height)
        nearest = maximum(nearest, _rock_at(rules, rock, there_x, there_y) * (1 - step / _STEPS))
    return nearest
