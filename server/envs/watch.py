"""Episodes of the person's own agents, on the `/island` page. The page's pace is theirs."""

import threading
from collections.abc import Hashable, Set
from typing import Any

from ..common.errors import InputError
from ..habitats.survival.habitat import Moment, Playback
from ..habitats.survival.saving import ENGINE, KIND
from ..live.habitat import Halt
from ..saves import Save

_TELLING = 5  # seconds; a paused or hidden page takes no frames


class Broadcast(Playback):
    """The agents play on another thread, which waits in `offer` until the page has room for the next moment."""

    def __init__(self, first: Moment, episodes: int) -> None:
        super().__init__(first)
        self._episodes = episodes
        self._turn = threading.Condition()
        self._next: Moment | None = None
        self._wanted = False
        self.closed, self._told = threading.Event(), threading.Event()
        self._ending: str | None = None  # empty if all went well

    # The agents' thread calls these.

    def wait_until_wanted(self) -> None:
        """Until someone first watches."""
        with self._turn:
            self._turn.wait_for(lambda: self._wanted or self.closed.is_set())

    def offer(self, moment: Moment) -> None:
        with self._turn:
            self._next = moment
            self._turn.wait_for(lambda: self._next is None or self.closed.is_set())

    def finish(self) -> None:
        self._ending = ""

    def fail(self, trouble: str) -> None:
        """Returns once the page has been told, if it can be."""
        self._ending = trouble
        self._told.wait(_TELLING)
        self.closed.wait(0.3)  # the frame is on its way

    # The runner's thread calls the rest.

    def view(self, interests: Set[Hashable]) -> dict[str, Any]:
        if ending := self._ending:
            self._told.set()
        return super().view(interests) | {"live": {"episodes": self._episodes, "ending": ending}}

    def dump(self, at_horizon: bool = False) -> Save:
        """Autosaves cannot be refused. They go to a temporary folder, and hold nothing."""
        if not at_horizon:
            raise InputError("Your agents' episode cannot be saved; the same command and seeds play it again.")
        return Save(KIND, ENGINE, {})

    def close(self) -> None:
        with self._turn:
            self.closed.set()
            self._turn.notify_all()

    def _following(self) -> Moment | None:
        with self._turn:
            following, self._next, self._wanted = self._next, None, True
            self._turn.notify_all()
        if following is None and self._ending is not None:
            raise Halt
        return following
