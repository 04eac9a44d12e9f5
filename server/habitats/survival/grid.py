"""The grid worlds' arrays, and one of those worlds as an episode."""

from functools import reduce
from operator import iadd
from typing import Any

import numpy as np

from ...common.errors import brief
from ...native.arrays import Array
from . import kernel
from .game import COUNCIL, DONE, VOTED_OUT, Choices, Game, IllegalMove, whole
from .kernel import MOVES, NOBODY, PLANE, SIGHT, VIEW
from .settings import Legacy, Survival

_PHASES: dict[float, str] = {kernel.MOVING: "move", kernel.COUNCIL: COUNCIL, kernel.DONE: DONE}
_FATES: dict[float, str | None] = {
    kernel.ALIVE: None,
    kernel.STARVED: "starved",
    kernel.STRUCK: "storm",
    kernel.WORN_OUT: "worn out",
    kernel.VOTED_OUT: VOTED_OUT,
}

_MOST_PLANES = 20_000  # 6 MB
_MOVES = frozenset(range(MOVES))
_ROWS = [[float(bits >> place & 1) for place in range(VIEW)] for bits in range(2**VIEW)]


class _Planes(dict[float, list[float]]):
    """The channels of views, by the numbers that `kernel.report` gives for them."""

    def __missing__(self, code: float) -> list[float]:
        if len(self) >= _MOST_PLANES:
            self.clear()
        if code <= 0:
            plane = [abs(code)] * PLANE
        else:
            bits, plane = int(code), []
            for shift in range(0, PLANE, VIEW):
                plane += _ROWS[bits >> shift & 2**VIEW - 1]
        self[code] = plane
        return plane


_plane = _Planes().__getitem__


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
        self._seats = set(self.players)
        self._channels = int(self.grids.rules["channels"])
        self._actions = np.zeros((1, settings.players), np.int64)
        self._view = np.zeros(self._channels * PLANE, np.float32)
        self._report = np.zeros(3 + settings.players * (2 + self._channels))
        self._read(self._actions[:0])

    def observations(self) -> list[Any]:
        """Joining planes that are already lists is much quicker than making 1,600 new floats."""
        codes, channels = self._planes, self._channels
        return [
            [0.0] * (channels * PLANE) if fate else reduce(iadd, map(_plane, codes[first : first + channels]), [])
            for fate, first in zip(self.fates, range(0, len(codes), channels), strict=False)
        ]

    def step(self, actions: Choices) -> None:
        """Plain moves for everyone alive need no closer look."""
        if self.phase == "move" and (moves := self._plain(actions)):
            self._advance(moves)
        else:
            super().step(actions)

    def _plain(self, actions: Choices) -> list[int] | None:
        if type(actions) is dict and actions.keys() <= self._seats and set(map(type, actions)) == {int}:
            actions = list(map(actions.get, self.players))
        if type(actions) is not list or len(actions) != len(self.fates):
            return None
        moves = [0 if fate else action for fate, action in zip(self.fates, actions, strict=False)]
        return moves if set(map(type, moves)) == {int} and _MOVES.issuperset(moves) else None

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
        self._actions[0] = actions
        self._read(self._actions)

    def _read(self, actions: Array) -> None:
        grids, count = self.grids, len(self.players)
        kernel.report(grids.rules, grids.worlds, grids.players, grids.cells, actions, self._view, self._report)
        report = self._report.tolist()
        self.tick, self.phase = int(report[0]), _PHASES[report[1]]
        self.winner = None if report[2] == NOBODY else int(report[2])
        self.fates = [_FATES[fate] for fate in report[3 : 3 + count]]
        self.rewards = report[3 + count : 3 + 2 * count]
        self._planes = report[3 + 2 * count :]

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
