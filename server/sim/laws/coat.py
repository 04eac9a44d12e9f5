"""Ground selects for looks.

With *match* as 1 − the difference between a coat and its ground (0, ½ or 1), a body seems 1 + `camouflage`·match²
times as far while it is still. At full speed it gains half as much. This needs the law of attention.
"""

from collections.abc import Mapping

from ...native.arrays import Array, Record
from ...native.jit import inline
from ..core.constants import ZONES
from ..core.ground import cell_at
from .parts import BuiltIn, Gene, Knob, share


def _adjective(rules: Mapping[str, float], traits: Mapping[str, float]) -> str:
    lead = traits.get("coat", 0.5) - 0.5
    return ("dark" if lead > 0 else "pale") if rules["coat.camouflage"] and abs(lead) >= 0.2 else ""


LAW = BuiltIn(
    "coat",
    __doc__,
    Gene(
        "coat",
        "Its shade, from pale to dark. It hides on like ground.",
        "share",
        0,
        1,
        (0.4, 0.6),
        neutral=0.5,
        step="mutation.coatStd",
        line=1,
        niche=0.5,
    ),
    Knob("coat.camouflage", 0, 0, 20, "ratio", "With senses.interest: how much further a well-hidden body seems."),
    share("mutation.coatStd", 0, "Deviation of coat."),
    optional=True,
    adjective=_adjective,
)


@inline
def veil(rules: Record, zones: Array, creature: Record) -> float:
    """How much further away a body seems, squared."""
    match = 1 - abs(creature.coat - zones[cell_at(rules, zones, creature.x, creature.y)] / (ZONES - 1))
    stillness = 1 - 0.5 * min(creature.speed / max(rules.speed_small, 1e-6), 1.0)
    further = 1 + rules.coat_camouflage * match * match * stillness
    return further * further  # type: ignore[no-any-return]
