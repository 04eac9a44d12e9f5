"""The board as a small PNG."""

import io

import numpy as np

from ...live.sketch import GREEN, HEIGHT, WATER, WIDTH
from .board import Board

_LEAST = 40, 25  # cells across and down; a lone glider does not fill the picture


def picture(board: Board) -> bytes:
    """Of the part that is alive."""
    from PIL import Image, ImageOps

    cells = board.cropped()
    margins = [max(least - side, 2) // 2 for least, side in zip(_LEAST[::-1], cells.shape, strict=True)]
    image = Image.fromarray(np.pad(cells, [(margin, margin) for margin in margins]).astype(np.uint8) * 255)
    resampling = Image.Resampling.NEAREST if image.width <= WIDTH else Image.Resampling.BOX
    small = ImageOps.autocontrast(ImageOps.contain(image, (WIDTH, HEIGHT), resampling))
    file = io.BytesIO()
    ImageOps.colorize(small, WATER, GREEN).save(file, "PNG")
    return file.getvalue()
