"""Running the ticks that a live world's pace says are due, in slices between which commands are heard."""

import logging
import time

from .habitat import Halt, Trouble
from .pace import Pace
from .stage import Stage

log = logging.getLogger("terrarium")

_PATIENCE = 0.005  # seconds between tries at a world that is waiting for something


class Stepper:
    def __init__(self, pace: Pace, slice_seconds: float) -> None:
        self.next_try = 0.0
        self.halted = ""  # why the world would not go on, if it told
        self._pace, self._slice = pace, slice_seconds
        self._tick_cost = 1.0

    def start_afresh(self) -> None:
        self._tick_cost, self.halted = 1.0, ""

    def advance(self, stage: Stage, watched: bool, free_at: float) -> bool:
        """Returns whether any tick was tried."""
        habitat, pace = stage.habitat, self._pace
        pace.opening = habitat.opening_speed() if pace.may_open and watched else None
        started = time.monotonic()
        ticks = int(min(pace.due(started), 1 + self._slice / self._tick_cost, pace.room(habitat.tick)))
        if not ticks or started < free_at:
            return False
        before = habitat.tick
        try:
            habitat.step(ticks)
            self.halted = ""
        except Halt as halt:
            why = str(halt) if isinstance(halt, Trouble) else ""
            if why and why != self.halted:
                log.warning("%s", why)
            self.halted = why
            pace.halt()
        now, ran = time.monotonic(), habitat.tick - before
        self.next_try = now + _PATIENCE * (ran < ticks)
        if ran:
            self._tick_cost = max((now - started) / ran, 1e-7)
            pace.ran(ran, now)
            pace.reach(habitat.tick)
            stage.touch(edited=pace.paused and not pace.steps)
        pace.due(now)
        return True
