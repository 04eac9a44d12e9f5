"""Places differ, and so their grazers can.

Smooth noise cuts the map into sand, meadow and kelp, of equal area. Plants have size `zones.plantSize` on sand, and
`zones.plantStep` more in each further zone. With each step they are `zones.richness` times as rich, and as rare.
"""

from collections.abc import Mapping

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ..core.constants import ZONES
from ..core.ground import hills
from .parts import BuiltIn, Knob

LAW = BuiltIn(
    "zones",
    __doc__,
    Knob("zones.width", 0, 0, 8000, "units", "Width of a patch of one zone; at 0 all is the first zone.", fixed=True),
    Knob("zones.plantSize", 0, 0, 3, "size", "Size of the first zone's plants."),
    Knob("zones.plantStep", 0, 0, 1.5, "size", "How much larger each further zone's plants are."),
    Knob("zones.richness", 1, 1, 10, "ratio", "How much richer, and rarer, each further zone's plants are."),
    optional=True,
    varies=("plants",),
)


def draw(generator: np.random.PCG64, shape: tuple[int, ...], rules: Mapping[str, float]) -> Array:
    return hills(generator, shape, rules["zones.width"]) * ZONES // 256  # type: ignore[no-any-return]


@inline
def plant_size(rules: Record, zone: int) -> float:
    return rules.zones_plant_size + rules.zones_plant_step * zone  # type: ignore[no-any-return]


@inline
def richness(rules: Record, zone: int) -> float:
    """A plant's energy, over that of the first zone's."""
    return (rules.zones_richness if zone > 0 else 1.0) * (rules.zones_richness if zone > 1 else 1.0)
