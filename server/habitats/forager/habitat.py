"""The bug as its runner and its viewers see it."""

import logging
from collections import deque
from collections.abc import Hashable, Set
from typing import Any

from ...live.habitat import Builder, FrameEncoder, Habitat, Halt, Replacement
from ...saves import Save
from . import portrayal
from .archive import from_save, status_of, to_save
from .life import Life, policy_named
from .terrain import PLACE

_TRAIL = 32  # ticks

log = logging.getLogger("terrarium")


class Forager(Habitat):
    def __init__(self, life: Life) -> None:
        self.life = life
        self._about = portrayal.about(life)
        self._trail = deque([PLACE[life.meadow.cell]], _TRAIL)

    @property
    def tick(self) -> int:
        return self.life.meadow.tick

    @property
    def label(self) -> str:
        return self.life.label

    def step(self, ticks: int) -> None:
        meadow = self.life.meadow
        for _ in range(ticks):
            if meadow.alive:
                self.life.step()
                self._trail.append(PLACE[meadow.cell])
            if not meadow.alive:
                raise Halt

    def view(self, interests: Set[Hashable]) -> dict[str, Any]:
        return {
            "about": self._about,
            "moment": portrayal.moment(self.life),
            "trail": list(self._trail),
            "history": portrayal.history(self.life),
        }

    def status(self) -> dict[str, Any]:
        return status_of(self.life)

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(self.life)


class ForagerEncoder(FrameEncoder):
    """Sends only the parts of a view that have changed."""

    def __init__(self) -> None:
        self._sent: dict[str, Any] = {}

    def frame(self, view: dict[str, Any]) -> dict[str, Any]:
        sent, self._sent = self._sent, view
        return {name: part for name, part in view.items() if part != sent.get(name)}


class NewBug(Replacement):
    name = "new"
    seed: int | None = None
    policy: str = "learner"

    def build(self) -> Habitat:
        return Forager(Life.born(self.seed, policy_named(self.policy)))


def opener(save: Save) -> Builder:
    life = from_save(save, log.warning)
    return lambda: Forager(life)
