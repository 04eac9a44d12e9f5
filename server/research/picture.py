"""The terrarium as a picture, drawn as the page draws it."""

import io
from colorsys import hls_to_rgb
from typing import Any, NamedTuple, Self

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from PIL.PngImagePlugin import PngInfo

from ..native.arrays import Array, Records
from ..sim.engine import Simulation
from ..sim.records.provenance import in_words, provenance

# The page has the same colours, in its `palette.js`.
_WATER, _INK, _ROCK, _CARRION = (6, 19, 26), "#e2f1ee", (52, 48, 62), "#d8c4b4"
_GROUNDS = np.array([(58, 82, 92), (20, 58, 62), (7, 22, 34)], np.uint8)
_COATS = np.array([(104, 130, 136), (38, 92, 90), (12, 32, 48)])
_FLAVOURS = np.array(
    [list(bytes.fromhex(c)) for c in ["78dc78", "5ae1b4", "5ad2e6", "6ea5ff", "af8cff", "f091d7", "f0d278", "c3e164"]]
)
_LEGEND = "Green grazers, yellow mixed feeders and red hunters point where they face; dots are plants."
_FINE = 2  # it is drawn this much larger, and shrunk to smooth it
_MOST_PLANTS = 40_000
_MOST_LABELS = 60
# Half a body, from nose to tail, in radii: a round grazer, and a pointed hunter.
_GRAZER = np.array([1.05, 0.9 + 0.5j, 0.3 + 0.9j, -0.5 + 0.75j, -1.2 + 0.22j, -2.2 + 0.6j, -1.9])
_HUNTER = np.array([1.7, 1.1 + 0.35j, 0.3 + 0.72j, -0.6 + 0.6j, -1.3 + 0.2j, -2.4 + 0.8j, -1.9])


class Scene(NamedTuple):
    """A moment, copied so that another thread can draw it."""

    tick: int
    size: Array
    creatures: Records
    plants: Records
    zones: Array | None  # None where the ground is all alike
    rock: Array
    has_coats: bool
    origin: str

    @classmethod
    def of(cls, sim: Simulation) -> Self:
        size = np.array([sim.rules["world.width"], sim.rules["world.height"]])
        plants, zones, rock = sim.plants(), sim.ground_map("zones"), sim.ground_map("rock")
        coats, origin = sim.rules["coat.camouflage"] > 0, in_words(provenance(sim))
        return cls(sim.tick, size, sim.creatures(), plants, zones if zones.any() else None, rock > 0, coats, origin)


class _Window(NamedTuple):
    corner: Array
    span: Array
    scale: float  # fine pixels to a unit

    @classmethod
    def over(cls, scene: Scene, centre: tuple[float | None, float | None], zoom: float, pixels: int) -> Self:
        span = scene.size / zoom
        middle = np.array([side / 2 if at is None else at for at, side in zip(centre, scene.size, strict=True)])
        return cls((middle - span / 2) % scene.size, span, _FINE * pixels / span.max())

    def place(self, things: Records, sides: Array) -> tuple[Records, Array]:
        """Those in view, and where, as complex numbers."""
        places = (np.stack([things["x"], things["y"]], axis=1) - self.corner) % sides
        seen = (places < self.span).all(axis=1)
        return things[seen], (places[seen] * self.scale) @ np.array([1, 1j])


