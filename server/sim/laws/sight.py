"""A creature sees in six equal sectors of its field of view, and senses its own state.

In each sector the nearest plant and the nearest creature have a *nearness* of 1 − distance/range. With *d* as its own
diet and *e* as the other's, a sector gives four senses, which are 0 where it is empty:

1. Food is `senses.foodGain` times the greater of the plant's nearness·(1 − a·d) and the creature's
   nearness·a·(d − e), where *a* is `senses.appetite`.
2. The creature's nearness.
3. Its size is tanh((its radius − mine)/2).
4. Threat is `senses.threatGain` times its nearness·(e − d), if that is above 0. At a gain of 0 it is just e.

Then come energy over capacity, speed over top speed, age over lifespan, a clock that reads sin(0.1·age + phase), and
a constant 1. Eyes add `senses.cost` to upkeep for an ordinary area seen, so they can shrink when they do not pay.
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes, maximum, sqrt, where
from ...native.maths import tanh
from .parts import BuiltIn, Gene, Knob, share

_ORDINARY = 1.6 * 130**2  # a field of view, times the square of a range

LAW = BuiltIn(
    "sight",
    __doc__,
    Gene("fov", "How wide it sees.", "rad", 0.6, 2.7, (1.1, 2.2), step="mutation.fovStd", draw=3, line=0),
    Gene("range", "How far it sees.", "units", 55, 220, (90, 175), relative_step="mutation.rangeStd", draw=4, line=0),
    share("senses.appetite", 0, "How far the food eye shows what this diet can eat, prey too, and not just plants."),
    Knob("senses.foodGain", 1, 0, 100, "ratio", "Loudness of the food eye."),
    Knob("senses.threatGain", 0, 0, 100, "ratio", "Loudness of the threat eye; at 0 it shows the other's diet."),
    Knob("senses.blindAbove", 1, 0, 1, "diet", "For experiments: creatures with a diet above this see no others."),
    Knob(
        "senses.cost",
        0,
        0,
        10,
        "ratio",
        "Further upkeep of ordinary eyes, which grows with the area that they see.",
        optional=True,
    ),
    Knob("mutation.fovStd", 0.05, 0, 2, "rad", "Deviation of the field of view."),
    share("mutation.rangeStd", 0.06, "Deviation of sight range, as a share of the parent's."),
    varies=("bodies",),
)


@inline
def nearness(gap: Lanes, reach: Lanes) -> Lanes:
    """From a squared distance: 1 at none, falling to 0 at the end of sight."""
    return maximum(1.0 - sqrt(gap) / reach, 0.0)


@inline
def body_nearness(rules: Record, diet: Lanes, gap: Lanes, reach: Lanes) -> Lanes:
    return where(diet > rules.senses_blind_above, 0.0, nearness(gap, reach))


@inline
def food(rules: Record, diet: Lanes, plant: Lanes, near: Lanes, its_diet: Lanes) -> Lanes:
    tempting = maximum(plant * (1.0 - rules.senses_appetite * diet), rules.senses_appetite * near * (diet - its_diet))
    return rules.senses_food_gain * maximum(tempting, 0.0)


@inline
def size(radius: Lanes, its_radius: Lanes) -> Lanes:
    return tanh((its_radius - radius) * 0.5)


@inline
def threat(rules: Record, diet: Lanes, near: Lanes, its_diet: Lanes) -> Lanes:
    danger = rules.senses_threat_gain * near * maximum(0.0 - (diet - its_diet), 0.0)
    return danger if rules.senses_threat_gain > 0 else its_diet


@inline
def upkeep(rules: Record, creature: Record) -> float:
    return rules.senses_cost * creature.fov * creature.range * creature.range / _ORDINARY  # type: ignore[no-any-return]
