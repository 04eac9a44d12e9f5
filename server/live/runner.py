"""The one thread that touches a live world: it steps, answers commands between ticks, and publishes scenes."""

import contextlib
import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Hashable, Set
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ..common.commands import Change, Command, Query
from ..common.errors import InputError
from .autosaver import Autosaver
from .habitat import Builder, Habitat, Halt, Kind, Replacement
from .pace import CONTROLS, Control, Pace, Pause, Step

FRAMES_A_SECOND = 30
_SLICE = 0.008  # seconds of ticks between looks at the command queue
_PATIENCE = 0.005  # seconds between tries at a world that is waiting for something
_VIEWING_SHARE = 0.05  # of this thread's time, at most

log = logging.getLogger("terrarium")


class BringBack(Command):
    name = "bringBack"
    number: Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Scene:
    view: Any  # None until the world is built
    run: dict[str, Any]


class Runner:
    def __init__(
        self, kind: Kind, build: Builder, autosaver: Autosaver, paused: bool = False, notice: str = ""
    ) -> None:
        self.kind = kind
        self.commands: tuple[type[Command], ...] = (*kind.commands, *CONTROLS, BringBack)
        self.autosaver = autosaver
        self.pace = Pace(paused or kind.starts_paused, kind.rate)
        self.pace.deserted = kind.needs_audience
        self.holder: object = None
        self.on_scene: Callable[[], object] = lambda: None
        self._build: Builder | None = build
        self._habitat: Habitat | None = None
        self._notice, self._fault = notice, ""
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._live, name=f"{kind.name} runner", daemon=True)
        self._stopping = False
        self._tick_cost = 1.0
        self._interests: Set[Hashable] = frozenset()
        self.watched = self._asked = False
        self._stale = True
        self._next_scene = self._next_try = 0.0
        self._resting: list[Future[None]] = []
        self.scene = Scene(None, self._run_state())

    # Any thread may call these.

    @property
    def ready(self) -> bool:
        return self._habitat is not None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once the world is saved. A world still compiling has nothing to save."""
        self._stopping = True
        self._jobs.put(lambda: None)
        if self.ready:
            self._thread.join()

    def call(self, work: Callable[[Habitat], Any]) -> "Future[Any]":
        """Run `work` between two ticks."""
        future: Future[Any] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    if self._habitat is None:
                        raise InputError(self._fault)
                    future.set_result(work(self._habitat))
                except Exception as error:
                    future.set_exception(error)

        self._jobs.put(job)
        return future

    def submit(self, command: Command, source: str, then: Control | None = None) -> "Future[Any]":
        """`then` follows a command that succeeds, before any tick."""

        def work(habitat: Habitat) -> object:
            result = self._obey(command, source, habitat)
            if then:
                self._obey(then, source, habitat)
            return result

        return self.call(work)

    def load(self, build: Builder, source: str, then: Control | None = None) -> "Future[Any]":
        def work(habitat: Habitat) -> None:
            self._replace(habitat, build)
            self.autosaver.note(habitat.tick, source, {"type": "load"})
            if then:
                self._obey(then, source, habitat)

        return self.call(work)

    def hold(self, holder: object, command: Pause | Step, source: str) -> "Future[bool]":
        """For whoever counts ticks. A `Pause` takes hold of the world, and anyone else who pauses, plays, steps or
        replaces it breaks that hold. A `Step` is then refused, with False."""

        def work(habitat: Habitat) -> bool:
            if held := isinstance(command, Pause) or self.holder is holder:
                self._obey(command, source, habitat)
                self.holder = holder
            return held

        return self.call(work)

    def let_go(self, holder: object) -> None:
        def job() -> None:
            if self.holder is holder:
                self._break_hold()

        self._jobs.put(job)

    def rested(self) -> "Future[None]":
        """Done once the ticks that `Step` commands asked for have run, or been called off."""
        future: Future[None] = Future()
        self._jobs.put(lambda: self._resting.append(future))
        return future

    def status(self) -> "Future[Any]":
        return self.call(lambda habitat: self.pulse() | habitat.status())

    def pulse(self) -> dict[str, Any]:
        rate = round(self.pace.measured_rate(), 1) if self.ready else 0.0
        return {"ready": self.ready, "paused": self.pace.paused, "ticksPerSecond": rate}

    def ask(self) -> None:
        """A viewer is ready for a newer scene. Without one, none is made."""
        if not self._asked:
            self._asked = True
            self._jobs.put(lambda: None)

    def attend(self, interests: Set[Hashable], watched: bool, lingering: bool) -> None:
        """What the viewers now want, between them."""

        def job() -> None:
            self._interests, self.watched, self._stale = interests, watched, True
            self.pace.lingering, self.pace.deserted = lingering, self.kind.needs_audience and not watched
            self.pace.may_linger |= not lingering

        self._jobs.put(job)

    # The rest runs on the runner's own thread.

    def _live(self) -> None:
        with self._faults():
            self._habitat = self._warmed(self._build)
            self.autosaver.touch(urgent=True)
        self._build = None
        while not self._stopping:
            self._work_queue(self._idle_time())
            with self._faults():
                self._advance()
            with self._faults():
                self._publish()
            while self._resting and not self.pace.steps:
                if (future := self._resting.pop()).set_running_or_notify_cancel():
                    future.set_result(None)
        self.autosaver.close(None if self._fault else self._habitat)
        if self._habitat:
            self._habitat.close()

    def _warmed(self, build: Builder | None) -> Habitat:
        """A new world with its kernels compiled, so that `ready` means able to move."""
        assert build is not None
        habitat = build()
        habitat.warm_up()
        return habitat

    @contextlib.contextmanager
    def _faults(self) -> Any:
        try:
            yield
        except Exception as error:
            if not self._fault:
                log.exception("The world stopped on an internal error.")
            self._fault = f"The world stopped on an internal error ({error!r:.200}). Its last good save is untouched."
            self.pace.paused, self.pace.steps, self._asked = True, 0, False
            self.scene = Scene(self.scene.view, self._run_state())
            self.on_scene()

    def _idle_time(self) -> float:
        now = time.monotonic()
        until_scene = self._next_scene - now if self._asked and self._stale else math.inf
        return max(0, min(max(self.pace.until_due(), self._next_try - now), until_scene, 0.5))

    def _work_queue(self, wait: float) -> None:
        with contextlib.suppress(queue.Empty):
            self._jobs.get(wait > 0, wait)()
            deadline = time.monotonic() + _SLICE  # a flood of commands must not stop the clock
            while time.monotonic() < deadline:
                self._jobs.get_nowait()()

    def _advance(self) -> None:
        habitat, pace = self._habitat, self.pace
        if habitat is None or self._fault:
            pace.paused, pace.steps = True, 0
            return
        pace.opening = habitat.opening_speed() if pace.may_open and self.watched else None
        started = time.monotonic()
        if ticks := int(min(pace.due(started), 1 + _SLICE / self._tick_cost)):
            before = habitat.tick
            try:
                habitat.step(ticks)
            except Halt:
                pace.paused, pace.steps = True, 0
            now, ran = time.monotonic(), habitat.tick - before
            self._next_try = now + _PATIENCE * (ran < ticks)
            if ran:
                self._tick_cost = max((now - started) / ran, 1e-7)
                pace.ran(ran, now)
                self.autosaver.touch()
            pace.due(now)
            self._stale = True
        self.autosaver.tend(habitat)

    def _publish(self) -> None:
        started = time.monotonic()
        self._stale |= self._trouble() != self.scene.run["trouble"]
        if not (self._asked and self._stale and started >= self._next_scene - 0.004):
            return
        self._asked = self._stale = False
        self.scene = Scene(self._habitat and self._habitat.view(self._interests), self._run_state())
        cost = min(time.monotonic() - started, 0.02)
        self._next_scene = started + max(1 / FRAMES_A_SECOND, cost / _VIEWING_SHARE)
        self.on_scene()

    def _obey(self, command: Command, source: str, habitat: Habitat) -> object:
        if isinstance(command, Query):
            return habitat.answer(command)
        result, tick = None, habitat.tick
        if isinstance(command, Control):
            if isinstance(command, Pause | Step) and self.holder:
                self._break_hold()
            command.apply(self.pace)
            self.pace.restart_meter()
        elif isinstance(command, Change):
            if command.erases or (command.forks and habitat.horizon > habitat.tick):
                self.autosaver.keep(habitat)
            result = habitat.apply(command, source)
            if command.erases or habitat.tick != tick:
                self._break_hold()
            self.autosaver.touch()
        elif isinstance(command, Replacement):
            self._replace(habitat, command.build)
        elif isinstance(command, BringBack):
            self._replace(habitat, self.kind.opener(self.autosaver.store.kept(command.number)))
        self._stale = True
        self.autosaver.note(tick, source, {"type": command.name} | command.model_dump(mode="json"))
        return result

    def _replace(self, outgoing: Habitat, build: Builder) -> None:
        incoming = self._warmed(build)
        try:
            self.autosaver.keep(outgoing)
        except InputError:
            incoming.close()
            raise
        outgoing.close()
        self._habitat, self._notice, self._fault, self._tick_cost, self._stale = incoming, "", "", 1.0, True
        self._break_hold()
        self.pace.may_open = self.pace.speed == 1
        self.pace.restart_meter()
        self.autosaver.touch(urgent=True)

    def _break_hold(self) -> None:
        self.holder, self.pace.steps, self._stale = None, 0, True

    def _trouble(self) -> str:
        return self._fault or self.autosaver.trouble

    def _run_state(self) -> dict[str, Any]:
        pace = self.pace
        return self.pulse() | {
            "speed": "max" if math.isinf(pace.speed) else pace.speed,
            "opening": pace.opening,
            "held": self.holder is not None,
            "slowed": pace.slowed,
            "notice": self._notice,
            "trouble": self._trouble(),
            "kept": self.autosaver.kept,
        }
