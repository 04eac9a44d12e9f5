"""A log, played again with no brain: the arbiter and the rules are run afresh on its answers."""

from ...common.errors import InputError
from .decision import Decision, Start, truth_of
from .edits import Edit
from .history import History
from .logfile import Log
from .request import step_request
from .rules import advance
from .saving import Parts
from .trial import verdict_on
from .world import ENGINE, BrainName, Pen


class Replay:
    def __init__(self, log: Log, keep_history: bool = False) -> None:
        self.decisions = 0
        self.brains: list[BrainName] = []
        self.flaw: str | None = None  # why it ended before the run did
        self.diverged = False  # whether a line that is whole disagrees with the world
        self._history, self._keep_history = History(), keep_history
        self._edits: list[Edit] = []
        for decision in log:
            if not self.decisions:
                start = _start_of(decision, log)
                self.pen, self._brain = start.pen, decision.brain
            try:
                self.pen = self._after(decision, self.pen.model_copy(deep=True))
            except InputError as error:
                self.flaw, self.diverged = f"line {log.line:,} does not replay: {error}", True
                return
        self.flaw = log.flaw
        if not self.flaw and self.pen.alive and self.decisions < start.steps:
            self.flaw = (
                f"it has {self.decisions:,} of {start.steps:,} steps, so it was cut short or the run was stopped"
            )

    def parts(self) -> Parts:
        return Parts(self.pen, self._brain, self._edits, self._history)

    def _after(self, decision: Decision, pen: Pen) -> Pen:
        if decision.step != pen.step:
            raise InputError(f"it is step {decision.step:,}, where step {pen.step:,} should be")
        if not pen.alive:
            raise InputError("the creature is already dead")
        _apply(decision.edits if self.decisions else [], pen)
        if step_request(pen).state != decision.state:
            raise InputError("its state is not that of the pen")
        if truth_of(pen) != decision.truth:
            raise InputError("its truth is not that of the pen's objects")
        before = pen.model_dump_json(by_alias=True)
        control, target, _ = verdict_on(pen, decision.answers, decision.fault)
        if (control, target and target.id) != (decision.control, decision.target):
            raise InputError("its answers lead to another control or target")
        advance(pen, control, target)
        if pen.hash != decision.hash:
            raise InputError("the pen comes out with another hash")
        _apply(decision.edits_after or [], pen)

        self.decisions += 1
        self._edits, self._brain = decision.edits_after or [], decision.brain
        if decision.brain not in self.brains:
            self.brains.append(decision.brain)
        if self._keep_history:
            self._history.add(decision.model_copy(update={"start": None, "edits_after": None}), before)
        return pen


def _apply(edits: list[Edit], pen: Pen) -> None:
    try:
        for edit in edits:
            edit.apply(pen)
    except InputError as error:
        raise InputError(f"one of its edits fails ({str(error).removesuffix('.')})") from None


def _start_of(first: Decision, log: Log) -> Start:
    if first.start is None:
        raise InputError(f"{log.path} has lost its first line, which holds the pen that it starts from.")
    if first.start.engine != ENGINE:
        raise InputError(
            f"{log.path} was made under other rules than engine {ENGINE}'s, so it can only be reported on."
        )
    return first.start
