"""There is a second way to survive a hunter: to be too hard to hold.

Softness is 1 − `armour.shield`·armour. It lowers every hunter's hold, and so narrows the sizes of hunter that can
hurt. Full armour costs `armour.drag` of top speed, and adds `armour.cost` to upkeep.
"""

from collections.abc import Mapping

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from .parts import BuiltIn, Gene, Knob, share


def _adjective(rules: Mapping[str, float], traits: Mapping[str, float]) -> str:
    return "armoured" if rules["armour.shield"] and traits.get("armour", 0) >= 0.45 else ""


LAW = BuiltIn(
    "armour",
    __doc__,
    Gene(
        "armour",
        "How thick its shell is. It is hard to hold, but costly.",
        "share",
        0,
        1,
        neutral=0,
        step="mutation.armourStd",
        line=1,
        niche=0.5,
    ),
    share("armour.shield", 0, "Share of the best hold on a body that full armour takes away."),
    share("armour.drag", 0, "Share of top speed that full armour costs."),
    Knob("armour.cost", 0, 0, 10, "ratio", "Further upkeep of full armour."),
    share("mutation.armourStd", 0, "Deviation of armour."),
    optional=True,
    varies=("bodies",),
    adjective=_adjective,
)


@inline
def softness(rules: Record, armour: Lanes) -> Lanes:
    return 1.0 - rules.armour_shield * armour


@inline
def pace(rules: Record, creature: Record) -> float:
    return 1 - rules.armour_drag * creature.armour  # type: ignore[no-any-return]


@inline
def upkeep(rules: Record, creature: Record) -> float:
    return rules.armour_cost * creature.armour  # type: ignore[no-any-return]
