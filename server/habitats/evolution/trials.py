"""Running a world's trials beside it. All worlds take turns on one thread, and a trial rests while nobody asks."""

import itertools
import logging
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ...common.commands import Query
from ...common.errors import InputError

_PATIENCE = 3  # seconds since it was last asked after, for which a trial goes on
_MOST = 4  # trials of one world, whose viewers may each have one
_NUMBERS = itertools.count(1)  # shared, so that a replaced world's trial is not taken for another
_THREAD = ThreadPoolExecutor(1, "trials")

log = logging.getLogger("terrarium")


class LiveQuery(Query):
    """Asks what only a live world knows, so its `answer` takes the habitat and not the simulation."""


class TrialNumber(int):
    """By which to ask after a trial. A door that can wait knows it by its type."""


class _Trial:
    def __init__(self, steps: Iterator[Mapping[str, Any]]) -> None:
        self.results: Mapping[str, Any] = {"progress": 0}
        self.error = ""
        self.wanted_until = 0.0
        self._steps: Iterator[Mapping[str, Any]] | None = steps
        self._working = False

    def encourage(self) -> None:
        self.wanted_until = time.monotonic() + _PATIENCE
        if not self._working and self._steps:
            self._working = True
            _THREAD.submit(self._step)

    def _step(self) -> None:
        try:
            assert self._steps
            self.results = next(self._steps)
            if time.monotonic() < self.wanted_until:
                _THREAD.submit(self._step)
                return
        except StopIteration:
            self._steps = None
        except Exception as error:
            if not isinstance(error, InputError | RuntimeError):  # the latter says that Python is ending
                log.exception("A trial failed.")
            self.error, self._steps = str(error), None
        self._working = False


class Trials:
    def __init__(self) -> None:
        self._trials: dict[int, _Trial] = {}

    def start(self, steps: Iterator[Mapping[str, Any]]) -> TrialNumber:
        number = TrialNumber(next(_NUMBERS))
        self._trials[number] = _Trial(steps)
        self._trials[number].encourage()
        if len(self._trials) > _MOST:
            self._trials.pop(min(self._trials, key=lambda each: self._trials[each].wanted_until)).wanted_until = 0
        return number

    def results(self, number: int) -> Mapping[str, Any]:
        if number not in self._trials:
            raise InputError("That trial has made way for newer ones; run it again.")
        trial = self._trials[number]
        if trial.error:
            raise InputError(trial.error)
        trial.encourage()
        return trial.results
