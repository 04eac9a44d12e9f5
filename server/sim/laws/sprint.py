"""A rested plant eater can bolt, so one that sees a hunter in time gets away. Meat eaters must close in unseen.

Top speed is times 1 + `sprint.boost`·(1 − fatigue)·(1 − diet). Fatigue, from 0 to 1, grows each tick by
`sprint.tiring` times how far thrust is above `sprint.cruise`, and passes likewise when thrust is below that.
"""

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Knob, share

LAW = BuiltIn(
    "sprint",
    __doc__,
    Knob("sprint.boost", 0, 0, 3, "ratio", "Further top speed of a rested plant eater."),
    share("sprint.cruise", 0, "The thrust that a body can keep up."),
    share("sprint.tiring", 0, "How quickly more thrust than that tires it."),
    optional=True,
    varies=("bodies",),
)


@inline
def pace(rules: Record, creature: Record) -> float:
    return 1 + rules.sprint_boost * (1 - creature.fatigue) * (1 - creature.diet)  # type: ignore[no-any-return]


@inline
def tire(rules: Record, creature: Record) -> None:
    thrust = creature.effort / max(creature.speed, 1e-6)
    creature.fatigue = min(max(creature.fatigue + rules.sprint_tiring * (thrust - rules.sprint_cruise), 0.0), 1.0)
