"""Bringing into the library the worlds that lie elsewhere in a data folder. Their files stay where they are.

They are checkpoints, the `kept-…` files of earlier versions, the last world of a second server that has stopped,
and any entry whose card is damaged or missing.
"""

import contextlib
import functools
import json
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from ..common.errors import InputError
from .cards import Card, Summary, timestamp
from .checkpoints import name_of
from .envelope import Save
from .files import read, write_bytes
from .library import WORLD, Library, draw_into, link, new_card
from .store import autosaves_in, is_held

Describe = Callable[[Save], Summary]

log = logging.getLogger("terrarium")


def gather(library: Library, describe: Describe) -> None:
    """Quick when there is nothing new. On a full disk it leaves the rest for another time."""
    record = library.folder / "gathered.json"
    with contextlib.suppress(OSError):
        with library.changing():
            _follow_checkpoints(library)
            _mend_cards(library, describe)
        for path, reason in _strays(library.data):
            source, stamp = path.relative_to(library.data).as_posix(), _stamp(path)
            if _seen(record).get(source) == stamp and not _lacks_entry(library, source):
                continue
            if path.name.startswith("autosave-") and is_held(path.parent):
                continue
            try:
                save = read(path)
                summary = describe(save)  # it may compile kernels, so no lock is held meanwhile
            except InputError as error:
                _warn_once(f"{source} is not in the library. {error}")
                continue
            with library.changing():
                if _seen(record).get(source) != stamp or _lacks_entry(library, source):
                    _take(library, path, new_card(save.kind, summary, reason).changed(source=source), summary)
                    write_bytes(json.dumps(_seen(record) | {source: stamp}).encode(), record)


def _strays(data: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(data.glob("checkpoints/checkpoint-*.terrarium")):
        yield path, "saved as a checkpoint"
    for path in sorted(data.glob("*/kept-*.terrarium")):
        yield path, "kept by an earlier version"
    for folder in sorted(data.glob("*-*")):
        if re.fullmatch(r"[a-z]+-\d+", folder.name):
            yield from ((entry.path, "left by a second server") for entry in autosaves_in(folder)[:1])


def _take(library: Library, path: Path, card: Card, summary: Summary) -> None:
    def fill(folder: Path) -> None:
        link(path, folder / WORLD)
        draw_into(folder, summary)

    card = card.changed(last_open=timestamp(path.stat().st_mtime))
    if path.parent.name == "checkpoints":
        name = name_of(path)
        library.add(card.changed(checkpoint=name, name=name), fill)
    elif not any(
        (each.kind, each.state) == (card.kind, card.state) and not each.checkpoint for each in library.cards()
    ):
        library.add(card, fill)


def _lacks_entry(library: Library, source: str) -> bool:
    return source.startswith("checkpoints/") and all(card.source != source for card in library.cards())


def _follow_checkpoints(library: Library) -> None:
    """A checkpoint that a tool deleted or overwrote leaves too, unless a person has had a hand in its entry."""
    seen = _seen(library.folder / "gathered.json")
    for card in library.cards():
        if card.checkpoint and card.source and _stamp(library.data / card.source) != seen.get(card.source):
            library.rewrite(card.changed(checkpoint=None, source=None))
            if not (card.named or card.pinned or card.left):
                library.delete(card.id)


def _mend_cards(library: Library, describe: Describe) -> None:
    listed = {card.id for card in library.cards()}
    for folder in library.folder.glob("????????????"):
        if folder.name not in listed:
            with contextlib.suppress(InputError):
                save = read(folder / WORLD)
                card = new_card(save.kind, describe(save), "found without its card")
                library.rewrite(card.changed(id=folder.name, pinned=True))  # it may have been


def _stamp(path: Path) -> str:
    try:
        stat = path.stat()
    except FileNotFoundError:
        return ""
    return f"{stat.st_size} {stat.st_mtime_ns}"


def _seen(record: Path) -> dict[str, str]:
    try:
        return dict(json.loads(record.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


@functools.cache
def _warn_once(text: str) -> None:
    log.warning("%s", text)
