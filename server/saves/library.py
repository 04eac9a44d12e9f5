"""The library: every world that was left, in a folder each. All the servers on a data folder share it.

An entry is built aside and renamed into place, so it is whole or absent. Its world never moves on from there.
"""

import contextlib
import json
import logging
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from ..common.errors import InputError, brief
from ..common.names import LONGEST, checked_name
from .cards import Card, Summary, expendable, timestamp
from .envelope import Save
from .files import digest, discard, read, sync_folder, write, write_bytes
from .session import Session, read_session, tidy_sessions, write_session

BUDGET_MIB = 4096
DELETED_DAYS = 7
WORLD, PICTURE, _CARD, _SESSION = "world.terrarium", "picture.png", "card.json", "session.terrarium"
_ID = re.compile(r"[0-9a-f]{12}")
_REMEMBERED = 100  # removals

log = logging.getLogger("terrarium")


class NoSuchWorld(InputError):
    status = 404

    def __init__(self, id: str) -> None:
        super().__init__(f"The library has no world {brief(id)}; it may have been deleted.")


class Shelved(NamedTuple):
    card: Card
    removed: list[Card]  # to make room for it


def budget() -> int:
    text = os.environ.get("TERRARIUM_LIBRARY_MIB") or str(BUDGET_MIB)
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
        raise InputError(f"TERRARIUM_LIBRARY_MIB must be a whole number of MiB, not {brief(text)}.")
    return int(text) * 2**20


