"""Telling an author where a law went wrong."""

import linecache
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from ...common.errors import InputError

Place = tuple[str, int]  # a file and a line

_PACKAGE = str(Path(__file__).parents[2])


class LawError(InputError):
    """A user's law failed. The world is whole, and as it was before the tick that the law was preparing."""


def in_words(place: Place | None) -> str:
    if place is None:
        return ""
    text = linecache.getline(*place).strip()[:120]
    return f", in {Path(place[0]).name}, line {place[1]}" + (f" (`{text}`)" if text else "")


def described(error: BaseException) -> str:
    """As a clause."""
    text = " ".join(str(error).split())[:300].removesuffix(".")
    if "read-only" in text:
        return "that array can only be read; a law writes to its own genes, columns, senses and fields, within tick"
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}".removesuffix(": ")


def place_of(error: BaseException) -> Place | None:
    """The last line that ran in the file where the author's code begins."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return error.filename, error.lineno
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place in places if not _is_ours(place[0])]
    return [place for place in theirs if place[0] == theirs[0][0]][-1] if theirs else None


def _is_ours(file: str) -> bool:
    return file.startswith(_PACKAGE) and "examples" not in Path(file[len(_PACKAGE) :]).parts


def line_that_spoils(file: str, run: Callable[[], object], is_spoilt: Callable[[], bool]) -> Place | None:
    """Run it again a line at a time, to find the last line of a file after which a sound state was spoilt."""
    last: Place | None = None
    guilty: Place | None = None

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal last, guilty
        if frame.f_code.co_filename != file:
            return None
        if event in ("line", "return") and last:
            guilty = (guilty or last) if is_spoilt() else None
        last = file, frame.f_lineno
        return trace

    theirs = sys.gettrace()
    sys.settrace(trace)
    try:
        run()
    finally:
        sys.settrace(theirs)
    return guilty
