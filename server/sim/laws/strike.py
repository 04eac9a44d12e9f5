"""A hunter must aim and time its bite. With a wide mouth or a cheap strike, hunters live by bumping into things.

A bite reaches only within `hunting.mouth` of straight ahead, and open jaws add `hunting.gape` times a body's upkeep.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import lane, spread
from ...native.maths import DEGREE, cosine, sine
from .parts import BuiltIn, Knob
from .space import offset

LAW = BuiltIn(
    "strike",
    __doc__,
    Knob("hunting.mouth", 180, 0, 180, "degrees", "How far off straight ahead a bite reaches."),
    Knob("hunting.gape", 0, 0, 20, "ratio", "Further upkeep while the jaws are open.", personal=True),
    optional=True,
)


@inline
def faces(rules: Record, biter: Record, other: Record) -> bool:
    if rules.hunting_mouth >= 180:
        return True
    dx, dy = offset(rules, biter, other)
    forward = dx * lane(cosine(spread(biter.heading)), 0) + dy * lane(sine(spread(biter.heading)), 0)
    return forward >= lane(cosine(spread(rules.hunting_mouth * DEGREE)), 0) * np.sqrt(dx * dx + dy * dy)  # type: ignore[no-any-return]


@inline
def upkeep(rules: Record, creature: Record) -> float:
    """Over that with its jaws shut."""
    return 1 + rules.hunting_gape * creature.biting  # type: ignore[no-any-return]
