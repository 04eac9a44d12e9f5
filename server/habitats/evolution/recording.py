"""A run's measures, taken as it goes. It is saved beside its world, and is fixed once the run has reached its end."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from ...native.arrays import Array
from ...sim.engine import Simulation
from .measures import MEASURES, Series, sample

EVERY = 100  # ticks between samples, at first
_THICK = 20_000  # ticks; samples are half as frequent from here, and again each time that the run doubles


class Run(NamedTuple):
    """What is being recorded."""

    label: dict[str, int | str]  # whose it is, in the terms of whoever began it
    until: int | None  # its last tick, if it has one


class Recording:
    def __init__(self, run: Run, series: Series, edits: list[int]) -> None:
        self.run = run
        self._ticks: list[int] = series.ticks.tolist()
        self._rows: list[Array] = list(series.values)
        self._edits = edits  # their events' numbers

    @classmethod
    def begin(cls, run: Run, sim: Simulation) -> Self:
        return cls(run, Series(np.array([sim.tick]), sample(sim)[None]), [])

    @classmethod
    def restore(cls, facts: dict[str, Any]) -> Self:
        series = Series.of(facts["ticks"], dict(zip(facts["names"], facts["values"].T, strict=True)))
        return cls(Run(facts["label"], facts["until"]), series, facts["edits"])

    def stored(self) -> dict[str, Any]:
        return self.run._asdict() | self.series()._asdict() | {"names": list(MEASURES), "edits": self._edits}

    @property
    def finished(self) -> bool:
        return self.run.until is not None and self._ticks[-1] >= self.run.until

    @property
    def edits(self) -> int:
        """Changes by hand. A drag is one, and a name, which changes no future, is none."""
        return len(self._edits)

    def series(self) -> Series:
        return Series(np.array(self._ticks, np.int64), np.array(self._rows))

    def due(self, tick: int) -> float:
        """The next tick to sample. Worlds that began together are sampled at the same ticks, however far each goes."""
        if self.finished:
            return math.inf
        last = self._ticks[-1]
        every = EVERY << ((last - self._ticks[0]) // _THICK).bit_length()
        return min((max(last, tick) // every + 1) * every, self.run.until or math.inf)

    def take(self, sim: Simulation) -> None:
        self._ticks.append(sim.tick)
        self._rows.append(sample(sim))

    def amend(self, sim: Simulation, last_event: int) -> None:
        """After a change that left the world at its furthest. Whatever a fork has undone is forgotten."""
        if self.finished:
            return
        while len(self._ticks) > 1 and self._ticks[-1] > sim.tick:
            self._ticks.pop()
            self._rows.pop()
        made = [event.number for event in sim.event_log.events if event.number > last_event and event.source]
        self._edits = [number for number in self._edits if number <= last_event] + made
