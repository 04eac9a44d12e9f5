"""`World`: the evolving terrarium, for Python programs."""

import operator
import os
import warnings
from collections.abc import Mapping
from typing import Any, Self

from . import saves
from .common.commands import parse_command
from .common.errors import InputError, brief
from .native.arrays import Array
from .saves.worldfile import from_save, to_save
from .sim.commands import EDITS
from .sim.engine import Simulation
from .sim.queries import QUERIES
from .sim.recipe import make_recipe
from .sim.snapshot import snapshot
from .sim.tables.columns import CREATURES


class World:
    """A world of evolving creatures. Use each one from one thread at a time.

    `rules` maps knob names to values, and applies after `scale`. Without a `seed` a fresh one is drawn.
    `threads` never changes a result; None measures and takes whatever is fastest.
    """

    def __init__(
        self,
        preset: str | None = None,
        seed: int | None = None,
        rules: Mapping[str, float] | None = None,
        *,
        scale: float = 1,
        threads: int | None = 1,
    ) -> None:
        self._sim = Simulation.create(make_recipe(preset, seed, scale, rules), threads)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, threads: int | None = 1) -> Self:
        world = cls.__new__(cls)
        parts = from_save(saves.read(path), lambda message: warnings.warn(message, stacklevel=4))
        world._sim = Simulation(parts, threads)
        return world

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole world, atomically: as JSON if the name ends in `.json`."""
        saves.write(to_save(self._sim.parts()), path)

    def step(self, n: int = 1) -> None:
        if isinstance(n, bool) or not hasattr(n, "__index__") or n < 0:
            raise InputError(f"A world steps a whole number of ticks, 0 or more, not {brief(n)}.")
        self._sim.step(operator.index(n))

    def snapshot(self) -> dict[str, Any]:
        return snapshot(self._sim)

    @property
    def creatures(self) -> dict[str, Array]:
        """The living, in order of birth, as a copy of each column by its name."""
        creatures = self._sim.creatures()
        return {column.name: creatures[column.name].copy() for column in CREATURES.saved}

    @property
    def rules(self) -> dict[str, float]:
        """A copy of every knob's value."""
        return dict(self._sim.rules)

    def set_rules(self, changes: Mapping[str, float]) -> None:
        """Change knobs from the next tick on: all of them or, after an error, none."""
        self._sim.set_rules(changes, "Python")

    def apply(self, command: str, **arguments: object) -> Any:
        """Send any command that the page or an agent could, such as `apply("cull", guild="hunters")`."""
        edit = parse_command(arguments | {"type": command}, EDITS)
        return edit.apply(self._sim, "Python").result

    def ask(self, query: str, **arguments: object) -> Any:
        """Ask anything that the page or an agent could, such as `ask("family", id=12)`."""
        return parse_command(arguments | {"type": query}, QUERIES).answer(self._sim)
