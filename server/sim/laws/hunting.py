"""A hunter has a best size of prey, so hunters can be prey. Loeuille and Loreau (2005) grew trophic levels
from that rule alone.

With *d* as the hunter's diet, its *hold* is d·(softness − ((size − prey's bulk − `ratio`) / `window`)²). Bulk is
size + `meatBulk`·diet, and softness is 1 without armour. A bite's damage is times d·(hold + `rivalry`·d).
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from .armour import softness
from .parts import BuiltIn, Knob, share

LAW = BuiltIn(
    "hunting",
    __doc__,
    Knob("hunting.window", 0, 0, 10, "size", "Mismatch of size at which prey cannot be held; at 0 any size will do."),
    Knob("hunting.ratio", 0, -3, 3, "size", "How much smaller than a hunter its best prey is."),
    Knob("hunting.meatBulk", 0, 0, 3, "size", "How much larger a pure meat eater counts, as prey."),
    share("hunting.rivalry", 0, "The hold that a pure meat eater has even on prey of the wrong size."),
    Knob("hunting.leastDiet", 0, 0, 1, "diet", "The least diet with which a creature can bite."),
    optional=True,
    varies=("bodies",),
)


@inline
def bulk(rules: Record, size: float, diet: float) -> float:
    return size + rules.hunting_meat_bulk * diet  # type: ignore[no-any-return]


@inline
def can_bite(rules: Record, diet: float) -> bool:
    return diet >= rules.hunting_least_diet  # type: ignore[no-any-return]


@inline
def hold(rules: Record, diet: Lanes, size: Lanes, prey_bulk: Lanes, prey_softness: Lanes) -> Lanes:
    """The hunter's diet at best, and below 0 if the prey is too hard or the wrong size."""
    mismatch = (size - rules.hunting_ratio - prey_bulk) * rules.per_window
    return diet * (prey_softness - mismatch * mismatch)


@inline
def grip(rules: Record, biter: Record, victim: Record) -> float:
    """The share of a bite that is left after the two sizes and the victim's softness."""
    soft = softness(rules, victim.armour)
    if rules.hunting_window == 0:
        return soft  # type: ignore[no-any-return]
    held = max(hold(rules, biter.diet, biter.size, victim.bulk, soft), 0.0)
    return biter.diet * (held + rules.hunting_rivalry * biter.diet)  # type: ignore[no-any-return]
