"""`Batch`: many grid worlds in one kernel call, as numpy arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError, brief
from ..common.numbers import checked_seed, chosen_seed
from ..habitats.survival.game import whole
from ..habitats.survival.settings import Legacy, make_settings

MAX_SEATS = 2**18  # worlds times players: 200 MiB of observations

Arrays = dict[str, NDArray[Any]]


class Batch:
    """World k plays the episodes of seeds `seed + k`, `seed + k + worlds`, and so on, just as `Environment` would."""

    def __init__(self, id: str, worlds: int, seed: int | None = None, **settings: Any) -> None:
        checked = make_settings(id, settings)
        if not isinstance(checked, Legacy):
            raise InputError(f"Only the grid worlds come in batches, and {checked.env} is not one.")
        most = MAX_SEATS // checked.players
        if (count := whole(worlds)) is None or not 1 <= count <= most:
            raise InputError(f"A batch holds 1 to {most:,} worlds of {checked.players} players, not {brief(worlds)}.")
        self._settings = checked
        self._count = count
        self._seed = None if seed is None else checked_seed(seed)
        self._begun = False  # an unseeded batch draws its seed at first use, so that copies made before then differ

    def reset(self, seed: int | None = None) -> Arrays:
        """Begin every world again from the first seed: this one, or the last that was given."""
        from ..habitats.survival.grid import Grids

        self._seed = chosen_seed(self._seed if seed is None else seed)
        self._begun = True
        self._grids = Grids(self._settings, self._seed, self._count)
        return self._report()

    def step(self, actions: ArrayLike) -> Arrays:
        """An integer for each world and player: a move or, where a council sits, 5 + the player to vote for.

        Inactive seats' are ignored. A world that was `done` begins its next episode instead.
        """
        if not self._begun:
            self.reset()
        self._grids.advance(self._checked(actions))
        return self._report()

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        from ..habitats.survival.kernel import MOVES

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

    def _report(self) -> Arrays:
        from ..habitats.survival.kernel import ALIVE, COUNCIL, DONE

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
