"""Summer travels down the world once a year, so there is something to follow while total growth stays level.

Growth at a place rises and falls by `season.strength`, as a sine.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import lane, spread
from ...native.maths import TAU, sine
from .parts import BuiltIn, Knob, share

LAW = BuiltIn(
    "seasons",
    __doc__,
    share("season.strength", 0, "How far growth rises in summer and falls in winter."),
    Knob("season.year", 6000, 10, 1_000_000, "ticks", "Time that summer takes to travel down the world.", whole=True),
    optional=True,
)


@inline
def summer_growth(rules: Record) -> float:
    """Over the mean. Seeds fall at this rate everywhere, and fewer take where it is colder."""
    return 1 + rules.season_strength  # type: ignore[no-any-return]


@inline
def warmth(rules: Record, tick: int, y: np.float32) -> float:
    """1 at the height of summer."""
    turns = y / rules.world_height - tick % rules.season_year / rules.season_year
    return (1 + rules.season_strength * lane(sine(spread(TAU * turns)), 0)) / summer_growth(rules)  # type: ignore[no-any-return]
