"""Colouring the world by something other than the inherited hue."""

from typing import Literal

import numpy as np

from ...native.arrays import Array
from ...sim.anatomy import STOCK
from .view import DIET, ENERGY, HUE, RADIUS, View

Tint = Literal["lineage", "species", "diet", "age", "energy"]

_COLD = 170  # a hue byte: scales run from this blue down to red


def tinted(view: View, tint: Tint, highlight: tuple[int, ...]) -> Array:
    """The view's looks with other hues, and the radius' low bit set for those that should fade into the background."""
    if tint == "lineage" and not highlight:
        return view.looks
    looks = view.looks.copy()
    if tint == "species":
        numbers, hues = np.array([(STOCK, 0), *view.species_hues]).T
        looks[HUE] = hues[np.searchsorted(numbers, view.species)] * 256 // 360
    elif tint == "diet":
        looks[HUE] = _COLD * (1 - looks[DIET] / 255)
    elif tint == "energy":
        looks[HUE] = _COLD * (1 - (looks[ENERGY] & 127) / 127)
    elif tint == "age":
        looks[HUE] = _COLD * (1 - np.sqrt(view.ages / max(view.ages.max(initial=0), 1)))
    if highlight:
        looks[RADIUS] |= ~np.isin(view.species, highlight)
    elif tint == "species":
        looks[RADIUS] |= view.species == STOCK
    return looks
