"""What the page and the tools can do to the board."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...common.commands import Change, Query
from ...common.errors import InputError
from ...common.numbers import MAX_SEED, chosen_seed
from ...live.habitat import Habitat, Replacement, ViewCommand
from .board import Board, soup
from .frames import LifeEncoder
from .habitat import Life
from .patterns import parse_pattern
from .rule import Edge, Grid, parse_grid, parse_rule
from .saving import USUAL, Side, to_pattern

MOST_CELLS = 100_000  # in one list

Coordinate = Annotated[int, Field(ge=-(2**31), le=2**31)]
Cells = Annotated[
    list[Annotated[list[Coordinate], Field(min_length=2, max_length=2)]], Field(max_length=MOST_CELLS, fail_fast=True)
]
Bound = Annotated[int, Field(ge=0, le=2**16)]


class Look(ViewCommand):
    name = "look"
    left: Bound
    top: Bound
    right: Bound
    bottom: Bound

    def adjust(self, encoder: LifeEncoder) -> None:
        encoder.window = self.left, self.top, self.right, self.bottom


class NewBoard(Replacement):
    name = "new"
    width: Side = USUAL.width
    height: Side = USUAL.height
    edge: Edge = USUAL.edge
    random_fill: Annotated[float, Field(ge=0, le=1, description="The share of cells that start alive.")] = 0
    seed: Annotated[int, Field(ge=0, le=MAX_SEED, default_factory=chosen_seed)]
    rule: Annotated[str, Field(max_length=100, description="Any two-state rule, such as B36/S23.")] = "B3/S23"

    def build(self) -> Habitat:
        grid, (rule, _, suffix) = Grid(self.width, self.height, self.edge), self.rule.partition(":")
        if suffix and parse_grid(suffix) != grid:
            raise InputError("The rule's suffix names another size or edge; give those as width, height and edge.")
        return Life(soup(grid, parse_rule(rule), self.random_fill, self.seed))


class Clear(Change):
    name = "clear"
    erases = True

    def apply(self, habitat: Life, source: str) -> None:
        habitat.board = Board(habitat.board.grid, habitat.board.rule)


class SetCells(Change):
    name = "cells"
    alive: Cells = Field([], description="[x, y] pairs")
    dead: Cells = Field([], description="[x, y] pairs")

    def apply(self, habitat: Life, source: str) -> None:
        habitat.board.set_cells(*(np.array(cells, np.int64).reshape(-1, 2) for cells in (self.alive, self.dead)))


class Place(Change):
    name = "place"
    rle: str
    x: Coordinate
    y: Coordinate
    clear_rect: bool = False
    centred: bool = False  # on (x, y), or as near as it fits

    def apply(self, habitat: Life, source: str) -> dict[str, Any]:
        board, pattern = habitat.board, parse_pattern(self.rle)
        if pattern.rule not in (None, board.rule):
            raise InputError(
                f"The pattern is for the rule {pattern.rule}, and this board runs {board.rule}: "
                "make a board with its rule, or take the rule out of the pattern."
            )
        (height, width), x, y = pattern.cells.shape, self.x, self.y
        if self.centred:
            x = max(min(x - width // 2, board.grid.width - max(width, 1)), 0)
            y = max(min(y - height // 2, board.grid.height - max(height, 1)), 0)
        board.stamp(pattern.cells, x, y, self.clear_rect)
        placed = {"x": x, "y": y, "width": width, "height": height, "cells": int(np.count_nonzero(pattern.cells))}
        if pattern.grid and not board.grid.is_named(pattern.grid):
            return {"placed": placed, "note": f"The pattern is for the grid {pattern.grid}, which this board is not."}
        return {"placed": placed}


class Export(Query):
    name = "export"

    def answer(self, habitat: Life) -> dict[str, str]:
        return {
            "name": f"{habitat.label}-generation-{habitat.tick}.rle",
            "text": to_pattern(habitat.board),
        }


COMMANDS = (Look, NewBoard, Clear, SetCells, Place, Export)
