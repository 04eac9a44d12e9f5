"""Rationing wrong codes. A whole class may share one address, so right ones, and a repeated slip, cost nothing."""

import time
from collections import deque

from ..common.errors import InputError

WINDOW = 60  # seconds
FROM_ONE_ADDRESS = 60  # different wrong codes in that time
FROM_ALL = 600


class TooManyGuesses(InputError):
    status = 429

    def __init__(self) -> None:
        super().__init__("Too many wrong codes have been tried. Wait a minute, or scan the QR code, which still works.")


class Guesses:
    def __init__(self) -> None:
        self._wrong: deque[tuple[float, str, str]] = deque()

    def allow(self, address: str) -> None:
        """Before a code is looked at, or the refusal itself would tell a guesser which is right."""
        while self._wrong and self._wrong[0][0] < time.monotonic() - WINDOW:
            self._wrong.popleft()
        if len(self._wrong) >= FROM_ALL or sum(each == address for _, each, _ in self._wrong) >= FROM_ONE_ADDRESS:
            raise TooManyGuesses

    def note_wrong(self, address: str, code: str) -> None:
        if all((each, tried) != (address, code) for _, each, tried in self._wrong):
            self._wrong.append((time.monotonic(), address, code))
