"""The one thread that touches a live world: it steps, answers commands between ticks, and publishes scenes."""

import contextlib
import logging
import math
import queue
import threading
import time
from collections.abc import Callable, Hashable, Set
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

from ..common.commands import Change, Command, Query, parse_command
from ..common.errors import InputError
from ..saves.library import Library
from ..saves.session import Session
from .autosaver import Autosaver
from .habitat import Builder, Habitat, Halt, Kind, Ping, Replacement, Underway
from .library_commands import LIBRARY_COMMANDS, EndVisit, Open, Shelve, Undoably
from .pace import CONTROLS, Control, Pace, Pause, RunTo, Step
from .shares import Share
from .stage import Arrival, Opening, Stage

PERSON = "page"  # the source of a person's commands
FRAMES_A_SECOND = 30
_SLICE = 0.008  # seconds of ticks between looks at the command queue
_SHARED_FRAMES, _SHARED_SLICE = 20, 0.003
_PATIENCE = 0.005  # seconds between tries at a world that is waiting for something
_VIEWING_SHARE = 0.05  # of this thread's time, at most

log = logging.getLogger("terrarium")


@dataclass(frozen=True)
class Scene:
    view: Any  # None until the world is built
    run: dict[str, Any]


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
        self._frames = _SHARED_FRAMES if share else FRAMES_A_SECOND
        self._slice = _SHARED_SLICE if share else _SLICE
        self._leeway = 0.02 if share else 0.004  # seconds; a scene may come early, to share a turn with ticks
        self.pace.wakes = _SHARED_FRAMES if share else self.pace.wakes
        self.holder: object = None
        self.on_scene: Callable[[], object] = lambda: None
        self._library = library
        self._opening: Opening | None = opening
        self._stage: Stage | None = None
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
        return self._stage is not None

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
            self._replace(Arrival(build, reason), paused=source == PERSON)
            self.autosaver.note(habitat.tick, source, {"type": "load"})
            if then:
                self._obey(then, source)
            return self._status()

        return self.call(work)

    def visit(self, build: Builder, what: str) -> "Future[None]":
        """Show another world for a while. `what` names it in a sentence."""

        def work(_: Habitat) -> None:
            self._staged.visit(build, what)
            self._arrived()

        return self.call(work)

    def admit(self, arrival: Arrival) -> "Future[None]":
        return self.call(lambda _: self._replace(arrival))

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
        return self.call(lambda _: self._status())

    def pulse(self) -> dict[str, Any]:
        rate = round(self.pace.measured_rate(), 1) if self.ready else 0.0
        trouble = self.autosaver.trouble or None
        paused = self.pace.paused or self.pace.frozen
        return {"ready": self.ready, "paused": paused, "ticksPerSecond": rate, "saveError": trouble}

    def ask(self) -> None:
        """A viewer is ready for a newer scene. Without one, none is made."""
        if not self._asked:
            self._asked = True
            if not self._share or self.pace.wanted_rate < _SHARED_FRAMES:  # or else its next turn is soon enough
                self._jobs.put(lambda: None)

    def attend(self, interests: Set[Hashable], watched: bool, lingering: bool) -> None:
        """What the viewers now want, between them."""

        def job() -> None:
            self._interests, self.watched, self._stale = interests, watched, True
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
        with self._faults():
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
            self._asked = False
            self.scene = Scene(self.scene.view, self._run_state())
            self.on_scene()

    @property
    def _free_at(self) -> float:
        return self._share.free_at if self._share else 0

    def _idle_time(self) -> float:
        now = time.monotonic()
        until_scene = self._next_scene - now if self._asked and self._stale else math.inf
        until_save = math.inf if self._fault else self.autosaver.due - now
        return max(
            0, min(max(self.pace.until_due(), self._next_try - now, self._free_at - now), until_scene, until_save, 0.5)
        )

    def _work_queue(self, wait: float) -> None:
        with contextlib.suppress(queue.Empty):
            self._jobs.get(wait > 0, wait)()
            deadline = time.monotonic() + _SLICE  # a flood of commands must not stop the clock
            while time.monotonic() < deadline:
                self._jobs.get_nowait()()

    def _advance(self) -> None:
        stage, pace = self._stage, self.pace
        if stage is None or self._fault:
            pace.halt()
            return
        habitat = stage.habitat
        pace.opening = habitat.opening_speed() if pace.may_open and self.watched else None
        started = time.monotonic()
        ticks = int(min(pace.due(started), 1 + self._slice / self._tick_cost, pace.room(habitat.tick)))
        if ticks and started >= self._free_at:
            before = habitat.tick
            try:
                habitat.step(ticks)
            except Halt:
                pace.halt()
            now, ran = time.monotonic(), habitat.tick - before
            self._next_try = now + _PATIENCE * (ran < ticks)
            if ran:
                self._tick_cost = max((now - started) / ran, 1e-7)
                pace.ran(ran, now)
                pace.reach(habitat.tick)
                stage.touch(edited=pace.paused and not pace.steps)
            pace.due(now)
            self._stale = True
        stage.tend()

    def _publish(self) -> None:
        started = time.monotonic()
        self._stale |= self._trouble() != self.scene.run["trouble"] or self._naming() != self.scene.run["entry"]
        if not (self._asked and self._stale and started >= self._next_scene - self._leeway):
            return
        self._asked = self._stale = False
        self.scene = Scene(self._stage and self._stage.habitat.view(self._interests), self._run_state())
        cost = min(time.monotonic() - started, 0.02)
        self._next_scene = started + max(1 / self._frames, cost / _VIEWING_SHARE)
        self.on_scene()

    def _obey(self, command: Command, source: str) -> object:
        stage = self._staged
        if isinstance(command, Query):
            return stage.habitat.answer(command)
        result: object = None
        tick = stage.habitat.tick
        match command:
            case Control():
                self._control(command, source)
            case Change():
                result = self._change(command, source)
            case Undoably():
                changes = [each for each in self.kind.commands if issubclass(each, Change)]
                result = self._change(parse_command(command.command, changes), source, undoable=True)
            case Replacement():
                self._replace(Arrival(command.build, command.reason))
            case Open():
                self._replace(stage.arrival_of(command.id))
                result = self._status()
            case Shelve():
                result = stage.keep()
            case EndVisit() if stage.visiting:
                stage.end_visit()
                self._arrived()
        self._stale = True
        self.autosaver.note(tick, source, {"type": command.name} | command.model_dump(mode="json"))
        return result

    def _control(self, command: Control, source: str) -> None:
        if isinstance(command, Pause | Step | RunTo):
            self.pace.chosen = source == PERSON
            if self.holder:
                self._break_hold()
        command.apply(self.pace)
        self.pace.restart_meter()
        self._staged.touch(edited=True)

    def _change(self, change: Change, source: str, undoable: bool = False) -> object:
        stage = self._staged
        before = stage.habitat.tick, stage.habitat.rewound
        result = stage.change(change, source, undoable)
        if change.erases or isinstance(result, Underway) or (stage.habitat.tick, stage.habitat.rewound) != before:
            self._break_hold()
        if isinstance(result, Underway) and result.ticks:
            Step.model_construct(ticks=result.ticks).apply(self.pace)
        return result

    def _replace(self, arrival: Arrival, paused: bool = False) -> None:
        self._staged.replace(arrival, paused)
        self._arrived()

    def _arrived(self) -> None:
        self._notice = self._fault = ""
        self._tick_cost = 1.0
        self._break_hold()
        self.pace.restart_meter()

    def _status(self) -> dict[str, Any]:
        return self.pulse() | self._staged.habitat.status()

    def _break_hold(self) -> None:
        self.holder, self.pace.steps, self._stale = None, 0, True

    def _trouble(self) -> str:
        return self._fault or self.autosaver.trouble

    def _naming(self) -> dict[str, Any] | None:
        return self._stage.naming if self._stage else None

    def _run_state(self) -> dict[str, Any]:
        stage = self._stage
        worlds = {
            "shelved": stage and stage.shelved,
            "entry": self._naming(),
            "visiting": stage.visiting if stage else "",
        }
        words = {"notice": self._notice, "trouble": self._trouble()}
        return self.pulse() | self.pace.shown() | worlds | words | {"held": self.holder is not None}
