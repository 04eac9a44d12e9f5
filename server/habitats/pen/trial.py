"""A pen under a brain: asking, waiting without blocking, and putting each decision on record."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from ...common.errors import InputError
from ...live.habitat import Halt
from .arbiter import Verdict, arbitrate
from .brain import Brain, Reply
from .decision import MAX_EDITS, Decision, truth_of
from .edits import Classification, Drop, Edit, Tokens, check_room, tidied
from .request import Answers, Request, classification_request, classified, step_request
from .rules import advance
from .world import BrainName, Pen

FAULTS_IN_A_ROW = 3  # steps that may be skipped before it stops


class _Asked(NamedTuple):
    request: Request
    reply: "Future[Reply]"


class Arrival(NamedTuple):
    """A dropped object that waits to be classified."""

    text: str
    x: int | None
    y: int | None
    reply: "Future[Reply]"


class Trial:
    def __init__(self, pen: Pen, brain: Brain, record: Callable[[Decision, str], None]) -> None:
        """`record` is given each decision, with the pen as JSON as it was when the request was made."""
        self.pen, self.brain = pen, brain
        self.edits: list[Edit] = []  # since the last step
        self.arrivals: list[Arrival] = []
        self.turned_away: list[tuple[str, str]] = []  # the latest drops that could not be classified, and why
        self._record = record
        self._asked: _Asked | None = None
        self._faults = self._discarded = 0

    @property
    def thinking(self) -> bool:
        return self._asked is not None

    def step(self, may_ask: bool = True) -> bool:
        """Take a step if its answers are here, and say whether it did. Raises `Halt` with why it cannot go on."""
        if not self.pen.alive:
            raise Halt(f"The {self.pen.species} died of {self.pen.creature.died_of} after {self.pen.step:,} steps.")
        if self._asked is None:
            self.collect()
            if self.arrivals:  # they would only make the request stale
                return False
            if refusal := self.brain.refusal():
                raise Halt(refusal)
            if not may_ask or self.brain.resting():
                return False
            request = step_request(self.pen)
            self._asked = _Asked(request, self.brain.ask(request))
        if not self._asked.reply.done():
            return False
        request, reply, self._asked = self._asked.request, self._asked.reply.result(), None
        if reply.lasting:
            raise Halt(reply.fault)
        self._decide(request, reply)
        self._faults = self._faults + 1 if reply.fault else 0
        if self._faults >= FAULTS_IN_A_ROW:
            self._faults = 0
            raise Halt(f"{FAULTS_IN_A_ROW} requests in a row failed. {reply.fault}")
        return True

    def edit(self, edit: Edit) -> None:
        self._check_edits()
        edit.apply(self.pen)
        self.edits.append(edit)
        if self._asked and self._asked.request != step_request(self.pen):
            self._discard()

    def drop(self, text: str, x: int | None = None, y: int | None = None) -> None:
        """It lands once the brain has classified it, and `collect` has seen that."""
        text = tidied(text)
        self._check_edits()
        check_room(self.pen, len(self.arrivals))
        if refusal := self.brain.refusal():
            raise InputError(f"It cannot be classified. {refusal}")
        self.turned_away = []
        self.arrivals.append(Arrival(text, x, y, self.brain.ask(classification_request(text))))
        self.collect()

    def collect(self) -> None:
        while self.arrivals and self.arrivals[0].reply.done():
            text, x, y, future = self.arrivals.pop(0)
            reply = future.result()
            if reply.fault:
                self.turned_away.append((text, reply.fault))
                continue
            asked = Classification(answers=reply.answers, latency_ms=reply.latency_ms, tokens=_tokens(reply))
            its = classified(reply.answers)
            self.edit(Drop(text=text, x=x, y=y, properties=its, source=self.brain.name, classification=asked))

    def change_brain(self, brain: Brain) -> None:
        self.collect()
        self.turned_away += [(each.text, "The brain was changed before it answered.") for each in self.arrivals]
        self.arrivals, self._faults = [], 0
        if self._asked:
            self._discard()
        self.brain.close()
        self.brain = brain

    def _check_edits(self) -> None:
        if len(self.edits) + len(self.arrivals) >= MAX_EDITS:
            raise InputError(f"There can be {MAX_EDITS} edits between two steps; let the pen take a step.")

    def _discard(self) -> None:
        assert self._asked
        self._asked.reply.cancel()
        self._asked = None
        self._discarded += 1

    def _decide(self, request: Request, reply: Reply) -> None:
        pen = self.pen
        step, before, truth = pen.step, pen.model_dump_json(by_alias=True), truth_of(pen)
        control, target, override = verdict_on(pen, reply.answers, reply.fault)
        advance(pen, control, target)
        decision = Decision(
            step=step,
            brain=self.brain.name,
            model=reply.model,
            control=control,
            target=target.id if target else None,
            override=override,
            fault=reply.fault,
            latency_ms=reply.latency_ms,
            tokens=_tokens(reply),
            request_bytes=request.size,
            discarded=self._discarded,
            state=request.state,
            questions=request.questions,
            answers=reply.answers,
            truth=truth,
            edits=self.edits,
            hash=pen.hash,
        )
        self.edits, self._discarded = [], 0
        self._record(decision, before)


class Unchosen(Brain):
    """Stands where a saved pen had a brain that spends: a file may neither call it, nor swap it for the mock."""

    name: BrainName = "jev"

    def ask(self, request: Request) -> "Future[Reply]":
        raise InputError(self.refusal())

    def refusal(self) -> str:
        return "This pen was saved under jev, which never resumes by itself. Choose a brain to go on."


def verdict_on(pen: Pen, answers: Answers, fault: str | None) -> Verdict:
    return Verdict("wait", None, f"Skipped. {fault}") if fault else arbitrate(pen, answers)


def _tokens(reply: Reply) -> Tokens:
    return Tokens(input=reply.tokens[0], output=reply.tokens[1])
