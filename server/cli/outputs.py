"""The files that commands write. One may replace a file of its own kind, and never loses anything else."""

import contextlib
import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..common.errors import InputError, writing
from .options import say

if TYPE_CHECKING:
    from ..saves import Save

Row = Mapping[str, object]


class Kind(NamedTuple):
    words: str
    recognises: Callable[[Path], bool]


def _beginning(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(re.match(pattern, file.read(4096).removeprefix(b"\xef\xbb\xbf").replace(b'"', b""), re.DOTALL))

    return recognises


def _is_save(path: Path) -> bool:
    from .. import saves

    try:
        return bool(saves.read(path))
    except InputError:
        return False


SAVE = Kind("a saved world that opens", _is_save)
SNAPSHOTS = Kind("a table of a run's snapshots", _beginning(rb"(?!run,)(?=[^\n]*\btick,)[^\n]*,avgDiet,"))
PHYLOGENY = Kind("a phylogeny", _beginning(rb"id,ancestor_list,"))
GRADIENTS = Kind("a table of gradients", _beginning(rb"gene,gradient,"))
MOVIE = Kind("a movie", _beginning(rb"GIF8|....ftyp"))
RLE = Kind("an RLE pattern", _beginning(rb"(?i)(\s*#[^\r\n]*[\r\n])*\s*x\s*="))


def check_output(path: Path, kind: Kind) -> None:
    """Before the work, not after it."""
    with writing(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"Cannot write {path}: permission denied.")
        if _holds_something(path) and not kind.recognises(path):
            raise InputError(f"{path} exists and is not {kind.words}, so it stays; choose another name.")


def write_save(save: "Save", path: Path, continues: bool = False) -> None:
    """A world that is there goes to the library, unless this one merely `continues` it. Neither is ever lost."""
    from .. import saves

    displaced = None
    try:
        with writing(path):
            if _holds_something(path) and not continues:
                displaced = _shelve(path, save)
            saves.write(save, path)
    except InputError as error:  # such as a world too large for JSON
        names = (path.with_name(f"{path.name}{f'-{n}' * (n > 1)}.terrarium") for n in range(1, 10**6))
        spare = next(name for name in names if not name.exists())
        with writing(path):
            saves.write(save, spare)
        raise InputError(f"{error} The new world was saved as {spare} instead.") from error
    if displaced:
        say(displaced)


def _shelve(path: Path, successor: "Save") -> str | None:
    from .. import saves
    from ..habitats import summary_of
    from ..saves.library import Library
    from ..saves.store import data_folder

    if not _is_save(path):  # which only --overwrite lets through
        return None
    old = saves.read(path)
    if saves.digest(old) == saves.digest(successor):
        return None
    library = Library(data_folder())
    with writing(f"the world in {path} to the library, {library.folder}"):
        card, removed = library.shelve(old, summary_of(old), None, f"overwritten in {path.name}", None)
    went = "".join(f" To make room, “{each.name}” at tick {each.tick:,} went." for each in removed)
    return f"The world that was in {path} is now in the library, as “{card.name}” at tick {card.tick:,}.{went}"


@contextlib.contextmanager
def table_writer(path: Path, keeps: Callable[[Row], bool] | None = None) -> Iterator[Callable[[Row], None]]:
    """Each row is on disk once written. What the file held lasts until the first, and for good where `keeps` says."""
    with contextlib.ExitStack() as stack:
        writer: csv.DictWriter[str] | None = None

        def write(row: Row) -> None:
            nonlocal writer
            try:
                if not writer:
                    columns = _begin_table(path, row, keeps) if path.is_file() else None
                    file = path.open("a", 1, "utf-8", newline="")
                    stack.callback(_close, file)
                    writer = csv.DictWriter(file, columns or list(row))
                    if not columns:
                        writer.writeheader()
                writer.writerow(row)
            except BrokenPipeError:
                raise
            except OSError as error:
                raise InputError(f"Cannot write {path}: {error.strerror}.") from error

        yield write


def _close(file: io.TextIOBase) -> None:
    with contextlib.suppress(OSError):  # the row that it fails on has been reported
        file.close()


def _begin_table(path: Path, columns: Iterable[str], keeps: Callable[[Row], bool] | None) -> list[str]:
    """Rewrite it with the rows that stay. Returns its columns."""
    from ..saves.files import write_bytes

    text = io.StringIO()
    with path.open(newline="", encoding="utf-8-sig", errors="surrogateescape") as old:
        reader = csv.DictReader(old)
        rows = list(filter(keeps, reader)) if keeps else []
        names = list(dict.fromkeys([*(reader.fieldnames or () if rows else ()), *columns]))
    writer = csv.DictWriter(text, names, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    write_bytes(text.getvalue().encode(errors="surrogateescape"), path)
    return names


def _holds_something(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
