"""The large last longer between meals, live longer, and breed slowly.

Capacity and upkeep each grow as a power of radius, and lifespan by `size.lifespan` for each unit of size.
"""

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes
from ...native.maths import exp
from .parts import BuiltIn, Knob

LAW = BuiltIn(
    "allometry",
    __doc__,
    Knob("size.store", 0, 0, 3, "power", "Capacity grows with this power of radius."),
    Knob("size.burn", 0, 0, 3, "power", "Upkeep grows with this power of radius."),
    Knob("size.lifespan", 0, 0, 10, "ratio", "Further lifespan for each unit of size."),
    optional=True,
    varies=("bodies",),
)


@inline
def store(rules: Record, size: float) -> float:
    return exp(rules.size_store * size)


@inline
def burn(rules: Record, size: float) -> float:
    return exp(rules.size_burn * size)


@inline
def lifespan(rules: Record, size: Lanes) -> Lanes:
    return 1.0 + rules.size_lifespan * size
