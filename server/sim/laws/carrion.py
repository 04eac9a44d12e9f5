"""The starved and the aged lie where they died, which carries hunters through lean spells.

Carrion holds the energy that the dead had, and rots after `carrion.rot`. Anyone but a grazer takes as much as it has
room for, and leaves the rest.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from ..core.constants import GRAZER_BELOW
from .body import capacity_of
from .parts import BuiltIn, Knob

LEAST = 1  # energy

LAW = BuiltIn(
    "carrion",
    __doc__,
    Knob("carrion.rot", 0, 0, 30_000, "ticks", "How long the starved and the aged lie as carrion.", whole=True),
    optional=True,
    varies=("plants",),
)


@inline
def meat_of(dead: Record) -> np.float32:
    return np.float32(dead.energy + dead.body)


@inline
def can_take(eater: Record) -> bool:
    return eater.diet >= GRAZER_BELOW  # type: ignore[no-any-return]


@inline
def left_by(rules: Record, eater: Record, meat: float) -> np.float32:
    return np.float32(max(meat - max(capacity_of(rules, eater) - eater.energy, 0.0), 0.0))


@inline
def rots(rules: Record, age: int) -> bool:
    return age >= rules.carrion_rot  # type: ignore[no-any-return]
