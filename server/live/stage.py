"""The place that one world at a time fills. Whatever leaves it goes to the library first."""

import contextlib
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..common.commands import Change
from ..common.errors import InputError
from ..saves import digest
from ..saves.cards import Card
from ..saves.library import Library, NoSuchWorld
from ..saves.session import Session
from ..saves.store import Copy
from .autosaver import Autosaver, cause_of
from .habitat import Builder, Habitat, Kind
from .pace import Pace

_NO_LIBRARY = "This world has no library."
_UNNAMED = {"name": "", "pinned": False}
_LOOK_EVERY = 0.3  # seconds between looks at the name of the entry that the world came from

log = logging.getLogger("terrarium")


@dataclass(frozen=True)
class Arrival:
    """A world on its way in."""

    build: Builder
    reason: str = "replaced"  # what the library will say of the world that makes way for it
    session: Session = field(default_factory=Session)
    entry: str | None = None  # in the library, if it comes from there


@dataclass(frozen=True)
class Opening:
    """A server's first world."""

    build: Builder
    session: Session = field(default_factory=Session)
    edit: Change | None = None
    successor: Arrival | None = None  # takes its place at once


class _Waiting(NamedTuple):
    """The person's own world, while they watch another."""

    habitat: Habitat
    pace: dict[str, Any]
    visiting: str


