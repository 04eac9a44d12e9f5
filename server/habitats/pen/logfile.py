"""Logs on disk: writing one without harming another, and reading one as far as it is whole."""

import contextlib
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from ...common.errors import InputError
from ...common.text import encoding_of
from .decision import MAX_LINE, Decision, parse_decision


class Log:
    """Yields decisions up to the first flaw, which `flaw` then describes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.flaw: str | None = None
        self.line = 0  # where the latest decision began
        self._read = 0

    def __iter__(self) -> Iterator[Decision]:
        found = False
        try:
            with self.path.expanduser().open("rb") as file, _as_text(file) as text:
                for record in self._records(text):
                    yield parse_decision(record)
                    found = True
        except InputError as error:
            self.flaw = f"line {self.line:,} {error}"
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.flaw = f"its compression breaks off after line {self._read:,}"
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror or error}.") from error
        if not found:
            raise InputError(f"{self.path} is not a log of the pen: {self.flaw or 'it is empty'}.")

    def _records(self, text: IO[str]) -> Iterator[str]:
        """A line each, unless an editor has indented the JSON."""
        lines: list[str] = []
        size = 0
        while line := text.readline(MAX_LINE + 1):
            self._read += 1
            if not lines:
                self.line = self._read
            if (size := size + len(line)) > MAX_LINE:
                raise InputError(f"is over {MAX_LINE:,} characters long")
            if content := line.strip().lstrip("\ufeff"):
                lines.append(content)
                if lines[0] != "{" or line.rstrip() == "}":
                    yield "".join(lines)
                    lines, size = [], 0
        if lines:
            yield "".join(lines)


def _as_text(file: io.BufferedReader) -> IO[str]:
    source: io.BufferedReader | gzip.GzipFile = file
    if file.peek(2).startswith(b"\x1f\x8b"):
        source = gzip.GzipFile(fileobj=file)
    return io.TextIOWrapper(source, encoding_of(source.peek(4)[:4]), errors="replace")


@contextlib.contextmanager
def log_writer(path: Path, overwrite: bool) -> Iterator[Callable[[str], None]]:
    """Each line is flushed, so a run that is killed leaves a log. An old log lasts until there is a line to write."""
    path = path.expanduser()
    try:
        old = path.is_file() and path.stat().st_size > 0
        if old and not overwrite:
            raise InputError(f"{path} already exists; choose another name, or add --overwrite.")
        with path.open("a", encoding="ascii", newline="\n") as file:

            def write(line: str) -> None:
                nonlocal old
                if old:
                    file.truncate(0)
                    old = False
                print(line, file=file, flush=True)

            yield write
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
