"""Seeing that nothing is lost: autosaves, replaced worlds and the command log."""

import contextlib
import json
import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from ..common.errors import InputError
from ..saves import Save
from ..saves.store import Store
from .habitat import Habitat

AUTOSAVE_EVERY = 20.0  # seconds
_LOG_BYTES = 2**20

log = logging.getLogger("terrarium")


class Autosaver:
    """The runner's thread calls it. That thread only copies the world; another one writes the copy."""

    def __init__(self, store: Store, every: float = AUTOSAVE_EVERY) -> None:
        self.store = store
        self.trouble = ""  # why the last autosave failed
        self.kept = self._list_kept()
        self._every = every
        self._due = 0.0
        self._unsaved = False
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None

    def touch(self, urgent: bool = False) -> None:
        """Note that the world has changed."""
        self._unsaved = True
        if urgent:
            self._due = 0.0

    def tend(self, habitat: Habitat) -> None:
        if self._unsaved and time.monotonic() >= self._due and (not self._writing or self._writing.done()):
            self._unsaved, self._due = False, time.monotonic() + self._every
            self._writing = self._writer.submit(self._autosave, *_copy(habitat))

    def close(self, habitat: Habitat | None) -> None:
        self._writer.shutdown()
        if habitat and self._unsaved:
            self._autosave(*_copy(habitat))

    def keep(self, habitat: Habitat) -> None:
        """Shelve a world, or a future, that is about to be replaced, or refuse to let it go."""
        if self._writing:
            self._writing.result()  # one copy of a large world at a time
        try:
            self.store.keep(*_copy(habitat))
        except OSError as error:
            raise InputError(f"The present world could not be kept ({error.strerror}), so it stays.") from error
        self.kept = self._list_kept()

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

    def _list_kept(self) -> list[dict[str, Any]]:
        return [{"number": kept.number, "label": kept.label, "tick": kept.tick} for kept in self.store.entries("kept")]

    def _autosave(self, save: Save, label: str, tick: int) -> None:
        started = time.monotonic()
        try:
            self.store.autosave(save, label, tick)
        except OSError as error:
            trouble = f"Autosave failed: {error.strerror or error}. Earlier saves are unharmed."
            if trouble != self.trouble:
                log.warning("%s", trouble)
            self.trouble, self._unsaved = trouble, True
        else:
            self.trouble = ""
        if (took := time.monotonic() - started) > self._every / 4:  # a huge world must not be saving all the time
            self._due = started + 4 * took


def _copy(habitat: Habitat) -> tuple[Save, str, int]:
    """A look at the past must not cost the present, so a rewound world is saved as it was before the rewind."""
    return habitat.dump(at_horizon=True), habitat.label, habitat.horizon
