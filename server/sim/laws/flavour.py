"""Plants evolve too. A common taste breeds its own famine, so tastes split and keep moving.

A plant's mismatch is the angle between its flavour and the grazer's taste, over `grazing.tolerance`. A plant that
lasts `food.seedAge` passes its flavour, mutated, to a patch of ground nearby. New plants take their patch's flavour.
"""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.maths import wrap
from ..core.ground import SEED_BED, cell_at
from ..core.rng import Purpose, key_for, normal
from .parts import BuiltIn, Gene, Knob

LAW = BuiltIn(
    "flavour",
    __doc__,
    Gene(
        "taste",
        "The flavour of plant that it digests best.",
        "degrees",
        0,
        360,
        neutral=0,
        wraps=True,
        step="mutation.tasteStd",
        line=1,
    ),
    Knob("grazing.tolerance", 0, 0, 720, "degrees", "Mismatch of flavour at which it is no food; at 0 any will do."),
    Knob("food.seedAge", 0, 0, 30_000, "ticks", "Age at which a plant passes on its flavour; 0 is never.", whole=True),
    Knob("food.flavourStd", 0, 0, 180, "degrees", "Deviation of the flavour that a plant passes on."),
    Knob("mutation.tasteStd", 0, 0, 360, "degrees", "Deviation of taste."),
    optional=True,
    varies=("plants",),
)


@inline
def mismatch(rules: Record, grazer: Record, flavour: float) -> float:
    apart = abs(np.float64(grazer.taste) - flavour)
    return min(apart, 360 - apart) * rules.per_tolerance  # type: ignore[no-any-return]


@phase
def pass_on(rules: Record, tally: Record, flavours: Array, plant: Record, number: int) -> None:
    key = key_for(tally, number, Purpose.SEEDING.value)
    x = wrap(plant.x + SEED_BED * normal(key, 0), rules.world_width)
    y = wrap(plant.y + SEED_BED * normal(key, 1), rules.world_height)
    flavours[cell_at(rules, flavours, x, y)] = wrap(plant.flavour + rules.food_flavour_std * normal(key, 2), 360.0)
