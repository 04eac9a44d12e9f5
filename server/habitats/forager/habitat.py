"""The bug as its runner sees it."""

import logging
from collections import deque
from collections.abc import Hashable, Set
from typing import Any

from ...live.habitat import Builder, Habitat, Halt
from ...saves import Save
from . import frames
from .life import Life
from .saving import from_save, status_of, to_save
from .terrain import PLACE

_TRAIL = 32  # ticks

log = logging.getLogger("terrarium")


class Forager(Habitat):
    def __init__(self, life: Life) -> None:
        self.life = life
        self._about = frames.about(life)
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
            "moment": frames.moment(self.life),
            "trail": list(self._trail),
            "history": frames.history(self.life),
        }

    def status(self) -> dict[str, Any]:
        return status_of(self.life)

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(self.life)


def opener(save: Save) -> Builder:
    life = from_save(save, log.warning)
    return lambda: Forager(life)
