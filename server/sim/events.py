"""The notable things that have happened in a world, as plain sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

MAX_EVENTS = 500
EPISODE = 250  # ticks; the same thing happening again this soon continues one event
_ROUTINE = ("speciation", "species-lost")


@dataclass(frozen=True)
class Event:
    number: int
    tick: int
    until: int
    kind: str  # rule, hand, genesis, extinction, hunters, no-hunters, speciation, species-lost or engine
    text: str
    subject: str = ""  # the knob, the hand's verb or the species' number
    source: str = ""  # who did it, if anyone


class EventLog:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = list(events)

    def record(self, tick: int, kind: str, text: str, subject: str = "", source: str = "") -> None:
        """Only the last event ever changes, so that a dragged slider or a run of reseedings is told once."""
        last = self.events[-1] if self.events else None
        if last and (last.kind, last.subject, last.source) == (kind, subject, source) and tick - last.until < EPISODE:
            self.events[-1] = replace(last, until=tick, text=text)
            return
        self.events.append(Event(last.number + 1 if last else 1, tick, tick, kind, text, subject, source))
        if len(self.events) > MAX_EVENTS:
            # Species come and go all the time, and must not push out the rare things.
            routine = [event for event in self.events if event.kind in _ROUTINE]
            self.events.remove(routine[0] if len(routine) > MAX_EVENTS // 2 else self.events[0])
