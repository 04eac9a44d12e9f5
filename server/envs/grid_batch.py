"""`Batch`'s worlds when they are grids, which one kernel call steps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError
from ..habitats.survival.grid import Grids
from ..habitats.survival.kernel import ALIVE, COUNCIL, DONE, MOVES
from ..habitats.survival.settings import Legacy


class GridWorlds:
    def __init__(self, settings: Legacy, seed: int, count: int) -> None:
        self._grids = Grids(settings, seed, count)

    def advance(self, actions: ArrayLike) -> None:
        self._grids.advance(self._checked(actions))

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        active, council = self._active, self._council
        try:
            given = np.asarray(actions)
        except ValueError:
            given = np.asarray(None)
        if given.shape != active.shape or given.dtype.kind not in "iu":
            raise InputError(f"Expected integers of shape {active.shape}, not {given.dtype} of shape {given.shape}.")
        chosen = np.ascontiguousarray(given * active, np.int64)
        legal = (chosen >= 0) & (chosen < MOVES)
        if council.any():
            seats, targets = np.arange(active.shape[1]), chosen[council] - MOVES
            seated = targets.clip(0, seats[-1])
            legal[council] = (targets == seated) & (targets != seats) & np.take_along_axis(active[council], seated, 1)
        if (fouls := active & ~legal).any():
            world, player = np.argwhere(fouls)[0]
            wanted = f"{MOVES} + another living player" if council[world] else f"a move from 0 to {MOVES - 1}"
            raise InputError(f"Player {player} of world {world} must choose {wanted}, not {given[world, player]}.")
        return chosen

    def report(self) -> dict[str, NDArray[Any]]:
        worlds, players = self._grids.worlds, self._grids.players
        done = worlds["phase"] == DONE
        terminated = (players["fate"] != ALIVE) | (worlds["winner"][:, None] == np.arange(players.shape[1]))
        self._active, self._council = ~terminated & ~done[:, None], worlds["phase"] == COUNCIL
        return {
            "observations": self._grids.views(),
            "rewards": players["reward"].astype(np.float32),
            "terminated": terminated,
            "truncated": ~terminated & done[:, None],
            "active": self._active.copy(),
            "council": self._council.copy(),
            "done": done,
            "tick": worlds["tick"].copy(),
            "seed": worlds["seed"].copy(),
        }
