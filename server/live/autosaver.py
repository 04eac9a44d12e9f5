"""Keeping the present world on disk, and the log of its commands."""

import contextlib
import json
import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from ..saves.store import Copy, Store

AUTOSAVE_EVERY = 20.0  # seconds
_EDITS_EVERY = 0.6  # seconds between autosaves while a hand is on a slider
_RETRY = 3.0  # seconds
_LOG_BYTES = 2**20

log = logging.getLogger("terrarium")


def cause_of(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or f"{error!r:.200}"


class Autosaver:
    """The runner's thread calls it. That thread only copies the world; another one writes the copy."""

    def __init__(self, store: Store, every: float = AUTOSAVE_EVERY) -> None:
        self.store = store
        self.trouble = ""  # why the last autosave failed
        self._every = every
        self._started = -math.inf  # the last autosave
        self._took = 0.0
        self._unsaved = self._edited = False
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None

    @property
    def due(self) -> float:
        """When, by the monotonic clock. A huge world must not be saving all the time, unless it is being edited."""
        if not self._unsaved:
            return math.inf
        if self._writing and not self._writing.done():
            return time.monotonic() + 0.05
        if self.trouble:
            return self._started + max(_RETRY, 4 * self._took)
        return self._started + (_EDITS_EVERY if self._edited else max(self._every, 4 * self._took))

    def touch(self, edited: bool = False) -> None:
        """Note that the world has changed: by running or, more urgently, by someone's hand."""
        self._unsaved = True
        self._edited |= edited

    def tend(self, copy: Callable[[], Copy]) -> None:
        if time.monotonic() >= self.due:
            self._begin(copy)

    def flush(self, copy: Callable[[], Copy]) -> None:
        """Returns once all is on disk, or `trouble` says why it is not."""
        self.wait()
        if self._unsaved:
            self._begin(copy)
            self.wait()

    def save_now(self, copy: Copy) -> None:
        """For a world that may take this one's place only if it is on disk. Failure is the caller's to report."""
        self.wait()
        self.store.autosave(copy)
        self._started = time.monotonic()
        self._unsaved = self._edited = False
        self.trouble = ""

    def wait(self) -> None:
        if self._writing:
            self._writing.result()

    def close(self) -> None:
        self._writer.shutdown()

    def note(self, tick: int, source: str, command: dict[str, Any]) -> None:
        line = {"time": datetime.now(UTC).isoformat(timespec="seconds"), "tick": tick, "source": source} | command
        line |= {name: "(too long to log)" for name, value in command.items() if len(str(value)) > _LOG_BYTES // 16}
        path = self.store.folder / "commands.log"
        with contextlib.suppress(OSError):  # a full disk is the autosave's to report
            with path.open("a", encoding="utf-8") as file:
                full = file.tell() > _LOG_BYTES
                file.write(json.dumps(line) + "\n")
            if full:
                path.replace(path.with_suffix(".log.1"))

    def _begin(self, copy: Callable[[], Copy]) -> None:
        self._unsaved = self._edited = False
        self._started = time.monotonic()
        try:
            self._writing = self._writer.submit(self._write, copy())
        except Exception as error:
            self._failed(error)

    def _write(self, copy: Copy) -> None:
        try:
            self.store.autosave(copy)
        except Exception as error:
            self._failed(error)
        else:
            self.trouble = ""
        self._took = time.monotonic() - self._started

    def _failed(self, error: Exception) -> None:
        trouble = f"Autosave failed: {cause_of(error)}. Earlier saves are unharmed."
        if trouble != self.trouble:
            log.warning("%s", trouble)
        self.trouble = trouble
        self._unsaved = True
