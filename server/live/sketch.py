"""Small pictures of worlds, for the library."""

import io
from collections.abc import Iterable
from typing import NamedTuple

WIDTH, HEIGHT = 320, 200
WATER, GREEN, AMBER, RED, GREY, BLUE = "#06131a", "#6fe8bd", "#f5cf7a", "#ff6a55", "#43585e", "#5db4ff"
_FINE = 2  # it is drawn this much larger, and shrunk to smooth it


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    colour: str


def sketch(width: float, height: float, dots: Iterable[Dot]) -> bytes:
    """A PNG of a field of this size."""
    from PIL import Image, ImageDraw

    scale = _FINE * min(WIDTH / width, HEIGHT / height)
    image = Image.new("RGB", (round(width * scale), round(height * scale)), WATER)
    draw = ImageDraw.Draw(image)
    for x, y, radius, colour in dots:
        draw.circle((x * scale, y * scale), radius * scale, colour)
    file = io.BytesIO()
    image.reduce(_FINE).save(file, "PNG")
    return file.getvalue()
