"""`Batch`'s worlds when they are lagoons."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError
from ..habitats.survival.lagoon import Episode
from ..habitats.survival.seats import INFO
from ..habitats.survival.settings import Lagoon
from ..sim.seats.kernels import Account

Arrays = dict[str, NDArray[Any]]


def checked_actions(actions: ArrayLike, shape: tuple[int, ...], limit: float) -> NDArray[np.float32]:
    try:
        given = np.asarray(actions)
    except ValueError:
        given = np.asarray(None)
    if given.shape != shape or given.dtype.kind not in "iufb":
        raise InputError(f"Expected numbers of shape {shape}, not {given.dtype} of shape {given.shape}.")
    if not np.isfinite(given).all():
        raise InputError(f"Actions must be finite, and that at {np.argwhere(~np.isfinite(given))[0].tolist()} is not.")
    return given.astype(float, copy=False).clip(-limit, limit).astype(np.float32)


class Lagoons:
    def __init__(self, settings: Lagoon, seed: int, count: int, reseat: bool) -> None:
        self._settings, self._reseat, self._lines = settings, reseat, settings.mode == "line"
        self._seeds = (seed + np.arange(count)) % 2**53
        self._worlds = [Episode(settings, each).begin() for each in self._seeds.tolist()]
        self._senses = [world.senses() for world in self._worlds]
        self._ticks, self._done = np.zeros(count, int), np.zeros(count, bool)
        self._empty = np.zeros((count, settings.players), bool)

    def advance(self, actions: ArrayLike) -> None:
        settings, counts = self._settings, [len(world.members) for world in self._worlds]
        rows = (sum(counts),) if self._lines else self._empty.shape
        chosen = checked_actions(actions, (*rows, len(settings.anatomy.muscles)), settings.strongest)
        by_world = np.split(chosen, np.cumsum(counts)[:-1]) if self._lines else chosen
        self._ticks += 1
        vacancies = np.flatnonzero(self._empty.any(axis=1)).tolist() if self._reseat else []
        for number, (world, own) in enumerate(zip(self._worlds, by_world, strict=True)):
            if self._done[number]:
                self._begin_next(number)
            else:
                world.step(own if self._lines else own.take(world.members["seat"], axis=0))
                if number in vacancies:
                    self._done[number] = not world.fill(np.flatnonzero(self._empty[number]))
            self._senses[number] = self._worlds[number].senses()  # now, while that world is in the cache
        self._done |= self._ticks == settings.horizon

    def report(self) -> Arrays:
        accounts = np.array([world.accounts for world in self._worlds])
        self._empty = accounts[:, Account.MEMBERS] == 0
        if not self._reseat:
            self._done |= self._empty.all(axis=1)
        done = self._done[:, None]
        return self._observations() | {
            "rewards": accounts[:, Account.BORNE].astype(np.float32),
            "terminated": self._empty.copy(),
            "truncated": ~self._empty & done,
            "active": ~self._empty & ~done,
            "done": self._done.copy(),
            "tick": self._ticks.copy(),
            "seed": self._seeds.copy(),
            **{name: accounts[:, row].astype(float if name == "energy" else int) for name, row in INFO.items()},
        }

    def _observations(self) -> Arrays:
        if self._lines:
            counts = [len(world.members) for world in self._worlds]
            return {
                "observations": np.concatenate(self._senses),
                "world": np.repeat(np.arange(len(counts)), counts),
                "player": np.concatenate([world.members["seat"] for world in self._worlds]),
                "creature": np.concatenate([world.members["id"] for world in self._worlds]),
            }
        senses = np.zeros((*self._empty.shape, len(self._settings.anatomy.senses)), np.float32)
        for own, world, rows in zip(senses, self._worlds, self._senses, strict=True):
            own[world.members["seat"]] = rows
        return {"observations": senses}

    def _begin_next(self, number: int) -> None:
        self._seeds[number] = (self._seeds[number] + len(self._worlds)) % 2**53
        self._worlds[number] = Episode(self._settings, int(self._seeds[number])).begin()
        self._ticks[number], self._done[number] = 0, False
