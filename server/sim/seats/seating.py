"""`Seating`: a world in which some creatures do as agents say.

The tick takes an action in place of a brain's raw outputs, and moves the creature by the same arithmetic as any other.
The creature keeps its own brain, which is what its children inherit. So an agent that answers just as that brain would
leaves the world the same, bit for bit.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array, Records, zeros
from ..core.state import living
from ..core.tick import scratch_for_ticks
from ..engine import Simulation, Steering
from ..rules import in_guild
from . import kernels
from .kernels import MEMBER, Account

_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}


class Seating:
    """Change the world only through this. With `heirs`, every child that a member bears joins its seat."""

    def __init__(self, sim: Simulation, seats: int, guild: str, heirs: bool = False) -> None:
        self.sim, self.guild, self.heirs = sim, guild, heirs
        self.accounts = np.zeros((len(Account), seats))
        room = len(sim.state.life.roster)
        self._members, self._count = zeros(room, MEMBER), 0
        self._rows = np.full(room, -1)
        self._own_brains = np.zeros((0, sim.brain.muscles), np.float32)
        if not self.fill(np.arange(seats)):
            found = in_guild(sim.creatures()["diet"], guild).sum()
            raise InputError(
                f"The world of seed {sim.seed} has {found} {guild} at tick {sim.tick}, too few for {seats} players;"
                " try fewer players, the other guild, or an older or larger world."
            )

    @property
    def members(self) -> Records:
        """The driven creatures, with their `id` and `seat`. Rows of senses and of actions are in this order."""
        return self._members[: self._count]

    def fill(self, seats: Array) -> bool:
        """Give empty seats the guild's youngest, who have their lives ahead of them. False if there are too few."""
        creatures, slots = self.sim.state.life.creatures, living(self.sim.state)[::-1]
        free = in_guild(creatures["diet"], self.guild)
        free[self.members["slot"]] = False
        slots = slots[free[slots]][: len(seats)]
        if len(slots) < len(seats):
            return False
        new = self._members[self._count : self._count + len(seats)]
        new["slot"], new["seat"], new["id"], new["fed"] = slots, seats, creatures["id"][slots], creatures["fed"][slots]
        self._count += len(seats)
        self.accounts[:, seats] = 0
        self.accounts[Account.MEMBERS, seats] = 1
        self.accounts[Account.ENERGY, seats] = creatures["energy"][slots]
        return True

    def senses(self) -> Array:
        """What each member will sense in the coming tick."""
        sim = self.sim
        senses = np.empty((self._count, sim.brain.senses), np.float32)
        with sim.about_to_tick():
            _call(kernels.look, sim.state, self._scratch, self._members, self._rows, senses)
        return senses

    def step(self, actions: Array | None = None) -> None:
        """One tick, with a row of raw outputs for each member. With None, their own brains drive them."""
        sim = self.sim
        if actions is None:
            actions = self._own_brains
            sim.step(1)
        else:
            actions = np.array(actions, np.float32, order="C").reshape(self._count, sim.brain.muscles)
            sim.step(1, steering=Steering(self.members["slot"], actions))
        self._count = _call(kernels.settle, sim.state, self._members, self._count, actions, self.accounts, self.heirs)

    @functools.cached_property
    def _scratch(self) -> Any:
        return scratch_for_ticks(self.sim.state)


def _call(kernel: Any, *arguments: object) -> Any:
    """Every world has the same types, and checking them would cost more than the work. So only the first call does."""
    if kernel in _compiled:
        return _compiled[kernel](*arguments)
    result = kernel(*arguments)
    [_compiled[kernel]] = (each.entry_point for each in kernel.overloads.values())
    return result
