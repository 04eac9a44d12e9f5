"""Everyone dies in the end, so even the best design must breed to last.

A lifespan is drawn at birth, evenly from `maxAge` ± `ageVariance`.
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from . import allometry
from .parts import BuiltIn, Knob

LAW = BuiltIn(
    "ageing",
    __doc__,
    Knob("creature.maxAge", 4400, 1, 1_000_000, "ticks", "Mean lifespan."),
    Knob("creature.ageVariance", 900, 0, 500_000, "ticks", "Lifespans are drawn evenly within this of the mean."),
)


@inline
def lifespan(rules: Record, longevity: Lanes, size: Lanes) -> Lanes:
    return (rules.max_age + rules.age_variance * longevity) * allometry.lifespan(rules, size)
