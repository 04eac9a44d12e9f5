"""Colouring the world by something other than the inherited hue."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from ...native.arrays import Array
from ...sim.core.constants import STOCK
from ...sim.genes import GENES
from .scenery import ENERGY, HUE, RADIUS, Scenery
from .view import View

if TYPE_CHECKING:
    Tint = str
else:
    Tint = Literal["lineage", "species", "age", "energy", *GENES]

_COLD = 170  # a hue byte: scales run from this blue down to red


def tinted(view: View, scenery: Scenery, tint: Tint, highlight: tuple[int, ...]) -> Array:
    """Its looks with other hues, and the radius' low bit set for those that should fade into the background."""
    if tint == "lineage" and not highlight:
        return scenery.looks
    looks = scenery.looks.copy()
    species, ages = scenery.creatures["species"], scenery.creatures["age"]
    if tint == "species":
        numbers, hues = np.array([(STOCK, 0), *view.species_hues]).T
        looks[HUE] = hues[np.searchsorted(numbers, species)] * 256 // 360
    elif tint in GENES:
        low, high = GENES[tint].limits(view.about["rules"])
        share = ((scenery.creatures[tint] - low) / (high - low)).clip(0, 1)
        looks[HUE] = 255.99 * share if GENES[tint].wraps else _COLD * (1 - share)
    elif tint == "energy":
        looks[HUE] = _COLD * (1 - (looks[ENERGY] & 127) / 127)
    elif tint == "age":
        looks[HUE] = _COLD * (1 - np.sqrt(ages / max(ages.max(initial=0), 1)))
    if highlight:
        looks[RADIUS] |= ~np.isin(species, highlight)
    elif tint == "species":
        looks[RADIUS] |= species == STOCK
    return looks
