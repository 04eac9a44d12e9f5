"""Each plant within radius + `eatRange` of anyone goes to the nearest mouth that can take it. A tie goes to the elder.

With `grazing.niche`, nobody can eat everything. *Liking* is 1 − ((size − the plant's size) / `niche`)², less the
squared mismatch of flavour. It scales both reach and gain, and at 0.1 or less the plant is no food.
"""

from ...native.arrays import Record
from ...native.jit import inline
from . import flavour
from .parts import BuiltIn, Knob

LEAST_LIKING = 0.1

LAW = BuiltIn(
    "grazing",
    __doc__,
    Knob("creature.eatRange", 8, 0, 60, "units", "Reach for plants, beyond the body."),
    Knob(
        "grazing.niche",
        0,
        0,
        10,
        "size",
        "Mismatch of size at which a plant is no food; at 0 any size will do.",
        optional=True,
    ),
    varies=("plants",),
)


@inline
def liking(rules: Record, grazer: Record, size: float, its_flavour: float) -> float:
    by_size, by_flavour = (grazer.size - size) * rules.per_niche, flavour.mismatch(rules, grazer, its_flavour)
    return 1 - by_size * by_size - by_flavour * by_flavour  # type: ignore[no-any-return]


@inline
def can_take(liked: float, gap: float, reach: float) -> bool:
    return liked > LEAST_LIKING and gap <= (reach * liked) ** 2
