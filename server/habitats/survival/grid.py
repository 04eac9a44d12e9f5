"""The grid worlds' arrays, and one of those worlds as an episode."""

from typing import Any

import numpy as np

from ...common.errors import brief
from ...native.arrays import Array
from . import kernel
from .game import COUNCIL, DONE, VOTED_OUT, Game, IllegalMove, whole
from .kernel import MOVES, NOBODY, PLANE, SIGHT
from .settings import Legacy, Survival

_PHASES = {kernel.MOVING: "move", kernel.COUNCIL: COUNCIL, kernel.DONE: DONE}
_FATES = {
    kernel.ALIVE: None,
    kernel.STARVED: "starved",
    kernel.STRUCK: "storm",
    kernel.WORN_OUT: "worn out",
    kernel.VOTED_OUT: VOTED_OUT,
}


class Grids:
    """Worlds with the same settings, and seeds that count up from `seed`."""

    def __init__(self, settings: Legacy, seed: int, count: int) -> None:
        values = settings.model_dump() | {"channels": 8 if isinstance(settings, Survival) else 5}
        self.rules = np.array([tuple(values.get(name, 0) for name in kernel.RULES.names or ())], kernel.RULES)[0]
        self.worlds = np.zeros(count, kernel.WORLD)
        self.players = np.zeros((count, settings.players), kernel.PLAYER)
        self.cells = np.zeros((count, (settings.height + 2 * SIGHT) * (settings.width + 2 * SIGHT)), np.uint8)
        self.worlds["seed"] = (seed + np.arange(count)) % 2**53
        kernel.begin(self.rules, self.worlds, self.players, self.cells)

    def advance(self, actions: Array) -> None:
        """The caller has checked that each active seat's action is legal, and that the others' are 0."""
        kernel.advance(self.rules, self.worlds, self.players, self.cells, actions)

    def views(self) -> Array:
        views = np.empty((*self.players.shape, self.rules["channels"] * PLANE), np.float32)
        kernel.observe(self.rules, self.worlds, self.players, self.cells, views)
        return views


class GridGame(Game):
    settings: Legacy

    def __init__(self, settings: Legacy, seed: int) -> None:
        super().__init__(settings, seed)
        self.grids = Grids(settings, seed, 1)

    def observations(self) -> list[Any]:
        return list(self.grids.views()[0].tolist())

    def checked(self, player: int, action: Any) -> int:
        if (move := whole(action)) is None or not 0 <= move < MOVES:
            raise IllegalMove(
                player, f"must choose 0 (wait), 1 (north), 2 (east), 3 (south) or 4 (west), not {brief(action)}"
            )
        return move

    def _move(self, actions: dict[int, Any]) -> None:
        self._advance([actions.get(player, 0) for player in self.players])

    def _eliminate(self, ballots: list[int | None]) -> int:
        before = self.living
        self._advance([0 if ballot is None else MOVES + ballot for ballot in ballots])
        return next(player for player in before if self.fates[player])

    def _advance(self, actions: list[int]) -> None:
        self.grids.advance(np.array([actions], np.int64))
        world, players = self.grids.worlds[0], self.grids.players[0]
        self.tick, self.phase = int(world["tick"]), _PHASES[world["phase"]]
        self.winner = None if world["winner"] == NOBODY else int(world["winner"])
        self.fates = [_FATES[fate] for fate in players["fate"].tolist()]
        self.rewards = players["reward"].astype(float).tolist()

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        stride = self.settings.width + 2 * SIGHT

        def place(cell: int) -> list[int]:
            return [cell % stride - SIGHT, cell // stride - SIGHT]

        def having(flag: int) -> list[list[int]]:
            return [place(cell) for cell in np.flatnonzero(self.grids.cells[0] & flag).tolist()]

        vitals = ("energy", "health") if isinstance(self.settings, Survival) else ("energy",)
        bodies = [
            dict(zip("xy", place(int(player["cell"])), strict=True)) | {name: int(player[name]) for name in vitals}
            for player in self.grids.players[0]
        ]
        scenery = {"width": self.settings.width, "height": self.settings.height, "food": having(kernel.FOOD)}
        return scenery | {"storms": having(kernel.STORM), "storming": bool(self.grids.worlds["storming"][0])}, bodies
