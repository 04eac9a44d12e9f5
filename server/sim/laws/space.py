"""The world is a torus: whatever leaves by one edge comes back by the other, so no place is special.

Sight and reach cross the edges too. A side is at least twice the longest sight, so nothing is seen twice.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Knob

LAW = BuiltIn(
    "space",
    __doc__,
    Knob("world.width", 1280, 440, 57_600, "units", "Width of the world, whose edges wrap.", fixed=True, scaling=1),
    Knob("world.height", 800, 440, 57_600, "units", "Height of the world, whose edges wrap.", fixed=True, scaling=1),
)


@inline
def offset(rules: Record, origin: Record, target: Record) -> tuple[float, float]:
    """The short way from one thing to another."""
    dx, dy = np.float64(target.x) - origin.x, np.float64(target.y) - origin.y
    dx -= rules.world_width * np.rint(dx / rules.world_width)
    dy -= rules.world_height * np.rint(dy / rules.world_height)
    return dx, dy
