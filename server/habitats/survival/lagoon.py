"""lagoon-v1: a policy against the brains that evolution made, scored against those brains in its own place."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np

from ...common.errors import InputError, brief
from ...native.arrays import Array
from ...saves.worldfile import from_save
from ...sim.brain.layout import MUSCLES
from ...sim.engine import Simulation
from ...sim.rules import in_guild
from ...sim.seats.kernels import Account
from ...sim.seats.seating import Seating
from .game import DONE, IllegalMove
from .opponents import opponents
from .seats import SeatedGame, is_finite, taken_over
from .settings import Lagoon

LEAD_IN = 100  # ticks under the episode's own luck, so that each seed has other creatures to seat


class Episode:
    """What an episode starts from, whichever interface plays it."""

    def __init__(self, settings: Lagoon, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self._save = opponents(settings, seed)

    def begin(self) -> Seating:
        """Each call gives an exact twin of the last."""
        settings = self.settings
        sim = Simulation(from_save(self._save, warnings.warn, settings.laws))
        taken_over(sim, settings.rules, self.seed)
        sim.step(LEAD_IN)
        return Seating(sim, settings.players, settings.guild, heirs=settings.mode == "line")

    @cached_property
    def twin(self) -> Seating:
        """Played to the end by the seats' own brains."""
        twin = self.begin()
        for _ in range(self.settings.horizon):
            if len(twin.members) or self.settings.mode == "line":  # a line's natives are wanted at the horizon
                twin.step()
        return twin

    def score(self, played: Seating) -> dict[str, Any]:
        earned, twin_earned = played.accounts[Account.CHILDREN], self.twin.accounts[Account.CHILDREN]
        score = {
            "score": float(earned.sum() / twin_earned.sum()) if twin_earned.any() else None,
            "returns": earned.tolist(),
            "twinReturns": twin_earned.tolist(),
        }
        if self.settings.mode == "line":
            shares = _shares(played)
            score |= {"shares": shares, "twinShares": _shares(self.twin), "tookOver": sum(shares) > 0.5}
        return score


def _shares(seating: Seating) -> list[float]:
    """Of the guild's living members, for each seat's line."""
    creatures, members = seating.sim.creatures(), seating.members
    guild = creatures["id"][in_guild(creatures["diet"], seating.guild)]
    counts = np.bincount(members["seat"][np.isin(members["id"], guild)], minlength=seating.accounts.shape[1])
    return list((counts / max(len(guild), 1)).tolist())


class LagoonGame(SeatedGame):
    settings: Lagoon

    def __init__(self, settings: Lagoon, seed: int) -> None:
        self._episode = Episode(settings, seed)
        super().__init__(settings, seed, self._episode.begin())

    def observations(self) -> list[Any]:
        if self.settings.mode == "life":
            return super().observations()
        senses, seats = self.seating.senses(), self.seating.members["seat"]
        return [senses[seats == seat].tolist() for seat in self.players]

    def checked(self, player: int, action: Any) -> list[Any]:
        values = action.tolist() if isinstance(action, np.ndarray) else action
        if self.settings.mode == "life":
            return self._muscles(player, values)
        members = int(self.seating.accounts[Account.MEMBERS, player])
        if not isinstance(values, list | tuple) or len(values) != members:
            raise IllegalMove(
                player, f"must choose a list with an action for each of its {members}, not {brief(action)}"
            )
        return [self._muscles(player, each.tolist() if isinstance(each, np.ndarray) else each) for each in values]

    def score(self) -> dict[str, Any]:
        if self.phase != DONE:
            raise InputError("An episode has a score only once it is over.")
        return self._episode.score(self.seating)

    def _muscles(self, player: int, values: Any) -> list[float]:
        """The muscles of users' laws may be left out, and then rest."""
        names, limit = self.seating.sim.brain.muscle_names, self.settings.strongest
        if not (
            isinstance(values, list | tuple) and len(values) in (MUSCLES, len(names)) and all(map(is_finite, values))
        ):
            raise IllegalMove(player, f"must choose finite numbers for [{', '.join(names)}], not {brief(values)}")
        return [float(min(max(value, -limit), limit)) for value in values] + [-limit] * (len(names) - len(values))

    def _rows(self, actions: dict[int, Any]) -> Array:
        if self.settings.mode == "life":
            return super()._rows(actions)
        waiting = {seat: iter(rows) for seat, rows in actions.items()}
        return np.array([next(waiting[seat]) for seat in self.seating.members["seat"].tolist()])

    def _rewards(self) -> list[float]:
        return list(self.seating.accounts[Account.BORNE].tolist())