def draw(scene: Scene, pixels: int, window: _Window | None = None, caption: str = "") -> Image.Image:
    window = window or _Window.over(scene, (None, None), 1, pixels)
    image = _ground(scene, window)
    pen = ImageDraw.Draw(image)
    larger = max(window.scale, min(1.6 * window.scale, _FINE * 0.7 + 0.3 * window.scale))  # than life, from afar

    plants, places = window.place(scene.plants[:: len(scene.plants) // _MOST_PLANTS + 1], scene.size)
    for (zone, flavour, meat), at in zip(plants[["zone", "flavour", "meat"]].tolist(), places.tolist(), strict=True):
        colour = _CARRION if meat else tuple(_FLAVOURS[round(flavour / 45) % 8] * 3 // 4)
        pen.circle((at.real, at.imag), max((1.3 + 0.6 * zone) * larger, 1), colour)

    creatures, places = window.place(scene.creatures, scene.size)
    fierce = np.clip((creatures["diet"] - 0.1) / 0.7, 0, 1)
    halves = _GRAZER + fierce[:, None] * (_HUNTER - _GRAZER)
    turns = np.maximum(creatures["radius"] * larger, 1.5) * np.exp(1j * creatures["heading"])
    outlines = places[:, None] + turns[:, None] * np.hstack([halves, halves[:, -2:0:-1].conj()])
    coats = np.stack([np.interp(creatures["coat"], (0, 0.5, 1), part) for part in _COATS.T], axis=1).astype(int)
    rims = np.interp(fierce, (0, 0.5, 1), (158, 50, 6))
    for outline, coat, hue, rim in zip(outlines, coats.tolist(), creatures["hue"], rims, strict=True):
        fill = tuple(coat) if scene.has_coats else _hsl(hue, 0.3, 0.32)
        points = np.ascontiguousarray(outline, complex).view(float).tolist()
        pen.polygon(points, fill)
        pen.line([*points, *points[:2]], _hsl(rim, 0.85, 0.62), max(round(0.9 * larger), 1))
    if len(creatures) <= _MOST_LABELS and not caption:
        _label(pen, creatures["id"], places + 1.2j * larger * creatures["radius"])
    pen.text((6 * _FINE, image.height - 5 * _FINE), caption, _INK, anchor="ld", font_size=12 * _FINE)
    return image.reduce(_FINE)


def paint(scene: Scene, x: float | None, y: float | None, zoom: float, pixels: int) -> tuple[dict[str, Any], bytes]:
    """What is in view, and a PNG file."""
    window, file, notes = _Window.over(scene, (x, y), zoom, pixels), io.BytesIO(), PngInfo()
    notes.add_text("Source", f"{scene.origin}, tick {scene.tick}")
    draw(scene, pixels, window).quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG", pnginfo=notes)
    plants = window.place(scene.plants, scene.size)[0]
    edges = np.round([*window.corner, *window.span], 1).tolist()
    return {
        "tick": scene.tick,
        "creatures": len(window.place(scene.creatures, scene.size)[0]),
        "plants": int(np.count_nonzero(plants["meat"] == 0)),
        **dict(zip(("left", "top", "width", "height"), edges, strict=True)),
        "legend": _LEGEND,
    }, file.getvalue()


def _ground(scene: Scene, window: _Window) -> Image.Image:
    """Of even sides, which a video needs."""
    width, height = (max(round(side * window.scale / _FINE / 2), 1) * 2 * _FINE for side in window.span)
    if scene.zones is None and not scene.rock.any():
        return Image.new("RGB", (width, height), _WATER)
    coarse = 4
    across, down = (
        (corner + (np.arange(count // coarse) + 0.5) * coarse / window.scale) % side / side
        for corner, count, side in zip(window.corner, (width, height), scene.size, strict=True)
    )
    cells = np.ix_((down * scene.rock.shape[0]).astype(int), (across * scene.rock.shape[1]).astype(int))
    cell = float(window.scale * scene.size[0] / scene.rock.shape[1] / coarse)
    image = Image.new("RGB", (len(across), len(down)), _WATER)
    if scene.zones is not None:
        image = Image.fromarray(_GROUNDS[scene.zones[cells]]).filter(ImageFilter.GaussianBlur(0.7 * cell))
    rock = Image.fromarray(scene.rock[cells].astype(np.uint8) * 255).filter(ImageFilter.GaussianBlur(0.4 * cell))
    image.paste((4, 8, 14), mask=rock.point(lambda value: 255 * (value > 100)))
    image.paste(_ROCK, mask=rock.point(lambda value: 255 * (value > 150)))
    return image.resize((width, height), Image.Resampling.BILINEAR)


def _hsl(hue: float, saturation: float, lightness: float) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in hls_to_rgb(hue / 360 % 1, lightness, saturation))


def _label(pen: ImageDraw.ImageDraw, ids: Array, places: Array) -> None:
    """Labels that would overlap an earlier one are left out."""
    taken: list[complex] = []
    for number, at in zip(ids.tolist(), places.tolist(), strict=True):
        width = 7 * _FINE * len(str(number))
        if all(abs(other.real - at.real) >= width or abs(other.imag - at.imag) >= 11 * _FINE for other in taken):
            pen.text((at.real, at.imag), str(number), _INK, anchor="ma", font_size=11 * _FINE)
            taken.append(at)
