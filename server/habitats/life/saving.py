"""Boards from files: a save, or a pattern on a board of its own."""

import gzip
import zlib
from io import BufferedIOBase
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...common.errors import InputError
from ...common.text import decoded
from ...saves import Save
from ...saves.envelope import damaged
from .board import Board
from .patterns import MAX_TEXT, Pattern, oversized_file, parse_pattern, to_rle
from .rule import CONWAY, MAX_SIDE, MIN_SIDE, Edge, Grid, parse_grid, parse_rule

KIND, ENGINE = "life", 1
USUAL = Grid(160, 100, "wrap")

Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class _Body(BaseModel):
    model_config = ConfigDict(strict=True)

    width: Side
    height: Side
    edge: Edge
    rule: str
    generation: Annotated[int, Field(ge=0, lt=2**53)]
    cells: Any


def to_save(board: Board) -> Save:
    facts = {"rule": str(board.rule), "generation": board.generation, "cells": board.packed.copy()}
    return Save(KIND, ENGINE, board.grid._asdict() | facts)


def from_save(save: Save) -> Board:
    body = save.read_as(_Body, KIND, ENGINE)
    board = Board(Grid(body.width, body.height, body.edge), parse_rule(body.rule), body.generation)
    if not isinstance(body.cells, np.ndarray) or (body.cells.dtype, body.cells.shape) != (np.uint8, board.packed.shape):
        raise damaged("its cells do not fill its board")
    board.fill(body.cells)
    return board


def read_pattern(file: BufferedIOBase) -> Pattern:
    """Gzipped or not, whatever its name says."""
    data = file.read(MAX_TEXT + 1)
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_TEXT:
        file.seek(0)
        try:
            data = gzip.GzipFile(fileobj=file).read(MAX_TEXT + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError("The pattern file is damaged or cut short: it does not decompress.") from None
    if len(data) > MAX_TEXT:
        raise oversized_file()
    return parse_pattern(decoded(data, errors="replace"))  # a stray byte may be in a comment


def board_for(pattern: Pattern, size: tuple[int, int] | None = None, edge: Edge | None = None) -> Board:
    """With the pattern's rule, and the pattern in the middle. By default: its own grid, or one with room around it."""
    rows, columns = (np.flatnonzero(pattern.cells.any(axis=axis)) for axis in (1, 0))
    top, left = (int(rows[0]), int(columns[0])) if len(rows) else (0, 0)
    cells = pattern.cells[top : rows.max(initial=-1) + 1, left : columns.max(initial=-1) + 1]
    height, width = cells.shape
    across, down = min(2 * width, MAX_SIDE), min(2 * height, MAX_SIDE)
    roomy = Grid(max(across, USUAL.width), max(down, USUAL.height), "wrap")
    try:
        own = parse_grid(pattern.grid) if pattern.grid else roomy
    except InputError:
        if not size:
            raise
        own = roomy
    grid = Grid(*(size or own[:2]), edge or own.edge)
    x, y = (grid.width - width) // 2, (grid.height - height) // 2
    if pattern.grid and pattern.position and grid == own and grid.edge == "dead":
        x, y = pattern.position[0] + left + grid.width // 2, pattern.position[1] + top + grid.height // 2
    board = Board(grid, pattern.rule or CONWAY)
    board.stamp(cells, max(x, 0), max(y, 0))
    return board


def to_pattern(board: Board, bounded: bool = False) -> str:
    """RLE of what is alive. If `bounded`, it also names the grid and the cells' place on it."""
    (x, y, *_), grid = board.box() or (0, 0), board.grid
    if not bounded:
        return to_rle(board.cropped(), str(board.rule))
    place = f"#CXRLE Pos={x - grid.width // 2},{y - grid.height // 2}\n"
    return place + to_rle(board.cropped(), f"{board.rule}:{grid.suffix}")
