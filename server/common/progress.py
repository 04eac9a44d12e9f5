"""How far a first start's compiling has got, for whoever shows it."""

import contextlib
import threading
from collections.abc import Callable, Iterator


class Progress:
    def __init__(self) -> None:
        self.done = self.total = 0
        self._watchers: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    def advance(self) -> None:
        with self._lock:
            self.done += 1
            for watcher in self._watchers:
                watcher()

    @contextlib.contextmanager
    def watched_by(self, watcher: Callable[[], object]) -> Iterator[None]:
        """It is called on any thread, and never after the block has ended."""
        with self._lock:
            self._watchers.append(watcher)
        try:
            yield
        finally:
            with self._lock:
                self._watchers.remove(watcher)


COMPILING = Progress()
