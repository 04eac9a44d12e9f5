"""The bug as its runner sees it."""

import logging
from collections import deque
from collections.abc import Hashable, Set
from typing import Any

from ...live.habitat import Builder, Habitat, Halt
from ...live.sketch import AMBER, GREEN, GREY, RED, Dot, sketch
from ...saves import Save
from ...saves.cards import Summary
from . import frames
from .life import Life
from .saving import from_save, status_of, to_save
from .terrain import HEIGHT, PLACE, WIDTH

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

    def summary(self) -> Summary:
        meadow = self.life.meadow
        marks = [(PLACE[rock], 0.45, GREY) for rock in meadow.rocks]
        marks += [(PLACE[site], 0.3, GREEN) for site in meadow.sites]
        marks += [(place, 0.1, AMBER) for place in self._trail]
        marks.append((PLACE[meadow.cell], 0.42, AMBER if meadow.alive else RED))
        dots = [Dot(x + 0.5, y + 0.5, radius, colour) for (x, y), radius, colour in marks]
        title = f"{self.life.policy}, seed {meadow.seed}"
        digest = self.status()["hash"]
        return Summary(self.label, title, self.tick, int(meadow.alive), digest, lambda: sketch(WIDTH, HEIGHT, dots))


def opener(save: Save) -> Builder:
    life = from_save(save, log.warning)
    return lambda: Forager(life)
