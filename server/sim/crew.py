"""The threads that run a world's ticks, and the choice of how many."""

import queue
import threading
import time

import numpy as np

from ..errors import InputError, brief
from .cores import usable_cores
from .governor import Governor
from .kernels.bench import Bench, make_bench
from .kernels.squads import SHIFT, SIGNALS, assist
from .kernels.tick import advance
from .state import State, zeros

MAX_THREADS = 64
_WORTH_SHARING = 4000  # creature-ticks; less is done before a helper has woken

_Shift = tuple[State, int, int]  # a world, the shift's number, and how many hands work it


class Crew:
    """Runs ticks on `threads` threads, or with None on however many it measures to be fastest."""

    def __init__(self, threads: int | None = 1) -> None:
        if threads is not None and (type(threads) is not int or not 1 <= threads <= MAX_THREADS):
            raise InputError(f"Threads must be a whole number from 1 to {MAX_THREADS}, not {brief(threads)}.")
        self._governor = Governor([threads] if threads else [n for n in (1, 2, 4, 8) if n <= usable_cores()])
        self._signals = zeros(SIGNALS, np.int64)
        self._benches: dict[tuple[int, int], Bench] = {}
        self._helpers: list[queue.SimpleQueue[_Shift | None]] = []

    def advance(self, state: State, ticks: int) -> int:
        """Run up to `ticks` ticks, as the kernel of that name does."""
        pop = int(state.tally["pop"][0])
        measured = self._governor.has_choice and pop * ticks >= _WORTH_SHARING
        hands = self._governor.choose() if measured else self._governor.fewest
        if hands > 1 and not self._helpers:
            self.warm_up(state)  # or a helper would compile while it is being timed
        started = time.perf_counter()
        try:
            for hand in range(1, hands):
                self._helper(hand).put((state, int(self._signals[SHIFT]), hands))
            done = advance(state, ticks, self._bench(state, 0), self._signals, hands)
        finally:
            self._signals[SHIFT] += 1
        if measured:
            self._governor.report(time.perf_counter() - started, done * (pop + int(state.tally["pop"][0])) / 2)
        return done

    def warm_up(self, state: State) -> None:
        bench = self._bench(state, 0)
        advance(state, 0, bench, self._signals, 1)
        if self._governor.most > 1:
            assist(state, bench, self._signals, -1, 1, 2)  # no shift has that number

    def dismiss(self) -> None:
        """Let the helper threads end. They are hired again if needed."""
        while self._helpers:
            self._helpers.pop().put(None)

    def _bench(self, state: State, hand: int) -> Bench:
        key = hand, state.life.hidden.shape[1]
        if key not in self._benches:
            self._benches[key] = make_bench(key[1])
        return self._benches[key]

    def _helper(self, hand: int) -> "queue.SimpleQueue[_Shift | None]":
        if hand > len(self._helpers):
            self._helpers.append(queue.SimpleQueue())
            threading.Thread(target=self._help, args=(hand, self._helpers[-1]), name="helper", daemon=True).start()
        return self._helpers[hand - 1]

    def _help(self, hand: int, shifts: "queue.SimpleQueue[_Shift | None]") -> None:
        while shift := shifts.get():
            state, number, hands = shift
            assist(state, self._bench(state, hand), self._signals, number, hand, hands)
            del shift, state  # a waiting helper must not keep a replaced world alive