class Stage:
    """Only its runner's thread calls it. With no library, a world that is replaced is gone."""

    def __init__(self, kind: Kind, opening: Opening, pace: Pace, autosaver: Autosaver, library: Library | None) -> None:
        self.autosaver = autosaver
        self.shelved: dict[str, Any] | None = None  # the last world that left, for the page to tell of
        self.faulted = False  # the world in memory is not to be trusted, so its last autosave stands for it
        self._kind = kind
        self._pace = pace
        self._library = library
        self._waiting: _Waiting | None = None
        self._origin: str | None = opening.session.facts.get("origin")
        self._naming: tuple[str | None, float, dict[str, Any]] = None, 0, _UNNAMED  # for which entry, and until when
        self.habitat = _warmed(opening.build, opening.session)
        if opening.edit:
            self.habitat.apply(opening.edit, "command line")
        pace.resume(opening.session.facts.get("pace"))
        autosaver.touch(edited=True)

    @property
    def visiting(self) -> str:
        return self._waiting.visiting if self._waiting else ""

    @property
    def naming(self) -> dict[str, Any]:
        """The name and pin of the entry that this world continues. Any page or server may change them."""
        origin = None if self._waiting else self._origin
        if origin != self._naming[0] or time.monotonic() > self._naming[1]:
            naming = _UNNAMED
            if origin and self._library:
                with contextlib.suppress(NoSuchWorld):
                    card = self._library.card(origin)
                    naming = {"name": "" if card.name == card.title else card.name, "pinned": card.pinned}
            self._naming = origin, time.monotonic() + _LOOK_EVERY, naming
        return self._naming[2]

    def touch(self, edited: bool = False) -> None:
        if not self._waiting:
            self.autosaver.touch(edited)

    def tend(self) -> None:
        self.autosaver.tend(self._own_copy)

    def close(self) -> None:
        self.end_visit()
        if not self.faulted:
            self.autosaver.flush(self._own_copy)
        self.autosaver.close()
        self.habitat.close()

    def change(self, change: Change, source: str, undoable: bool = False) -> object:
        """A change that gives up a future, or much of the present, shelves the world first."""
        habitat = self.habitat
        forking = change.forks and habitat.rewound
        if self._waiting and change.forks:
            if habitat.would_alter(change):
                self._stay()
        elif (forking or undoable or change.erases) and self._library and habitat.would_alter(change):
            self.shelve(f"forked at tick {habitat.tick:,}" if forking else f"before “{change.name}”")
        result = habitat.apply(change, source)
        self.touch(edited=change.forks)
        return result

    def replace(self, arrival: Arrival, paused: bool = False) -> None:
        """Returns once both worlds are on disk. If either cannot be, nothing changes."""
        incoming = _warmed(arrival.build, arrival.session)
        self.end_visit()
        before = self._pace.setting()
        origin = arrival.entry
        try:
            if self._is_present(incoming):  # doing it twice must not bury the world that Undo would bring back
                origin = origin or self._origin
                if not arrival.session.facts.get("past"):
                    incoming.recall(self.habitat.past())
            else:
                self.shelve(arrival.reason)
            self._pace.welcome(arrival.session.facts.get("pace"), paused)
            self._save_now(_copy(incoming, self._pace.setting(), origin))
        except Exception:
            self._pace.adopt(before)
            incoming.close()
            raise
        self.habitat.close()
        self.habitat = incoming
        self.faulted = False
        self._origin = origin
        if arrival.entry and self._library:
            self._library.note_opened(arrival.entry)

    def shelve(self, reason: str, tell: bool = True) -> Card | None:
        """The person's own world, as far as it has ever been."""
        if not self._library:
            return None
        self.autosaver.wait()  # one copy of a large world at a time
        habitat, pace = self._own()
        if self.faulted and (good := self.autosaver.store.resume(self._kind.opener, log.warning)):
            habitat = good.world()
        copy = _copy(habitat, pace, self._origin)
        try:
            card, removed = self._library.shelve(copy.save, habitat.summary(), copy.session, reason, self._origin)
        except OSError as error:
            raise InputError(f"The present world could not be kept ({cause_of(error)}), so it stays.") from error
        names = [f"“{each.name}” at tick {each.tick:,}" for each in removed]
        if names:
            log.warning("To keep within its budget, the library let go of %s.", ", ".join(names))
        if tell or names:
            self.shelved = {"id": card.id, "name": card.name, "tick": card.tick, "when": card.last_open}
            self.shelved |= {"removed": names}
        return card

    def keep(self) -> dict[str, Any]:
        """A pinned copy, while the world goes on."""
        card = self.shelve("kept by hand", tell=False)
        if not (card and self._library):
            raise InputError(_NO_LIBRARY)
        self._origin = card.id
        self.autosaver.touch(edited=True)
        return self._library.edit(card.id, pinned=True).public()

    def arrival_of(self, entry: str) -> Arrival:
        if not self._library:
            raise InputError(_NO_LIBRARY)
        save, session = self._library.load(entry)
        return Arrival(self._kind.opener(save), f"left for “{self._library.card(entry).name}”", session, entry)

    def visit(self, build: Builder, what: str) -> None:
        """Show another world, which is never saved. The person's own waits, and is what a restart resumes."""
        guest = _warmed(build, Session())
        if self.faulted:
            raise InputError("The terrarium has stopped on an error; make a new world first.")
        self.end_visit()
        self._waiting = _Waiting(self.habitat, self._pace.setting(), what)
        self.habitat = guest
        self._pace.welcome(None, False)

    def end_visit(self) -> None:
        if self._waiting:
            self.habitat.close()
            self.habitat = self._waiting.habitat
            self._pace.adopt(self._waiting.pace)
            self._waiting = None
            self.faulted = False

    def _stay(self) -> None:
        """Whoever changes the world that they were watching has made it theirs."""
        assert self._waiting
        self.shelve(f"left for {self.visiting}")
        self._waiting.habitat.close()
        self._waiting = self._origin = None

    def _is_present(self, other: Habitat) -> bool:
        habitat = self.habitat
        if self.faulted or habitat.rewound or other.tick != habitat.tick:
            return False
        return other.summary().state == habitat.summary().state and digest(other.dump()) == digest(habitat.dump())

    def _save_now(self, copy: Copy) -> None:
        try:
            self.autosaver.save_now(copy)
        except OSError as error:
            raise InputError(f"That world could not be saved ({cause_of(error)}), so the present one stays.") from error

    def _own(self) -> tuple[Habitat, dict[str, Any]]:
        return self._waiting[:2] if self._waiting else (self.habitat, self._pace.setting())

    def _own_copy(self) -> Copy:
        return _copy(*self._own(), self._origin)


def _warmed(build: Callable[[], Habitat], session: Session) -> Habitat:
    """A new world with its kernels compiled, so that being ready means being able to move."""
    habitat = build()
    habitat.warm_up()
    if past := session.facts.get("past"):
        habitat.recall(Session(past, session.pieces))
    return habitat


def _copy(habitat: Habitat, pace: dict[str, Any], origin: str | None) -> Copy:
    """A look at the past must not cost the present, so a rewound world is saved as it was before the rewind."""
    past = habitat.past()
    session = Session({"pace": pace, "origin": origin, "past": past.facts}, past.pieces)
    return Copy(habitat.dump(at_horizon=True), session, habitat.label, habitat.horizon)
