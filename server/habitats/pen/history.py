"""A live pen's latest decisions, packed, each with the pen that it was made in."""

import zlib
from collections import deque
from typing import Any, NamedTuple

from ...common.errors import InputError
from .decision import Decision, Start, parse_decision
from .edits import Edit
from .report import Report
from .world import ENGINE, Pen

KEPT = 2000  # decisions
_SHOWN = {"step", "brain", "model", "control", "target", "override", "fault", "latency_ms", "tokens", "request_bytes"}


class Entry(NamedTuple):
    row: tuple[int, str, str | None, str | None, str]  # step, control, its target's description, override, brain
    line: bytes  # zlib, as is the pen
    pen: bytes


class History:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque(maxlen=KEPT)
        self.latest: dict[str, Any] | None = None
        self.report = Report()  # goes on counting what `entries` has let go
        self.reported_from = 0

    def add(self, decision: Decision, pen: str) -> None:
        self.restore(decision, _packed(decision.line()), _packed(pen))

    def restore(self, decision: Decision, line: bytes, pen: bytes) -> None:
        if not self.entries:
            self.reported_from = decision.step
        target = decision.truth.get(decision.target or "")
        row = decision.step, decision.control, target.text if target else None, decision.override, decision.brain
        self.entries.append(Entry(row, line, pen))
        self.latest = _shown(decision)
        self.report.add(decision)

    def recall(self, step: int) -> dict[str, Any]:
        index = step - self.entries[0].row[0] if self.entries else -1
        if not 0 <= index < len(self.entries):
            raise InputError(f"Step {step:,} is not on record: the pen keeps its last {KEPT:,} decisions.")
        line, pen = (zlib.decompress(part) for part in self.entries[index][1:])
        whole = Pen.model_validate_json(pen).model_dump(by_alias=True)
        return {"pen": whole, "decision": _shown(parse_decision(line)), "line": line.decode()}

    def log(self, edits_after: list[Edit]) -> list[bytes]:
        """The lines of a log that replays to the present, still packed."""
        if not self.entries:
            raise InputError("There is no decision to log yet.")
        lines = [entry.line for entry in self.entries]
        start = Start(
            engine=ENGINE, pen=Pen.model_validate_json(zlib.decompress(self.entries[0].pen)), steps=len(lines)
        )
        lines[0] = _amended(lines[0], start=start)
        if edits_after:
            lines[-1] = _amended(lines[-1], edits_after=edits_after)
        return lines


def _shown(decision: Decision) -> dict[str, Any]:
    return decision.model_dump(by_alias=True, include={*_SHOWN, "answers", "truth"})


def _amended(line: bytes, **changes: object) -> bytes:
    return _packed(parse_decision(zlib.decompress(line)).model_copy(update=changes).line())


def _packed(text: str) -> bytes:
    return zlib.compress(text.encode(), 3)
