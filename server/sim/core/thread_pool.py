"""The threads that run a world's ticks, and the choice of how many."""

import queue
import threading
import time

import numpy as np

from ...common.cores import usable_cores
from ...common.errors import InputError, brief
from ...common.numbers import is_whole
from ...native.arrays import zeros
from .jobs import MOST_THREADS
from .scratch import Scratch
from .sharing import SHIFT, SIGNALS
from .state import State
from .thread_tuner import ThreadTuner
from .tick import scratch_for_ticks, work

_WORTH_SHARING = 4000  # creature-ticks; less is done before a helper has woken

_Shift = tuple[State, int, int]  # a world, the shift's number, and how many threads work it


class ThreadPool:
    """Runs ticks on `threads` threads, or with None on however many it measures to be fastest."""

    def __init__(self, threads: int | None = 1) -> None:
        if threads is not None and not (is_whole(threads) and 1 <= threads <= MOST_THREADS):
            raise InputError(f"Threads must be a whole number from 1 to {MOST_THREADS}, not {brief(threads)}.")
        self._tuner = ThreadTuner([int(threads)] if threads else [n for n in (1, 2, 4, 8) if n <= usable_cores()])
        self._work = work
        self._signals = zeros(SIGNALS, np.int64)
        self._scratches: dict[tuple[int, int], Scratch] = {}
        self._helpers: list[queue.SimpleQueue[_Shift | None]] = []

    def advance(self, state: State, ticks: int) -> int:
        """Run up to `ticks` ticks, and return how many ran."""
        pop = int(state.tally["pop"][0]) if self._tuner.has_choice else 0
        measured = pop * ticks >= _WORTH_SHARING
        threads = self._tuner.choose() if measured else self._tuner.fewest
        if threads > 1 and not self._helpers:
            self.warm_up(state)  # or it would compile while it is being timed
        if self._work is work and len(work.overloads) == 1:  # type: ignore[attr-defined]
            # Every world has the same types, and checking them costs as much as a small world's tick.
            [self._work] = (each.entry_point for each in work.overloads.values())  # type: ignore[attr-defined]
        started = time.perf_counter()
        try:
            for thread in range(1, threads):
                self._helper(thread).put((state, int(self._signals[SHIFT]), threads))
            done = self._work(state, self._scratch(state, 0), self._signals, 0, threads, ticks, 0)
        finally:
            if threads > 1:
                self._signals[SHIFT] += 1
        if measured:
            self._tuner.report(time.perf_counter() - started, done * (pop + int(state.tally["pop"][0])) / 2)
        return done

    def warm_up(self, state: State) -> None:
        work(state, self._scratch(state, 0), self._signals, 0, 1, 0, 0)

    def dismiss(self) -> None:
        """Let the helper threads end. They are started again if needed."""
        while self._helpers:
            self._helpers.pop().put(None)

    def _scratch(self, state: State, thread: int) -> Scratch:
        key = thread, state.life.hidden.shape[1]
        if key not in self._scratches:
            self._scratches[key] = scratch_for_ticks(state)
        return self._scratches[key]

    def _helper(self, thread: int) -> "queue.SimpleQueue[_Shift | None]":
        if thread > len(self._helpers):
            self._helpers.append(queue.SimpleQueue())
            threading.Thread(target=self._help, args=(thread, self._helpers[-1]), name="helper", daemon=True).start()
        return self._helpers[thread - 1]

    def _help(self, thread: int, shifts: "queue.SimpleQueue[_Shift | None]") -> None:
        while shift := shifts.get():
            state, number, threads = shift
            work(state, self._scratch(state, thread), self._signals, thread, threads, 0, number)
            del shift, state  # a waiting helper must not keep a replaced world alive
