"""Speed has a price.

Top speed is times 1 + `fins.speed`·(fins − ½), and a share `fins.cost` of upkeep goes with the cube of ½ + fins.
"""

from collections.abc import Mapping

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Gene, Knob, share


def _adjective(rules: Mapping[str, float], traits: Mapping[str, float]) -> str:
    lead = traits.get("fins", 0.5) - 0.5
    return ("fast" if lead > 0 else "slow") if rules["fins.speed"] and abs(lead) >= 0.2 else ""


LAW = BuiltIn(
    "fins",
    __doc__,
    Gene(
        "fins",
        "How large its fins are. Speed costs upkeep.",
        "share",
        0,
        1,
        (0.4, 0.6),
        neutral=0.5,
        step="mutation.finsStd",
        line=1,
        niche=0.5,
    ),
    Knob("fins.speed", 0, 0, 2, "ratio", "Share of top speed that the largest fins add over the smallest."),
    share("fins.cost", 0, "Share of upkeep that goes with the cube of the fins' sweep."),
    share("mutation.finsStd", 0, "Deviation of fins."),
    optional=True,
    varies=("bodies",),
    adjective=_adjective,
)


@inline
def pace(rules: Record, creature: Record) -> float:
    return 1 + rules.fins_speed * (creature.fins - 0.5)  # type: ignore[no-any-return]


@inline
def upkeep(rules: Record, creature: Record) -> float:
    sweep = 0.5 + creature.fins
    return rules.fins_cost * (sweep * sweep * sweep - 1)  # type: ignore[no-any-return]
