"""A pupil's world: the whole terrarium, within bounds that keep it from costing the others anything."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from ..common.commands import Change
from ..common.errors import InputError
from ..habitats.evolution.habitat import Evolution
from ..lessons.size import check_size
from ..live.dispatcher import PERSON
from ..sim.control.commands import Clone, Found, Release, SetRules, Sow
from ..sim.engine import Simulation
from ..sim.rules import changed

REWIND_BUDGET = 24 * 2**20
_MOST_DOTS = 700  # in a thumbnail


class Thumbnail(NamedTuple):
    """A world as the teacher sees it."""

    tick: int
    pop: int
    aspect: float
    dots: bytes  # a byte each for x, then for y, then for diet


class PupilWorld(Evolution):
    def __init__(
        self, sim: Simulation, locked: Callable[[], Collection[str]], on_finish: Callable[["PupilWorld"], None]
    ) -> None:
        super().__init__(sim)
        self.timeline.budget = REWIND_BUDGET
        self.timeline.spill = None
        self._locked = locked
        self._on_finish = on_finish

    def step(self, ticks: int) -> None:
        running = self.recording if self.recording and not self.recording.finished else None
        super().step(ticks)
        if running and running.finished:
            self._on_finish(self)

    def apply(self, change: Change, source: str) -> object:
        sim = self.sim
        if isinstance(change, SetRules):
            rules = changed(sim.rules, change.rules, sim.declared)
            check_size(rules)
            held = [name for name in self._locked() if rules.get(name) != sim.rules.get(name)]
            if held and source == PERSON:
                raise InputError(f"Your teacher has locked {held[0]}.")
        elif isinstance(change, Release | Found | Clone):
            check_size(sim.rules, pop=sim.pop + getattr(change, "count", 1))
        elif isinstance(change, Sow):
            check_size(sim.rules, plants=sim.standing_plants() + change.count)
        return super().apply(change, source)

    def thumbnail(self) -> Thumbnail:
        sim = self.sim
        creatures = sim.creatures()[:: sim.pop // _MOST_DOTS + 1]
        width, height = sim.rules["world.width"], sim.rules["world.height"]
        dots = np.stack([creatures["x"] / width, creatures["y"] / height, creatures["diet"]]) * 255
        return Thumbnail(sim.tick, sim.pop, width / height, dots.astype(np.uint8).tobytes())
