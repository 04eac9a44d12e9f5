"""A board in words and numbers."""

import hashlib
import itertools
from typing import Any

import numpy as np

from ...common.errors import InputError
from .board import Board
from .kernels import Array

MOST_OBSERVED = 20_000  # cells
_MOST_TIES = 4  # along each axis


def status(board: Board) -> dict[str, Any]:
    return sample(board, False) | board.grid._asdict() | {"rule": str(board.rule), "dynamics": board.dynamics()}


def sample(board: Board, shape: bool = True) -> dict[str, Any]:
    box = board.box()
    facts = {
        "generation": board.generation,
        "population": board.population,
        "bbox": box and dict(zip(("x", "y", "width", "height"), box, strict=True)),
        "state_hash": _digest(board.packed, board.grid.width),
    }
    return facts | {"shape_hash": shape_hash(board)} if shape else facts


def shape_hash(board: Board) -> str:
    """The same wherever the cells lie, even across the edges of a torus."""
    if board.grid.edge == "dead" or not board.population:
        return _shape_digest(board.cropped())
    cells = board.cells()
    (tops, height), (lefts, width) = (_cuts(cells.sum(axis=axis, dtype=np.int16)) for axis in (1, 0))
    return min(
        _shape_digest(np.roll(cells.take(np.arange(top, top + height), 0, mode="wrap"), -left, 1)[:, :width])
        for top, left in itertools.product(tops, lefts)
    )


def _cuts(counts: Array) -> tuple[list[int], int]:
    """Where to cut a ring of counts open, and how long it then is: at its widest gap, and then by the counts."""
    occupied = np.flatnonzero(counts)
    gaps = np.diff(occupied, prepend=occupied[-1] - len(counts))
    starts, twice = occupied[gaps == gaps.max()].tolist(), np.tile(counts, 2).tobytes()
    turns = {start: twice[2 * start : 2 * (start + len(counts))] for start in starts}
    least = min(turns.values())
    return [start for start in starts if turns[start] == least][:_MOST_TIES], len(counts) - int(gaps.max()) + 1


def _shape_digest(cells: Array) -> str:
    return _digest(np.packbits(cells, axis=1), cells.shape[1])


def _digest(packed: Array, width: int) -> str:
    return hashlib.sha256(f"{width} {len(packed)} ".encode() + packed.tobytes()).hexdigest()[:16]


def drawing(board: Board, x: int, y: int, width: int | None, height: int | None) -> dict[str, Any]:
    """Part of the board as text, under rulers that are read downwards. It stops at the board's edges."""
    board.require_inside(x, y)
    width = min(width or board.grid.width, board.grid.width - x)
    height = min(height or board.grid.height, board.grid.height - y)
    if width * height > MOST_OBSERVED:
        box = board.box()
        where = "What is alive lies in x={}, y={}, width={}, height={}.".format(*box) if box else "Nothing is alive."
        raise InputError(
            f"{width}×{height} is {width * height:,} cells, and at most {MOST_OBSERVED:,} can be shown: "
            f"give a smaller width and height, such as 200 and 100. {where}"
        )
    cells = board.cells(y, y + height)[:, x : x + width]
    margin, digits = len(str(y + height - 1)), len(str(x + width - 1))
    columns = [f"{column:>{digits}}" for column in range(x, x + width)]
    rulers = [" " * (margin + 1) + "".join(ruler) for ruler in zip(*columns, strict=True)]
    marks = np.frombuffer(b".#", np.uint8)[cells]
    rows = [f"{number:>{margin}} {row.tobytes().decode()}" for number, row in enumerate(marks, y)]
    window = {"x": x, "y": y, "width": width, "height": height, "alive": int(cells.sum())}
    return {"generation": board.generation, **window, "grid": "\n".join(rulers + rows)}
