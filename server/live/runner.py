"""The one thread that touches a live world: it takes turns at commands, ticks and scenes."""

import contextlib
import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Hashable, Set
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from ..common.commands import Command, Query
from ..common.errors import InputError
from ..common.progress import COMPILING
from ..saves.library import Library
from ..saves.session import Session
from .autosaver import Autosaver
from .dispatcher import PERSON, Dispatcher
from .habitat import Builder, Habitat, Kind, Ping
from .library_commands import LIBRARY_COMMANDS
from .pace import CONTROLS, Control, Pace, Pause, Step
from .publisher import Publisher, Scene
from .shares import Share
from .stage import Arrival, Opening, Stage
from .stepper import Stepper

FRAMES_A_SECOND = 30
_SLICE = 0.008  # seconds of ticks between looks at the command queue
_SHARED_FRAMES, _SHARED_SLICE = 20, 0.003

log = logging.getLogger("terrarium")


class Runner:
    def __init__(
        self,
        kind: Kind,
        opening: Opening,
        autosaver: Autosaver,
        library: Library | None = None,
        paused: bool = False,
        notice: str = "",
        share: Share | None = None,
    ) -> None:
        """With a `share`, it is one of many, and takes smaller and fewer turns."""
        self.kind = kind
        self.commands: tuple[type[Command], ...] = (*kind.commands, *CONTROLS, *LIBRARY_COMMANDS, Ping)
        self.autosaver = autosaver
        self.pace = Pace(kind.starts_paused, kind.rate, held=paused)
        self.pace.deserted = kind.needs_audience
        self._share = share
        self.pace.wakes = _SHARED_FRAMES if share else self.pace.wakes
        self._stepper = Stepper(self.pace, _SHARED_SLICE if share else _SLICE)
        self._dispatcher = Dispatcher(kind, self.pace, self._on_arrival, self._status)
        self._library = library
        self._opening: Opening | None = opening
        self._stage: Stage | None = None
        self._notice, self._fault = notice, ""
        self._jobs: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._live, name=f"{kind.name} runner", daemon=True)
        self._stopping = False
        self.watched = False
        self._resting: list[Future[None]] = []
        frames, leeway = (_SHARED_FRAMES, 0.02) if share else (FRAMES_A_SECOND, 0.004)
        self.publisher = Publisher(frames, leeway, self._run_state())

    # Any thread may call these.

    @property
    def ready(self) -> bool:
        return self._stage is not None

    @property
    def scene(self) -> Scene:
        return self.publisher.scene

    @property
    def holder(self) -> object:
        return self._dispatcher.holder

    @property
    def trouble(self) -> str:
        return self._fault or self._stepper.halted or self.autosaver.trouble

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once the world is saved. A world still compiling has nothing to save."""
        self._stopping = True
        self._jobs.put(lambda: None)
        if self.ready:
            self._thread.join()

    def call(self, work: Callable[[Any], Any]) -> "Future[Any]":
        """Run `work` between two ticks."""
        future: Future[Any] = Future()

        def job() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(self._staged.habitat))
                except Exception as error:
                    future.set_exception(error)

        self._jobs.put(job)
        return future

    def submit(self, command: Command, source: str, then: Control | None = None) -> "Future[Any]":
        """`then` follows a command that succeeds, before any tick."""

        def work(habitat: Habitat) -> object:
            result = self._obey(command, source)
            if then:
                self._obey(then, source)
            return result

        return self.call(work)

    def load(
        self, build: Builder, source: str, then: Control | None = None, reason: str = "replaced by a loaded save"
    ) -> "Future[Any]":
        """Gives the status of that very world, once it is on disk."""

        def work(habitat: Habitat) -> dict[str, Any]:
            self._dispatcher.replace(self._staged, Arrival(build, reason), paused=source == PERSON)
            self.autosaver.note(habitat.tick, source, {"type": "load"})
            if then:
                self._obey(then, source)
            return self._status()

        return self.call(work)

    def visit(self, build: Builder, what: str) -> "Future[None]":
        """Show another world for a while. `what` names it in a sentence."""

        def work(_: Habitat) -> None:
            self._staged.visit(build, what)
            self._dispatcher.arrived()

        return self.call(work)

    def admit(self, arrival: Arrival) -> "Future[None]":
        return self.call(lambda _: self._dispatcher.replace(self._staged, arrival))

    def freeze(self, frozen: bool) -> None:
        def job() -> None:
            self.pace.frozen = frozen
            self.pace.restart_meter()
            self._break_hold()

        self._jobs.put(job)

    def command_delay(self) -> float:
        """Seconds for which a viewer's next command should wait, because this world has had more than its share."""
        return self._share.command_delay() if self._share else 0

    def hold(self, holder: object, command: Pause | Step, source: str) -> "Future[bool]":
        """For whoever counts ticks. A `Pause` takes hold of the world, and anyone else who pauses, plays, steps or
        replaces it breaks that hold. A `Step` is then refused, with False."""

        def work(habitat: Habitat) -> bool:
            if held := isinstance(command, Pause) or self.holder is holder:
                self._obey(command, source)
                self._dispatcher.holder = holder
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
        return self.call(lambda _: self._status())

    def pulse(self) -> dict[str, Any]:
        rate = round(self.pace.measured_rate(), 1) if self.ready else 0.0
        trouble = self.autosaver.trouble or None
        paused = self.pace.paused or self.pace.frozen
        halted = {"halted": self._stepper.halted} if self._stepper.halted else {}
        return {"ready": self.ready, "paused": paused, "ticksPerSecond": rate, "saveError": trouble} | halted

    def ask(self) -> None:
        """A viewer is ready for a newer scene. Without one, none is made."""
        if not self.publisher.asked:
            self.publisher.asked = True
            if not self._share or self.pace.wanted_rate < _SHARED_FRAMES:  # or else its next turn is soon enough
                self._jobs.put(lambda: None)

    def attend(self, interests: Set[Hashable], watched: bool, lingering: bool) -> None:
        """What the viewers now want, between them."""

        def job() -> None:
            self.publisher.interests, self.watched, self.publisher.stale = interests, watched, True
            self.pace.lingering, self.pace.deserted = lingering, self.kind.needs_audience and not watched
            self.pace.may_linger |= not lingering

        self._jobs.put(job)

    # The rest runs on the runner's own thread.

    @property
    def _staged(self) -> Stage:
        if self._stage is None:
            raise InputError(self._fault)
        return self._stage

    def _live(self) -> None:
        with self._faults(), COMPILING.watched_by(lambda: self.publisher.publish_state(self._run_state())):
            self._open()
        while not self._stopping:
            self._turn()
        if self._stage:
            self._stage.close()

    def _open(self) -> None:
        opening, self._opening = self._opening, None
        assert opening
        usual = self.pace.setting()
        stage = Stage(self.kind, opening, self.pace, self.autosaver, self._library)
        if opening.successor:
            try:
                stage.replace(replace(opening.successor, session=Session({"pace": usual})))
            except InputError as error:
                log.warning("%s", error)
                self._notice = str(error)
        self._stage = stage

    def _turn(self) -> None:
        self._work_queue(self._idle_time())
        with self._share.turn if self._share else contextlib.nullcontext():
            with self._faults():
                self._advance()
            with self._faults():
                self._publish()
        if self._share:
            self._share.charge(running=self.pace.wanted_rate > 0 or self.pace.steps > 0)
        while self._resting and not self.pace.steps:
            if (future := self._resting.pop()).set_running_or_notify_cancel():
                future.set_result(None)

    @contextlib.contextmanager
    def _faults(self) -> Any:
        try:
            yield
        except Exception as error:
            if not self._fault:
                log.exception("The world stopped on an internal error.")
            self._fault = f"The world stopped on an internal error ({error!r:.200}). Its last good save is untouched."
            if self._stage:
                self._stage.faulted = True
            self.pace.halt()
            self.publisher.publish_state(self._run_state())

    @property
    def _free_at(self) -> float:
        return self._share.free_at if self._share else 0

    def _idle_time(self) -> float:
        now = time.monotonic()
        until_scene = self.publisher.until_due(now)
        until_save = math.inf if self._fault else self.autosaver.due - now
        return max(
            0,
            min(
                max(self.pace.until_due(), self._stepper.next_try - now, self._free_at - now),
                until_scene,
                until_save,
                0.5,
            ),
        )

    def _work_queue(self, wait: float) -> None:
        with contextlib.suppress(queue.Empty):
            self._jobs.get(wait > 0, wait)()
            deadline = time.monotonic() + _SLICE  # a flood of commands must not stop the clock
            while time.monotonic() < deadline:
                self._jobs.get_nowait()()

    def _advance(self) -> None:
        if self._stage is None or self._fault:
            self.pace.halt()
            return
        self.publisher.stale |= self._stepper.advance(self._stage, self.watched, self._free_at)
        self._stage.tend()

    def _publish(self) -> None:
        told = self.scene.run
        self.publisher.stale |= self.trouble != told["trouble"] or self._naming() != told["entry"]
        self.publisher.tend(
            lambda interests: Scene(self._stage and self._stage.habitat.view(interests), self._run_state())
        )

    def _obey(self, command: Command, source: str) -> object:
        result = self._dispatcher.obey(self._staged, command, source)
        self.publisher.stale |= not isinstance(command, Query)
        return result

    def _on_arrival(self) -> None:
        self._notice = self._fault = ""
        self._stepper.start_afresh()
        self.publisher.stale = True

    def _status(self) -> dict[str, Any]:
        return self.pulse() | self._staged.habitat.status()

    def _break_hold(self) -> None:
        self._dispatcher.break_hold()
        self.publisher.stale = True

    def _naming(self) -> dict[str, Any] | None:
        return self._stage.naming if self._stage else None

    def _run_state(self) -> dict[str, Any]:
        stage = self._stage
        worlds = {
            "shelved": stage and stage.shelved,
            "compiled": None if stage else [COMPILING.done, COMPILING.total],
            "entry": self._naming(),
            "visiting": stage.visiting if stage else "",
        }
        words = {"notice": self._notice, "trouble": self.trouble}
        return self.pulse() | self.pace.shown() | worlds | words | {"held": self.holder is not None}
