"""The board as its runner sees it."""

from collections.abc import Hashable, Set
from typing import Any

import numpy as np

from ...common.commands import Change
from ...live.habitat import Habitat
from ...saves import Save
from ...saves.cards import Summary
from .board import Board, Totals
from .description import status
from .frames import View
from .picture import picture
from .saving import to_save


class Life(Habitat):
    def __init__(self, board: Board) -> None:
        self.board = board
        self._totals = board.run(0)

    @property
    def tick(self) -> int:
        return self.board.generation

    @property
    def label(self) -> str:
        return f"life-{self.board.grid.width}x{self.board.grid.height}"

    def warm_up(self) -> None:
        self.board.copy().run(1)

    def step(self, ticks: int) -> None:
        self._totals = self._totals.then(self.board.run(ticks))

    def lap(self) -> tuple[Board, Totals]:
        """A copy of the board, and what has happened since the last lap."""
        totals, self._totals = self._totals, self.board.run(0)
        return self.board.copy(), totals

    def view(self, interests: Set[Hashable]) -> View:
        board = self.board
        facts = {"rule": str(board.rule), "generation": board.generation, "population": board.population}
        return View(board.grid._asdict() | facts | {"dynamics": board.dynamics()}, board.packed.copy())

    def status(self) -> dict[str, Any]:
        return status(self.board)

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(self.board)

    def summary(self) -> Summary:
        board = self.board.copy()
        title = f"{board.rule}, {board.grid.width}×{board.grid.height}" + ", dead edges" * (board.grid.edge == "dead")
        digest = status(self.board)["state_hash"]
        return Summary(self.label, title, self.tick, board.population, digest, lambda: picture(board))

    def would_alter(self, change: Change) -> bool:
        twin = Life(self.board.copy())
        change.apply(twin, "")
        return not np.array_equal(twin.board.packed, self.board.packed)
