"""Carrying out commands on a live world, and keeping track of who holds it. Only the runner's thread calls this."""

from collections.abc import Callable
from typing import Any

from ..common.commands import Change, Command, Query, parse_command
from .habitat import Kind, Replacement, Underway
from .library_commands import EndVisit, Open, Shelve, Undoably
from .pace import Control, Pace, Pause, RunTo, Step
from .stage import Arrival, Stage

PERSON = "page"  # the source of a person's commands


class Dispatcher:
    def __init__(
        self, kind: Kind, pace: Pace, on_arrival: Callable[[], object], status: Callable[[], dict[str, Any]]
    ) -> None:
        self.holder: object = None  # whoever is counting ticks
        self._changes = [each for each in kind.commands if issubclass(each, Change)]
        self._pace = pace
        self._on_arrival, self._status = on_arrival, status

    def obey(self, stage: Stage, command: Command, source: str) -> object:
        if isinstance(command, Query):
            return stage.habitat.answer(command)
        result: object = None
        tick = stage.habitat.tick
        match command:
            case Control():
                self._control(stage, command, source)
            case Change():
                result = self._change(stage, command, source)
            case Undoably():
                result = self._change(stage, parse_command(command.command, self._changes), source, undoable=True)
            case Replacement():
                self.replace(stage, Arrival(command.build, command.reason))
            case Open():
                self.replace(stage, stage.arrival_of(command.id))
                result = self._status()
            case Shelve():
                result = stage.keep()
            case EndVisit() if stage.visiting:
                stage.end_visit()
                self.arrived()
        stage.autosaver.note(tick, source, {"type": command.name} | command.model_dump(mode="json"))
        return result

    def replace(self, stage: Stage, arrival: Arrival, paused: bool = False) -> None:
        stage.replace(arrival, paused)
        self.arrived()

    def arrived(self) -> None:
        self._on_arrival()
        self.break_hold()
        self._pace.restart_meter()

    def break_hold(self) -> None:
        self.holder, self._pace.steps = None, 0

    def _control(self, stage: Stage, command: Control, source: str) -> None:
        if isinstance(command, Pause | Step | RunTo):
            self._pace.chosen = source == PERSON
            if self.holder:
                self.break_hold()
        command.apply(self._pace)
        self._pace.restart_meter()
        stage.touch(edited=True)

    def _change(self, stage: Stage, change: Change, source: str, undoable: bool = False) -> object:
        before = stage.habitat.tick, stage.habitat.rewound
        result = stage.change(change, source, undoable)
        if change.erases or isinstance(result, Underway) or (stage.habitat.tick, stage.habitat.rewound) != before:
            self.break_hold()
        if isinstance(result, Underway) and result.ticks:
            Step.model_construct(ticks=result.ticks).apply(self._pace)
        return result
