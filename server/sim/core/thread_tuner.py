"""Choosing a thread count by measurement: a second thread is a loss whenever its core is busy."""

from collections.abc import Sequence

SPELL = 0.03  # seconds of work that one measurement covers; several of the scheduler's time slices
PATIENCE = 32  # most spells between trials
WORTHWHILE = 0.93  # more threads must bring the cost down to this share


class ThreadTuner:
    """Keeps to one of `choices`, now and then tries a neighbour, and moves there if that is better."""

    def __init__(self, choices: Sequence[int]) -> None:
        self._choices = choices
        self.fewest = choices[0]
        self.has_choice = len(choices) > 1
        self._kept = self._using = 0  # places in `choices`
        self._kept_cost = 0.0
        self._seconds = self._work = 0.0
        self._wait = self._patience = 1
        self._upward = False

    def choose(self) -> int:
        return self._choices[self._using]

    def report(self, seconds: float, work: float) -> None:
        """Tell it how the last choice went."""
        self._seconds += seconds
        self._work += work
        if self._seconds < SPELL:
            return
        cost = self._seconds / max(self._work, 1)
        self._seconds = self._work = 0.0
        if self._using == self._kept:
            self._carry_on(cost)
        else:
            self._judge_trial(cost)

    def _carry_on(self, cost: float) -> None:
        slowed = self._kept > 0 and cost > 1.3 * self._kept_cost
        self._kept_cost = cost
        self._wait -= 1
        if self._wait <= 0 or slowed:
            self._upward = self._kept == 0 or not (self._upward or slowed or self._kept == len(self._choices) - 1)
            self._using += 1 if self._upward else -1

    def _judge_trial(self, cost: float) -> None:
        if cost < self._kept_cost * (WORTHWHILE if self._upward else 1 / WORTHWHILE):
            self._kept, self._kept_cost, self._patience = self._using, cost, 2
        else:
            self._using, self._patience = self._kept, min(2 * self._patience, PATIENCE)
        self._wait = self._patience
