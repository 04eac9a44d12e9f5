"""One pupil's answers and attempts. Each is a record with a file of its own, so that no mishap reaches another."""

import logging
import re
import threading
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import BaseModel

from ..common.errors import InputError
from ..habitats.evolution.measures import MEASURES, Series
from ..saves.files import write_bytes

PREDICTION = 0  # a lesson's other questions count from 1
_LONGEST = 8000  # characters, for all that several pages have written in one answer
_MOST_WRITERS = 100
_RECORD = re.compile(r"(answer|attempt)-(\d+)-(\d+)\.json")

Key = tuple[int, int]  # a hand-out's number, and a question's or an attempt's within it
Clock = dict[str, int]  # for each page that has written in an answer, how many of its changes are taken in

log = logging.getLogger("terrarium")


class Fixed(InputError):
    status = 409


class Answer(BaseModel):
    """A page replaces only what it had seen. What another wrote meanwhile stays, in a paragraph of its own."""

    clock: Clock = {}
    parts: dict[str, str] = {}  # by writer

    @property
    def text(self) -> str:
        return "\n\n".join(dict.fromkeys(self.parts.values()))

    def with_draft(self, writer: str, clock: Clock, text: str) -> Self:
        if clock.get(writer, 0) <= self.clock.get(writer, 0):  # sent twice, or overtaken on the way
            return self
        parts = {other: part for other, part in self.parts.items() if clock.get(other, 0) < self.clock[other]}
        parts = {other: part for other, part in (parts | {writer: text}).items() if part.strip()}
        if sum(map(len, parts.values())) > _LONGEST or len(parts) > _MOST_WRITERS:
            raise InputError("With what your other tabs wrote, this answer is too long.")
        writers = [*list(self.clock | clock)[-_MOST_WRITERS:], *parts]
        merged = {other: max(self.clock.get(other, 0), clock.get(other, 0)) for other in writers}
        return type(self)(clock=merged, parts=parts)


class Attempt(NamedTuple):
    """One world's run. It is labelled by that world, and never by where its pupil is now."""

    group: str
    seed: int
    edits: int
    finished: bool | None  # None if it had no set end
    series: Series


class AttemptFile(BaseModel):
    group: str
    seed: int
    edits: int
    finished: bool | None = None
    ticks: list[int]
    values: dict[str, list[float | None]]

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        facts = attempt._asdict()
        series = facts.pop("series")
        return cls(
            **facts, ticks=series.ticks.tolist(), values=dict(zip(MEASURES, series.values.T.tolist(), strict=True))
        )

    def attempt(self) -> Attempt:
        if not self.ticks or any(len(column) != len(self.ticks) for column in self.values.values()):
            raise ValueError("Its columns differ in length.")
        return Attempt(self.group, self.seed, self.edits, self.finished, Series.of(self.ticks, self.values))


class Work:
    """Any thread may read it: its dictionaries are replaced, and never changed. Writing waits for the disk."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.answers: dict[Key, Answer] = {}
        self.attempts: dict[Key, Attempt] = {}
        self.unwritten: frozenset[Key] = frozenset()  # attempts
        self._writing = threading.Lock()
        for path in sorted(folder.glob("*.json")):
            if name := _RECORD.fullmatch(path.name):
                try:
                    self._read(name[1], (int(name[2]), int(name[3])), path.read_bytes())
                except ValueError:
                    set_aside(path)
        self.damaged = sorted(path.name for path in folder.glob("damaged-*"))

    def text(self, handout: int, question: int) -> str:
        answer = self.answers.get((handout, question))
        return answer.text if answer else ""

    def answer(self, key: Key, writer: str, clock: Clock, text: str) -> Answer:
        """It is on disk when this returns."""
        with self._writing:
            before = self.answers.get(key, Answer())
            if key[1] == PREDICTION and before.text:
                if text != before.text:
                    raise Fixed("You have made your prediction already, and it stays.")
                return before
            after = before.with_draft(writer, clock, text)
            if after is not before:
                self._write("answer", key, after)
                self.answers = self.answers | {key: after}
            return after

    def note(self, key: Key, attempt: Attempt) -> None:
        """How far it has got. One that is finished stays as it is."""
        with self._writing:
            if not (key in self.attempts and self.attempts[key].finished):
                self.unwritten |= {key}
                self.attempts = self.attempts | {key: attempt}

    def flush(self) -> None:
        with self._writing:
            for key in sorted(self.unwritten):
                self._write("attempt", key, AttemptFile.of(self.attempts[key]))
                self.unwritten -= {key}

    def is_finished(self, key: Key) -> bool:
        """And safely on disk."""
        return key in self.attempts and bool(self.attempts[key].finished) and key not in self.unwritten

    @property
    def at_risk(self) -> bool:
        """Whether a finished run is waiting for the disk."""
        return any(attempt.finished and key in self.unwritten for key, attempt in self.attempts.items())

    def attempts_at(self, handout: int) -> list[Attempt]:
        """In order, less those that were given up before their first hundred ticks."""
        attempts = self.attempts
        found = [attempts[key] for key in sorted(attempts) if key[0] == handout]
        return [each for each in found[:-1] if len(each.series.ticks) > 1] + found[-1:]

    def _read(self, kind: str, key: Key, data: bytes) -> None:
        if kind == "answer":
            self.answers[key] = Answer.model_validate_json(data)
        else:
            self.attempts[key] = AttemptFile.model_validate_json(data).attempt()

    def _write(self, kind: str, key: Key, record: BaseModel) -> None:
        write_bytes(record.model_dump_json().encode(), self.folder / f"{kind}-{key[0]}-{key[1]}.json")


def counted(attempts: list[Attempt]) -> dict[str, Attempt]:
    """The one that stands for a pupil in each group: the finished one with fewest edits, or else their latest."""
    chosen = {each.group: each for each in attempts[-1:]}
    finished = sorted((each for each in attempts if each.finished), key=lambda each: each.edits)
    return chosen | {each.group: each for each in reversed(finished)}


def set_aside(path: Path) -> None:
    aside = path.with_name(f"damaged-{path.name}")
    while aside.exists():
        aside = aside.with_stem(aside.stem + "+")
    path.rename(aside)
    log.warning("%s is damaged, and is left out of the results.", aside)
