"""How a world was left: what lies beside its save, and is no part of it. Losing this never loses the world."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from .envelope import Save
from .files import discard, read, write

_KIND = "session"
_PIECE = re.compile(r"[0-9a-f]{1,32}")


@dataclass(frozen=True)
class Session:
    facts: dict[str, Any] = field(default_factory=dict)  # as a save's body
    pieces: Mapping[str, Save] = field(default_factory=dict)  # large and never changed, so each is written once


def write_session(session: Session, path: Path) -> None:
    for name, piece in session.pieces.items():
        if not (place := _place(path.parent, name)).exists():
            write(piece, place)
    write(Save(_KIND, 1, {"facts": session.facts, "pieces": list(session.pieces)}), path)


def tidy_sessions(session: Session, path: Path) -> None:
    """Discard every other session in its folder, and the pieces that only they needed."""
    folder = path.parent
    wanted = {path, *(_place(folder, name) for name in session.pieces)}
    for stale in {*folder.glob("past-*"), *folder.glob("session-*")} - wanted:
        discard(stale)


def read_session(path: Path) -> Session:
    """As much of it as can be read."""
    try:
        body = read(path).body
        facts = dict(body["facts"])
        names = [name for name in body["pieces"] if _PIECE.fullmatch(name)]
    except (InputError, LookupError, TypeError, ValueError):
        return Session()
    pieces = {}
    for name in names:
        with contextlib.suppress(InputError):
            pieces[name] = read(_place(path.parent, name))
    return Session(facts, pieces)


def _place(folder: Path, name: str) -> Path:
    return folder / f"past-{name}.terrarium"
