"""The notable things that have happened in a world, as plain sentences."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

MAX_EVENTS = 500
EPISODE = 250  # ticks; the same thing happening again this soon continues one event


@dataclass(frozen=True)
class Event:
    number: int
    tick: int
    until: int
    kind: str  # rule, genesis, extinction, hunters or no-hunters
    text: str
    subject: str = ""  # for a rule, its knob
    source: str = ""  # who did it, if anyone


class Chronicle:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = deque(events, maxlen=MAX_EVENTS)

    def record(self, tick: int, kind: str, text: str, subject: str = "", source: str = "") -> None:
        """Only the last event ever changes, so that a dragged slider or a run of reseedings is told once."""
        last = self.events[-1] if self.events else None
        if last and (last.kind, last.subject, last.source) == (kind, subject, source) and tick - last.until < EPISODE:
            self.events[-1] = replace(last, until=tick, text=text)
        else:
            self.events.append(Event(last.number + 1 if last else 1, tick, tick, kind, text, subject, source))
