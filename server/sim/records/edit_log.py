"""Every edit that a world has had. With how the world began, that is enough to make it again."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array

PROGRAM = "Python"  # the source whose edits get the larger allowance
MOST_BYTES = 2**30
_MOST_LIVE_BYTES = 2**20  # every autosave holds the log


@dataclass
class EditLog:
    since: int | None = None  # the tick from which it tells all that happened; None if that is the beginning
    first_seed: int | None = None  # if the world's luck has changed since
    first_rules: dict[str, float] = field(default_factory=dict)  # the knobs that have changed since
    text: Array = field(default_factory=lambda: np.zeros(0, "u1"))  # a line of JSON for each; keyframes share it

    def __post_init__(self) -> None:
        self.count = int(np.count_nonzero(self.text == ord("\n")))
        self._room = self.text  # of which `text` is the start

    def add(self, tick: int, edit: dict[str, Any], source: str) -> None:
        """One that is full starts afresh."""
        line = np.frombuffer(json.dumps({"tick": tick} | edit).encode() + b"\n", "u1")
        start, end = len(self.text), len(self.text) + len(line)
        if end > (MOST_BYTES if source == PROGRAM else _MOST_LIVE_BYTES):
            self.since, self.text = tick + 1, np.zeros(0, "u1")
            self.__post_init__()
        elif self.since is None or tick >= self.since:
            if end > len(self._room):
                self._room = np.concatenate([self.text, np.empty(end - start + end // 2, "u1")])
            self._room[start:end] = line
            self.text, self.count = self._room[:end], self.count + 1

    def entries(self) -> list[dict[str, Any]]:
        try:
            return [json.loads(line) for line in self.text.tobytes().splitlines()]
        except (ValueError, RecursionError):
            raise InputError("The log in this world's save is damaged.") from None
