"""Between the thread on which agents play and the one that shows them, so that the page's pace is theirs."""

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Handover(Generic[T]):
    """The agents' thread waits in `offer` until the page has room for the next moment."""

    def __init__(self) -> None:
        self.closed = threading.Event()
        self.waiting: T | None = None
        self.ending: str | None = None  # set by the agents' thread: empty if all went well
        self._turn = threading.Condition()
        self._wanted = False

    # The agents' thread calls these.

    def wait_until_wanted(self) -> None:
        """Until someone first watches."""
        with self._turn:
            self._turn.wait_for(lambda: self._wanted or self.closed.is_set())

    def offer(self, moment: T) -> None:
        with self._turn:
            self.waiting = moment
            self._turn.notify_all()
            self._turn.wait_for(lambda: self.waiting is None or self.closed.is_set())

    # The runner's thread calls these.

    def take(self, patience: float = 0) -> T | None:
        with self._turn:
            self._wanted = True
            self._turn.notify_all()
            self._turn.wait_for(lambda: self.waiting is not None, patience)
            moment, self.waiting = self.waiting, None
            self._turn.notify_all()
        return moment

    def close(self) -> None:
        with self._turn:
            self.closed.set()
            self._turn.notify_all()
