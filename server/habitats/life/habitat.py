"""The board as its runner and its viewers see it."""

from collections.abc import Hashable, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...live.habitat import FrameEncoder, Habitat
from ...saves import Save
from .board import Board, Stretch
from .kernels import Array
from .opening import to_save
from .survey import status

_MOST_CELLS = 2_400_000  # in one frame; a larger window is sent as counts for blocks of 8×8


@dataclass(frozen=True)
class View:
    facts: dict[str, Any]
    packed: Array


class Life(Habitat):
    def __init__(self, board: Board) -> None:
        self.board = board
        self._stretch = board.run(0)

    @property
    def tick(self) -> int:
        return self.board.generation

    @property
    def label(self) -> str:
        return f"life-{self.board.grid.width}x{self.board.grid.height}"

    def warm_up(self) -> None:
        self.board.copy().run(1)

    def step(self, ticks: int) -> None:
        self._stretch = self._stretch.then(self.board.run(ticks))

    def lap(self) -> tuple[Board, Stretch]:
        """A copy of the board, and what has happened since the last lap."""
        stretch, self._stretch = self._stretch, self.board.run(0)
        return self.board.copy(), stretch

    def view(self, interests: Set[Hashable]) -> View:
        board = self.board
        facts = {"rule": str(board.rule), "generation": board.generation, "population": board.population}
        return View(board.grid._asdict() | facts | {"dynamics": board.dynamics()}, board.packed.copy())

    def status(self) -> dict[str, Any]:
        return status(self.board)

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(self.board)


class LifeEncoder(FrameEncoder):
    def __init__(self) -> None:
        self.window = 0, 0, 2**16, 2**16  # left, top, right, bottom

    def frame(self, view: View) -> dict[str, Any]:
        left, top, right, bottom = (side // 8 for side in self.window)
        seen = view.packed[8 * top : 8 * bottom + 8, left : right + 1]
        block = 1 if 8 * seen.size <= _MOST_CELLS else 8
        if block > 1:
            counts = np.pad(np.bitwise_count(seen), ((0, -len(seen) % 8), (0, 0)))
            seen = counts.reshape(-1, 8, seen.shape[1]).sum(axis=1, dtype=np.uint8)
        window = {"left": 8 * left, "top": 8 * top, "rows": len(seen), "bytes": seen.shape[1], "block": block}
        return {"board": view.facts, "window": window, "cells": seen.tobytes()}