class Library:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.folder = data / "library"
        self.budget = budget()
        self._deleted = self.folder / "deleted"
        self._threads = threading.RLock()
        self._servers = filelock.FileLock(self.folder / "lock", thread_local=False)
        self._read: dict[str, tuple[tuple[int, int], Card]] = {}  # by folder, with its card's inode and time

    # Reading takes no lock.

    def cards(self) -> list[Card]:
        """The most recently open first."""
        return self._cards_in(self.folder)

    def deleted(self) -> list[Card]:
        return self._cards_in(self._deleted)

    def removed(self) -> list[dict[str, Any]]:
        """What went to keep within the budget, newest first."""
        try:
            return list(json.loads((self.folder / "removed.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return []

    def card(self, id: str) -> Card:
        if not (_ID.fullmatch(id) and (card := self._card_at(str(self.folder / id)))):
            raise NoSuchWorld(id)
        return card

    def path(self, id: str, file: str) -> Path:
        return self.folder / self.card(id).id / file

    def load(self, id: str) -> tuple[Save, Session]:
        return read(self.path(id, WORLD)), read_session(self.path(id, _SESSION))

    def listing(self) -> dict[str, Any]:
        cards, deleted = self.cards(), self.deleted()
        return {
            "worlds": [card.public() for card in cards],
            "deleted": [card.public() for card in deleted],
            "removed": self.removed(),
            "nextToGo": [card.id for card in expendable(cards)[:3]],
            "bytes": sum(card.bytes for card in (*cards, *deleted)),
            "budget": self.budget,
        }

    # Changing does.

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        with self._threads:
            self._deleted.mkdir(parents=True, exist_ok=True)
            with self._servers:
                yield

    def shelve(self, save: Save, summary: Summary, session: Session | None, reason: str, origin: str | None) -> Shelved:
        """A world that is here already only learns how it was left this time. `origin` is the entry it came from."""
        with self.changing():
            cards = self.cards()
            parent = next((card for card in cards if card.id == origin), None)
            same = [card for card in cards if (card.kind, card.state) == (save.kind, summary.state)]
            card = parent if parent in same else next((card for card in same if self._holds(card, save)), None)
            if card:
                if card is parent and not self._holds(card, save):  # such as names that were given since
                    write(save, self.folder / card.id / WORLD)
                if session:
                    write_session(session, self.folder / card.id / _SESSION)
                    tidy_sessions(session, self.folder / card.id / _SESSION)
                card = self.rewrite(card.changed(reason=reason, last_open=timestamp(), left=True))
            else:
                card = new_card(save.kind, summary, reason).changed(left=True)
                if parent:
                    name = card.name if parent.name == parent.title else _continued(parent.name)
                    card = card.changed(continues=parent.id, name=name, named=parent.named, pinned=parent.pinned)

                def fill(folder: Path) -> None:
                    write(save, folder / WORLD)
                    write_session(session or Session(), folder / _SESSION)
                    draw_into(folder, summary)

                card = self.add(card, fill)
            return Shelved(card, self._make_room(card))

    def add(self, card: Card, fill: Callable[[Path], None]) -> Card:
        with self.changing():
            building = self.folder / ".building"
            shutil.rmtree(building, ignore_errors=True)
            try:
                building.mkdir()
                fill(building)
                card = _write_card(card, building)
                building.rename(self.folder / card.id)
            finally:
                shutil.rmtree(building, ignore_errors=True)
            sync_folder(self.folder)
            return card

    def rewrite(self, card: Card) -> Card:
        with self.changing():
            return _write_card(card, self.folder / card.id)

    def edit(self, id: str, name: str | None = None, pinned: bool | None = None) -> Card:
        """A blank name gives it its own again."""
        with self.changing():
            card = self.card(id)
            if name is not None and name != card.name:
                named = bool(name.strip())
                card = card.changed(name=checked_name(name) if named else card.checkpoint or card.title, named=named)
            return self.rewrite(card if pinned is None else card.changed(pinned=pinned))

    def note_opened(self, id: str) -> None:
        with contextlib.suppress(OSError, NoSuchWorld), self.changing():
            self.rewrite(self.card(id).changed(last_open=timestamp()))

    def duplicate(self, id: str) -> Shelved:
        with self.changing():
            original = self.card(id)
            taken = {card.name for card in self.cards()}
            names = (_fitted(original.name, f" (copy{f' {n}' * (n > 1)})") for n in range(1, len(taken) + 2))
            copy = original.changed(
                id=secrets.token_hex(6),
                name=next(name for name in names if name not in taken),
                reason=f"copied from “{original.name}”",
                last_open=timestamp(),
                named=True,
                pinned=False,
                checkpoint=None,
                continues=None,
                source=None,
            )

            def fill(folder: Path) -> None:
                for file in (self.folder / id).glob("[!.]*"):
                    link(file, folder / file.name)

            copy = self.add(copy, fill)
            return Shelved(copy, self._make_room(copy))

    def delete(self, id: str) -> Card:
        """It can be restored for some days. Deleting twice is no error."""
        with self.changing():
            if card := next((card for card in self.deleted() if card.id == id), None):
                return card
            card = self.card(id)
            if card.checkpoint and card.source:
                discard(self.data / card.source)
            os.utime((self.folder / id).rename(self._deleted / id))
            sync_folder(self.folder)
            return card

    def restore(self, id: str) -> Card:
        with self.changing():
            card = next((card for card in self.deleted() if card.id == id), None)
            if card is None:
                return self.card(id)
            if card.checkpoint and card.source and not (self.data / card.source).exists():
                link(self._deleted / id / WORLD, self.data / card.source)
            elif card.checkpoint:  # another has taken its name
                card = _write_card(card.changed(checkpoint=None, source=None, named=True), self._deleted / id)
            (self._deleted / id).rename(self.folder / id)
            sync_folder(self.folder)
            return card

    def empty(self, older_than_days: float = 0) -> None:
        """Let go of what was deleted."""
        with self.changing():
            for card in self.deleted():
                if time.time() - (self._deleted / card.id).stat().st_mtime >= older_than_days * 86_400 - 1:
                    self._erase(card, self._deleted)

    def _make_room(self, newcomer: Card) -> list[Card]:
        self.empty(DELETED_DAYS)
        cards, deleted = self.cards(), self.deleted()
        excess = sum(card.bytes for card in (*cards, *deleted)) - self.budget
        removed = []
        for card in (*reversed(deleted), *expendable(cards)) if excess > 0 else ():
            if excess > 0 and card.id != newcomer.id:
                excess -= card.bytes
                removed.append(card)
        if removed:
            # The record comes first, so that nothing goes unannounced even in a crash.
            lines = [{"id": c.id, "kind": c.kind, "name": c.name, "tick": c.tick, "when": timestamp()} for c in removed]
            write_bytes(json.dumps((lines + self.removed())[:_REMEMBERED]).encode(), self.folder / "removed.json")
        for card in removed:
            self._erase(card, self._deleted if card in deleted else self.folder)
        return removed

    def _erase(self, card: Card, shelf: Path) -> None:
        if card.source and Path(card.source).name.startswith("kept-"):
            discard(self.data / card.source)
        discard(shelf / card.id / WORLD)  # first, or a crash here would leave a world that has lost its card
        discard(shelf / card.id / _CARD)
        shutil.rmtree(shelf / card.id, ignore_errors=True)

    def _holds(self, card: Card, save: Save) -> bool:
        """A damaged copy must not stand in for a good one."""
        try:
            return digest(read(self.folder / card.id / WORLD)) == digest(save)
        except InputError:
            return False

    def _cards_in(self, shelf: Path) -> list[Card]:
        names = [path.name for path in shelf.iterdir()] if shelf.is_dir() else []
        cards = (self._card_at(f"{shelf}{os.sep}{name}") for name in names if _ID.fullmatch(name))
        return sorted(filter(None, cards), key=lambda card: card.last_open, reverse=True)

    def _card_at(self, folder: str) -> Card | None:
        path = Path(folder, _CARD)
        try:
            stat = path.stat()
            stamp = stat.st_ino, stat.st_mtime_ns
            if (known := self._read.get(folder)) is None or known[0] != stamp:
                card = Card.model_validate_json(path.read_bytes()).changed(id=path.parent.name)
                known = self._read[folder] = stamp, card
        except (OSError, ValueError):
            self._read.pop(folder, None)
            return None
        return known[1]


def new_card(kind: str, summary: Summary, reason: str) -> Card:
    return Card(
        id=secrets.token_hex(6),
        kind=kind,
        name=summary.title,
        title=summary.title,
        label=summary.label,
        tick=summary.tick,
        hash=summary.hash,
        population=summary.population,
        state=summary.state,
        reason=reason,
        last_open=timestamp(),
    )


def draw_into(folder: Path, summary: Summary) -> None:
    """A world that cannot be drawn is kept all the same."""
    try:
        picture = summary.picture()
    except Exception:
        log.exception("A world's picture could not be drawn.")
    else:
        write_bytes(picture, folder / PICTURE)


def link(source: Path, target: Path) -> None:
    """Files here are replaced and never rewritten, so two names can share one. Some disks cannot do that."""
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)


def _write_card(card: Card, folder: Path) -> Card:
    card = card.changed(bytes=sum(file.stat().st_size for file in folder.iterdir() if file.name != _CARD))
    write_bytes(card.model_dump_json(by_alias=True, indent=1).encode(), folder / _CARD)
    return card


def _continued(name: str) -> str:
    return _fitted(name.removesuffix(", continued"), ", continued")


def _fitted(name: str, ending: str) -> str:
    return name[: LONGEST - len(ending)].rstrip() + ending
