"""Colouring the world by something other than the inherited hue."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ...native.arrays import Array
from ...sim.core.constants import STOCK
from .scenery import ENERGY, HUE, RADIUS, Scenery
from .view import View

Tint = Annotated[str, Field(max_length=90)]  # lineage, species, age, energy, a gene, or a column of a user's law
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
    elif gene := scenery.declared.genes.get(tint):
        low, high = gene.limits(view.about["rules"])
        share = ((scenery.creatures[tint] - low) / (high - low)).clip(0, 1)
        looks[HUE] = 255.99 * share if gene.wraps else _COLD * (1 - share)
    elif tint in (part.name for part in scenery.declared.traits):
        values = scenery.creatures[tint].astype(float)
        low, high = values.min(initial=0), values.max(initial=0)
        looks[HUE] = _COLD * (1 - (values - low) / ((high - low) or 1))
    elif tint == "energy":
        looks[HUE] = _COLD * (1 - (looks[ENERGY] & 127) / 127)
    elif tint == "age":
        looks[HUE] = _COLD * (1 - np.sqrt(ages / max(ages.max(initial=0), 1)))
    if highlight:
        looks[RADIUS] |= ~np.isin(species, highlight)
    elif tint == "species":
        looks[RADIUS] |= species == STOCK
    return looks
