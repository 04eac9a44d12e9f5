"""`Batch`: many worlds in one call, as numpy arrays."""

from typing import Any, Protocol

from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError, brief
from ..common.numbers import checked_seed, chosen_seed
from ..habitats.survival.game import whole
from ..habitats.survival.settings import Lagoon, Legacy, make_settings

MAX_SEATS = 2**18  # worlds times players: 200 MiB of observations
MAX_LAGOONS = 256

Arrays = dict[str, NDArray[Any]]


class _Worlds(Protocol):
    def advance(self, actions: ArrayLike) -> None: ...

    def report(self) -> Arrays: ...


class Batch:
    """World k plays the episodes of seeds `seed + k`, `seed + k + worlds`, and so on, just as `Environment` would.

    With `reseat`, a seat of lagoon-v1 whose creature has died spends the next step taking another.
    """

    def __init__(self, id: str, worlds: int, seed: int | None = None, *, reseat: bool = False, **settings: Any) -> None:
        checked = make_settings(id, settings)
        if not isinstance(checked, Legacy | Lagoon):
            raise InputError(f"Only the grid worlds and lagoon-v1 come in batches, and {checked.env} is not one.")
        if reseat and not (isinstance(checked, Lagoon) and checked.mode == "life"):
            raise InputError('Only lagoon-v1, in the mode "life", can give a seat another creature.')
        most = MAX_LAGOONS if isinstance(checked, Lagoon) else MAX_SEATS // checked.players
        if (count := whole(worlds)) is None or not 1 <= count <= most:
            raise InputError(f"A batch holds 1 to {most:,} worlds of {checked.players} players, not {brief(worlds)}.")
        self._settings, self._count, self._reseat = checked, count, bool(reseat)
        self._seed = None if seed is None else checked_seed(seed)
        self._worlds: _Worlds | None = None  # an unseeded batch draws its seed at first use, so that copies differ

    def reset(self, seed: int | None = None) -> Arrays:
        """Begin every world again from the first seed: this one, or the last that was given."""
        self._seed = chosen_seed(self._seed if seed is None else seed)
        if isinstance(self._settings, Lagoon):
            from .lagoon_batch import Lagoons

            self._worlds = Lagoons(self._settings, self._seed, self._count, self._reseat)
        else:
            from .grid_batch import GridWorlds

            self._worlds = GridWorlds(self._settings, self._seed, self._count)
        return self._worlds.report()

    def step(self, actions: ArrayLike) -> Arrays:
        """For each world and player: a move or, where a council sits, 5 + the player to vote for; or a row of muscles.

        Inactive seats' are ignored. A world that was `done` begins its next episode instead.
        """
        if self._worlds is None:
            self.reset()
        assert self._worlds
        self._worlds.advance(actions)
        return self._worlds.report()
