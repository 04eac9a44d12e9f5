"""A live world that samples every measure as it runs."""

import numpy as np

from ..habitats.evolution.habitat import Evolution
from ..native.arrays import Array
from ..saves.session import Session
from ..sim.engine import Simulation
from .charted import MEASURES, Series

EVERY = 100  # ticks between samples, at first
_MOST_SAMPLES = 200

Samples = dict[int, Array]  # by tick, a value for each of `MEASURES`


def sample(sim: Simulation) -> Array:
    creatures = sim.creatures()
    return np.array([measure.of(sim, creatures) for measure in MEASURES.values()], float)


class Measured(Evolution):
    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self.trial: tuple[str, str, int] | None = None  # for someone alone: the lesson, the group and the seed
        self._every = EVERY
        self._samples: Samples = {sim.tick: sample(sim)}

    def opening_speed(self) -> float | None:
        return None

    def step(self, ticks: int) -> None:
        goal = self.tick + ticks
        while self.tick < goal:
            super().step(min(goal - self.tick, self._every - self.tick % self._every))
            if self.tick % self._every == 0:
                self._samples[self.tick] = sample(self.sim)
            if len(self._samples) > _MOST_SAMPLES:
                self._every *= 2
                self._samples = {tick: row for tick, row in self._samples.items() if tick % self._every == 0}

    def series(self) -> Series:
        """Up to its horizon: what came after a fork is no longer this world's."""
        ticks = sorted(tick for tick in self._samples if tick <= self.horizon)
        rows = [self._samples[tick] for tick in ticks]
        return Series(np.array(ticks, np.int64), np.array(rows).reshape(-1, len(MEASURES)))

    def past(self) -> Session:
        past, series = super().past(), self.series()
        samples = {"every": self._every, "names": list(MEASURES), "ticks": series.ticks, "values": series.values}
        return Session(past.facts | {"samples": samples}, past.pieces)

    def recall(self, past: Session) -> None:
        super().recall(past)
        if samples := past.facts.get("samples"):
            named = (dict(zip(samples["names"], row, strict=True)) for row in samples["values"])
            rows = (np.array([row.get(name, np.nan) for name in MEASURES]) for row in named)
            self._samples = dict(zip(samples["ticks"].tolist(), rows, strict=True))
            self._every = samples["every"]
