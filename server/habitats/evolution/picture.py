"""The terrarium as a PNG, in the page's colours."""

import io
from typing import Any, NamedTuple, Self

import numpy as np
from PIL import Image, ImageDraw

from ...native.arrays import Array, Records
from ...sim.anatomy import GRAZER_BELOW, HUNTER_ABOVE
from ...sim.engine import Simulation

_WATER, _PLANT, _GRAZER, _MIXED, _HUNTER, _INK = "#06131a", "#5c7a2e", "#5fe6b4", "#f5cf7a", "#ff6a55", "#e2f1ee"
_LEGEND = "Green grazers, yellow mixed feeders and red hunters point where they face; olive dots are plants."
_FINE = 2  # it is drawn this much larger, and shrunk to smooth it
_MOST_PLANTS = 40_000
_MOST_LABELS = 60


class Scene(NamedTuple):
    tick: int
    size: Array
    creatures: Records
    plants: Records

    @classmethod
    def of(cls, sim: Simulation) -> Self:
        size = np.array([sim.rules["world.width"], sim.rules["world.height"]])
        return cls(sim.tick, size, sim.creatures(), sim.state.plants[: sim.tally["food"]].copy())


def paint(scene: Scene, x: float | None, y: float | None, zoom: float, pixels: int) -> tuple[dict[str, Any], bytes]:
    span = scene.size / zoom
    corner = (
        np.array([scene.size[0] / 2 if x is None else x, scene.size[1] / 2 if y is None else y]) - span / 2
    ) % scene.size
    scale = _FINE * pixels / span.max()
    image = Image.new("RGB", [max(round(side * scale), _FINE) for side in span], _WATER)
    draw = ImageDraw.Draw(image)

    def in_view(things: Records) -> tuple[Records, Array]:
        places = (np.stack([things["x"], things["y"]], axis=1) - corner) % scene.size
        seen = (places < span).all(axis=1)
        return things[seen], places[seen] * scale

    plants, places = in_view(scene.plants)
    for place in places[:: len(places) // _MOST_PLANTS + 1].tolist():
        draw.circle(place, max(1.6 * scale, 1), _PLANT)
    creatures, places = in_view(scene.creatures)
    for (diet, radius, heading), place in zip(creatures[["diet", "radius", "heading"]].tolist(), places, strict=True):
        colour = _GRAZER if diet < GRAZER_BELOW else _HUNTER if diet > HUNTER_ABOVE else _MIXED
        size, angles = max(radius * scale, 1.5), heading + np.array([0, 1.1, -1.1])
        snout = place + np.stack([np.cos(angles), np.sin(angles)], axis=1) * size * np.array([[2], [1], [1]])
        draw.circle(place.tolist(), size, colour)
        draw.polygon(snout.ravel().tolist(), colour)
    if len(creatures) <= _MOST_LABELS:
        _label(draw, creatures["id"], places + [0, 1.2 * scale] * creatures["radius"][:, None])

    file = io.BytesIO()
    image.reduce(_FINE).quantize(64).save(file, "PNG")
    window = dict(zip(("left", "top", "width", "height"), np.round([*corner, *span], 1).tolist(), strict=True))
    return {
        "tick": scene.tick,
        "creatures": len(creatures),
        "plants": len(plants),
        **window,
        "legend": _LEGEND,
    }, file.getvalue()


def _label(draw: ImageDraw.ImageDraw, ids: Array, places: Array) -> None:
    """Labels that would overlap an earlier one are left out."""
    taken = np.zeros((0, 2))
    for number, place in zip(ids.tolist(), places, strict=True):
        if not (abs(taken - place) < (7 * _FINE * len(str(number)), 11 * _FINE)).all(axis=1).any():
            draw.text(place.tolist(), str(number), _INK, anchor="ma", font_size=11 * _FINE)
            taken = np.vstack([taken, place])
