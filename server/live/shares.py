"""Sharing the cores among many worlds in one process. Each is charged for all the time that its thread uses."""

import threading
import time

from ..common.cores import usable_cores

_LEAST = 0.05  # of a core; a small world at 1× with a viewer needs about half of this
_MOST_CREDIT, _MOST_DEBT = 0.25, 1.0  # seconds' worth of allowance
_COMMANDS_WAIT_BEYOND = 0.3  # seconds of debt


class Cores:
    def __init__(self) -> None:
        self.shares: set[Share] = set()
        # Thirty threads at once would keep the event loop waiting for the interpreter's lock, so they take turns.
        self.turns = threading.Semaphore(usable_cores())
        self._spare = 0.7 * max(usable_cores() - 1, 1)  # the event loop needs one
        self._allowance = self._spare
        self._reckoned = 0.0

    def allowance(self, now: float) -> float:
        """For each world that is running, in cores."""
        if now - self._reckoned > 0.25:
            self._reckoned = now
            running = sum(now - share.last_ran < 1 for share in tuple(self.shares))
            self._allowance = min(max(self._spare / max(running, 1), _LEAST), 1)
        return self._allowance


class Share:
    """One world's account."""

    def __init__(self, cores: Cores) -> None:
        self.last_ran = 0.0
        self.free_at = 0.0  # when its debt will be paid, by the monotonic clock
        self.turn = cores.turns
        self._cores = cores
        self._used: float | None = None
        cores.shares.add(self)

    def charge(self, running: bool) -> None:
        """On the world's own thread."""
        now, used = time.monotonic(), time.thread_time()
        cost = 0 if self._used is None else (used - self._used) / self._cores.allowance(now)
        self.free_at = min(max(self.free_at, now - _MOST_CREDIT) + cost, now + _MOST_DEBT)
        self._used = used
        if running:
            self.last_ran = now

    def command_delay(self) -> float:
        """Seconds. A world that is merely running fast owes too little for its commands to wait."""
        return max(self.free_at - time.monotonic() - _COMMANDS_WAIT_BEYOND, 0)

    def close(self) -> None:
        self._cores.shares.discard(self)
