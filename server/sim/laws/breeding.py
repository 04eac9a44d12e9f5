"""A creature with enough energy has a child, which is a mutated copy of it. Nothing else counts as fitness.

The eldest breed first, while there are fewer than `pop.softCap`. At `maturity`, and with `reproduceThreshold` of its
capacity, a parent pays `reproduceCost` of that capacity, or all that it has. The child appears radius + 2 away with
`childFraction` of the payment. Each gene moves by its own deviation, and is held within its limits.

With `pop.freqDependence` f, and while a rival clan lives, a member of a clan that holds a share s > ½ of all clan
members skips a tick's breeding with chance f·(2s − 1).
"""

from ...native.arrays import Array, Record
from ...native.jit import inline
from ..core.constants import NO_CLAN
from ..core.rng import Purpose, key_for, uniform
from .body import capacity_of
from .parts import BuiltIn, Gene, Knob, count, share

LAW = BuiltIn(
    "breeding",
    __doc__,
    Gene(
        "hue",
        "A colour that marks its family and does nothing else.",
        "degrees",
        0,
        360,
        (0, 360),
        wraps=True,
        step="mutation.hueStd",
        draw=5,
        line=2,
    ),
    Knob(
        "creature.reproduceThreshold",
        0.74,
        0.05,
        1,
        "share",
        "Share of capacity at which a creature breeds.",
        personal=True,
    ),
    Knob(
        "creature.reproduceCost",
        0.56,
        0.05,
        1,
        "share",
        "Share of capacity that a birth costs the parent.",
        personal=True,
    ),
    share(
        "creature.childFraction",
        0.78,
        "Share of that cost that is the child's energy; the rest is its body.",
        personal=True,
    ),
    Knob("creature.maturity", 45, 0, 100_000, "ticks", "Age at which breeding may start.", personal=True),
    count("pop.softCap", 760, 1_050_000, "creatures", "No births at or above this population."),
    share("pop.freqDependence", 0, "How strongly a clan that holds the majority is kept from breeding."),
    Knob("mutation.hueStd", 6.5, 0, 180, "degrees", "Deviation of hue."),
)


@inline
def is_ready(rules: Record, creature: Record) -> bool:
    fed = creature.energy >= rules.reproduce_threshold * capacity_of(rules, creature)
    return fed & (creature.age >= rules.maturity)  # type: ignore[no-any-return]


@inline
def holds_back(rules: Record, tally: Record, parent: Record, clans: Array, members: int) -> bool:
    if members == 0 or parent.clan == NO_CLAN or clans[parent.clan] == members:
        return False
    chance: float = rules.pop_freq_dependence * (2 * clans[parent.clan] / members - 1)
    return uniform(key_for(tally, parent.id, Purpose.RESTRAINT.value), 0) < chance


@inline
def pay_for(rules: Record, parent: Record, child: Record) -> None:
    cost = min(rules.reproduce_cost * capacity_of(rules, parent), parent.energy)  # no birth on credit
    parent.energy -= cost
    child.energy = cost * rules.child_fraction
    child.body = cost * (1 - rules.child_fraction)
    child.fed = cost
