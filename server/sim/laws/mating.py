"""A child has two parents, so what works spreads through a species, and a species is a group that interbreeds.

A creature that is ready to breed takes a grown mate within `mate.range`, whose body is within `mate.likeness` of its
own. One unit of that is 0.25 of size, 0.3 of diet, or for a plant eater 50° of taste. With none near it breeds alone.
All are hermaphrodites, and the mother pays. Each gene, and each neuron with all its wires, is one parent's or the
other's, so a working circuit is passed on whole. A dense brain is the mother's.

Under this law, flesh of its own kind and carrion count as a grazer's in a creature's trophic level. So the third level
is made only of those that hunt other hunters.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Knob

GRAZERS_LEVEL = 2.0

LAW = BuiltIn(
    "mating",
    __doc__,
    Knob("mate.range", 0, 0, 220, "units", "How far off a mate is sought; at 0 every birth is a clone."),
    Knob("mate.likeness", 0, 0, 50, "niches", "How unlike in body a mate may be."),
    optional=True,
)


@inline
def are_alike(rules: Record, one: Record, other: Record) -> bool:
    apart = abs(np.float64(one.taste) - other.taste)
    taste = min(apart, 360 - apart) / 50 * (one.diet < 0.5)
    size, diet = (np.float64(one.size) - other.size) / 0.25, (np.float64(one.diet) - other.diet) / 0.3
    return size * size + diet * diet + taste * taste <= rules.mate_likeness * rules.mate_likeness  # type: ignore[no-any-return]


@inline
def will_do(rules: Record, mother: Record, other: Record) -> bool:
    return other.age >= rules.maturity and are_alike(rules, mother, other)


@inline
def level_as_food(rules: Record, level: float, is_kin_or_carrion: bool) -> float:
    return min(level, GRAZERS_LEVEL) if rules.mate_range and is_kin_or_carrion else level
