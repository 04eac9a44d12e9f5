"""Mates like what hunters see, so creatures can be showy only where it is safe, as Endler's guppies are.

A mate's chance of being chosen goes with exp(`display.allure`·the chooser's preference·its display). Within the range
of an eye, a body seems nearer by 1 + `display.glare`·display. That needs the law of attention.
"""

from collections.abc import Mapping

from ...native.arrays import Record
from ...native.jit import inline
from ...native.maths import log
from ..core.rng import Key, uniform
from .parts import BuiltIn, Gene, Knob, share


def _adjective(rules: Mapping[str, float], traits: Mapping[str, float]) -> str:
    return "showy" if rules["display.glare"] and traits.get("display", 0) >= 0.6 else ""


LAW = BuiltIn(
    "display",
    __doc__,
    Gene(
        "display",
        "How showy it is. Mates like that, and hunters see it.",
        "share",
        0,
        1,
        (0, 0.1),
        neutral=0,
        step="mutation.displayStd",
        variety="display.variety",
        line=1,
    ),
    Gene(
        "preference",
        "How much it favours a showy mate.",
        "share",
        0,
        1,
        (0.4, 0.6),
        neutral=0,
        step="mutation.preferenceStd",
        variety="display.variety",
    ),
    Knob("display.allure", 0, 0, 50, "ratio", "How much the strongest preference favours the showiest mate."),
    Knob("display.glare", 0, 0, 50, "ratio", "How much nearer the showiest body seems."),
    share("display.variety", 0, "How far founders have any display and preference."),
    share("mutation.displayStd", 0, "Deviation of display."),
    share("mutation.preferenceStd", 0, "Deviation of preference."),
    optional=True,
    adjective=_adjective,
)


@inline
def appeal(rules: Record, key: Key, chooser: Record, other: Record) -> float:
    """With Gumbel's noise, so that the greatest wins with just that chance, in whatever order they are met."""
    return rules.display_allure * chooser.preference * other.display - log(-log(uniform(key, other.id)) + 1e-300)  # type: ignore[no-any-return]


@inline
def unveiled(rules: Record, creature: Record, veil: float) -> float:
    nearer = 1 + rules.display_glare * creature.display
    return veil / (nearer * nearer)  # type: ignore[no-any-return]
