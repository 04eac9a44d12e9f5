"""A creature with open jaws bites its nearest neighbour within radius + `biteRange`, the eldest biter first.

With *might* as area over the largest area, and *lead* as how far the biter's diet exceeds its victim's, the victim
loses `biteDamage`·might(biter)·(1 − `jaws` + `jaws`·lead²). The biter eats what was really lost, and itself loses
`biteDamage`·might(victim)·`retaliation`. A kill adds `bodyYield` of what the victim's body cost its parent, and
`carcassFactor`·area(victim).
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from .body import area
from .parts import BuiltIn, Knob, share

LAW = BuiltIn(
    "biting",
    __doc__,
    Knob("creature.biteRange", 4, 0, 60, "units", "Reach for another creature's centre, beyond the body."),
    Knob(
        "creature.biteDamage",
        18,
        0,
        5000,
        "energy",
        "Damage of a bite by the largest body; it falls with area.",
        personal=True,
    ),
    share("creature.jaws", 0, "How far a bite's damage depends on the squared lead in diet over its victim."),
    Knob(
        "creature.retaliation",
        0.42,
        0,
        5,
        "ratio",
        "Damage a biter takes, as a share of its victim's own bite.",
        personal=True,
    ),
    Knob("creature.carcassFactor", 0.7, 0, 20, "energy/area", "Meat that a kill yields beyond what the victim held."),
    share("creature.bodyYield", 0, "Share of the victim's body, which its parent paid for, that a kill yields."),
)


@inline
def _full_bite(rules: Record, creature: Record) -> float:
    return rules.bite_damage / area(rules.max_radius) * area(creature.radius)  # type: ignore[no-any-return]


@inline
def damage(rules: Record, biter: Record, victim: Record) -> float:
    lead = max(np.float64(biter.diet) - victim.diet, 0.0)
    return _full_bite(rules, biter) * (1 - rules.jaws + rules.jaws * lead * lead)  # type: ignore[no-any-return]


@inline
def retaliation(rules: Record, victim: Record) -> float:
    return _full_bite(rules, victim) * rules.retaliation  # type: ignore[no-any-return]


@inline
def spoils(rules: Record, victim: Record) -> tuple[float, float]:
    """The meat of a kill: from the body that its parent paid for, and from its carcass."""
    return rules.body_yield * victim.body, rules.carcass_factor * area(victim.radius)
