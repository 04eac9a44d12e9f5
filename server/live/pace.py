"""How fast a live world runs, and the commands that set it."""

import math
from collections import deque
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ..common.commands import Command

TICKS_A_SECOND = 60  # at 1×
SLOW_MOTION = 0.2
_MOST_ARREARS = 0.25  # seconds; a world that cannot keep up does not race afterwards
_METER_SPAN = 1.0  # seconds


class _Setting(BaseModel):
    """What is kept of a pace when its world is left."""

    speed: Annotated[float, Field(gt=0, allow_inf_nan=False)] | Literal["max"]
    paused: bool
    chosen: bool
    halted: bool
    may_open: bool
    stop_at: int | None = None


class Pace:
    def __init__(self, paused: bool = False, rate: float = TICKS_A_SECOND, held: bool = False) -> None:
        """A pace that is `held` starts paused, however its world was left."""
        self.paused = paused or held
        self.chosen = False  # whether a person chose that it be paused, or not
        self.halted = False  # whether the world paused itself
        self.frozen = False  # by a teacher, whatever its own viewers chose
        self.stop_at: int | None = None  # a tick at which it pauses, once
        self.wakes = TICKS_A_SECOND  # times a second, at most, that ticks are run
        self._held = held
        self.speed = rate / TICKS_A_SECOND  # infinite for "max"
        self.deserted = False  # it needs an audience, and has none
        self.opening: float | None = None  # stands in for `speed` while someone watches a young world
        self.may_open = True  # until someone chooses a speed
        self.lingering = False  # a viewer asks for slow motion
        self.may_linger = True  # until someone chooses a speed during it
        self.steps = 0  # ticks asked for one by one
        self._owed = 0.0
        self._then = math.nan
        self._marks: deque[tuple[float, int]] = deque()
        self._ticks = 0

    @property
    def slowed(self) -> bool:
        return self.lingering and self.may_linger and self.speed > SLOW_MOTION

    @property
    def wanted_rate(self) -> float:
        if self.paused or self.deserted or self.frozen:
            return 0
        return TICKS_A_SECOND * (SLOW_MOTION if self.slowed else self.opening or self.speed)

    def setting(self) -> dict[str, Any]:
        flags = {name: getattr(self, name) for name in ("paused", "chosen", "halted", "may_open", "stop_at")}
        return flags | {"speed": "max" if math.isinf(self.speed) else self.speed}

    def shown(self) -> dict[str, Any]:
        """To viewers."""
        return {"speed": self.setting()["speed"], "opening": self.opening, "slowed": self.slowed, "steps": self.steps}

    def adopt(self, setting: object) -> bool:
        """Become as `setting` once said, if this is what it gave."""
        try:
            known = _Setting.model_validate(setting)
        except ValidationError:
            return False
        self.speed = math.inf if known.speed == "max" else known.speed
        self.paused = known.paused
        self.chosen = known.chosen
        self.halted = known.halted
        self.may_open = known.may_open
        self.stop_at = known.stop_at
        return True

    def resume(self, setting: object) -> None:
        """After a restart. Only a person's own pause outlasts one."""
        usual = self.paused
        if self.adopt(setting) and (self._held or not self.chosen):
            self.chosen &= self.paused
            self.paused = usual
            self.halted = False

    def welcome(self, setting: object, paused: bool) -> None:
        """For another world: as it was left, or else as this one is going. A newborn does not wait for the dead."""
        if not self.adopt(setting):
            self.may_open = self.speed == 1
            self.paused &= not self.halted
            self.stop_at = None
            self.halted = False
        if paused:
            self.paused = self.chosen = True

    def room(self, tick: int) -> float:
        """The ticks that it may run from here."""
        return self.stop_at - tick if self.stop_at is not None and tick < self.stop_at else math.inf

    def reach(self, tick: int) -> None:
        if tick == self.stop_at:
            self.paused = self.chosen = True
            self.steps = 0
            self.stop_at = None

    def halt(self) -> None:
        self.halted |= not self.paused or self.steps > 0
        self.paused = True
        self.steps = 0

    def choose(self, speed: float) -> None:
        self.speed, self.opening, self.may_open, self.may_linger = speed, None, False, not self.lingering

    def due(self, now: float) -> float:
        """The ticks that should have run by now."""
        rate, elapsed = self.wanted_rate, 0 if math.isnan(self._then) else now - self._then
        self._then = now
        if math.isinf(rate):
            return rate
        self._owed = min(self._owed + rate * elapsed, 1 + rate * _MOST_ARREARS) if rate else 0
        return self._owed + self.steps

    def until_due(self) -> float:
        """Seconds from the last `due` to the next tick, or to the next few when they come thick and fast."""
        rate = self.wanted_rate
        if self.steps or math.isinf(rate):
            return 0
        return max(0, (max(rate / self.wakes, 1) - self._owed) / rate) if rate else math.inf

    def ran(self, ticks: int, now: float) -> None:
        stepped = min(ticks, self.steps)
        self.steps -= stepped
        self._owed = max(self._owed - (ticks - stepped), 0)
        self._ticks += ticks
        self._marks.append((now, self._ticks))
        while len(self._marks) > 2 and self._marks[1][0] < now - _METER_SPAN:
            self._marks.popleft()

    def measured_rate(self) -> float:
        if not self.wanted_rate or len(self._marks) < 2:
            return 0.0
        (start, first), (end, last) = self._marks[0], self._marks[-1]
        return (last - first) / (end - start) if end > start else 0.0

    def restart_meter(self) -> None:
        self._marks.clear()
        self._then = math.nan


class Control(Command):
    """Changes the pace, and so nothing about the world's future."""

    def apply(self, pace: Pace) -> None:
        raise NotImplementedError


class Pause(Control):
    name = "pause"
    paused: bool = True

    def apply(self, pace: Pace) -> None:
        pace.paused = self.paused
        pace.halted = False
        pace.steps = 0


class Speed(Control):
    name = "speed"
    speed: Annotated[float, Field(ge=0.1, le=40)] | Literal["max"]

    def apply(self, pace: Pace) -> None:
        pace.choose(math.inf if self.speed == "max" else self.speed)


class Rate(Control):
    name = "rate"
    rate: Annotated[float, Field(ge=0.1, le=10_000)]  # ticks a second

    def apply(self, pace: Pace) -> None:
        pace.choose(self.rate / TICKS_A_SECOND)


class Step(Control):
    name = "step"
    ticks: Annotated[int, Field(ge=1, le=1_000_000)] = 1

    def apply(self, pace: Pace) -> None:
        pace.paused = True
        pace.steps += self.ticks


class RunTo(Control):
    """Play at the present speed, and pause at a tick."""

    name = "runTo"
    tick: Annotated[int, Field(ge=1, lt=2**53)]

    def apply(self, pace: Pace) -> None:
        pace.paused = False
        pace.stop_at = self.tick


CONTROLS = (Pause, Speed, Rate, Step, RunTo)
