"""The notable things that have happened in a world, as plain sentences."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

MAX_EVENTS = 500
EPISODE = 250  # ticks; founders that appear again this soon continue one event
_SORTS = {
    "speciation": "species",
    "species-lost": "species",
    "rule": "edit",
    "hand": "edit",
    "genesis": "genesis",
    "habit": "habit",
}


@dataclass(frozen=True)
class Event:
    number: int
    tick: int
    until: int
    kind: str  # rule, hand, genesis, extinction, hunters, no-hunters, speciation, species-lost, habit or engine
    text: str
    subject: str = ""  # the knob, the hand's verb or the species' number
    source: str = ""  # who did it, if anyone
    gesture: int = 0  # shared by the edits of one drag
    before: float | None = None  # a knob's value until then


class EventLog:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events = list(events)

    def record(self, tick: int, kind: str, text: str, subject: str = "", source: str = "", gesture: int = 0) -> None:
        self._add(Event(0, tick, tick, kind, text, subject, source, gesture))

    def record_rule(self, tick: int, knob: str, values: tuple[float, float], source: str, gesture: int) -> None:
        before, after = map(float, values)
        event = Event(0, tick, tick, "rule", f"{knob} was set to {after:g}.", knob, source, gesture, before)
        if (drag := self._continued_by(event)) and drag.before is not None:
            span = f", until tick {tick:,}" if tick > drag.tick else ""
            event = replace(event, text=f"{knob} was dragged from {drag.before:g} to {after:g}{span}.")
        self._add(event)

    def _continued_by(self, new: Event) -> Event | None:
        """Separate acts are separate events. Only one drag, or a run of reseedings, is told once."""
        for old in reversed(self.events):
            if (old.kind, old.subject, old.source, old.gesture) == (new.kind, new.subject, new.source, new.gesture):
                return old if new.gesture or (new.kind == "genesis" and new.tick - old.until < EPISODE) else None
            if not new.gesture or old.source:  # whatever the world does by itself does not end a drag
                return None
        return None

    def _add(self, event: Event) -> None:
        if old := self._continued_by(event):
            self.events[self.events.index(old)] = replace(old, until=event.tick, text=event.text)
            return
        self.events.append(replace(event, number=self.events[-1].number + 1 if self.events else 1))
        if len(self.events) > MAX_EVENTS:
            # The sort that has the most gives up its oldest, so that no flood of one pushes out the others.
            sorts = [_SORTS.get(event.kind) for event in self.events]
            del self.events[sorts.index(max(dict.fromkeys(sorts), key=sorts.count))]
