"""What an attempt keeps from its player. All of it follows from one secret, made at first use and never sent."""

import hmac
import os
import secrets
from pathlib import Path

import filelock

from ..common.errors import InputError
from ..sim.tables.presets import CLASSIC
from .challenges import CANDIDATES

_LENGTH = 32


class Hidden:
    def __init__(self, folder: Path) -> None:
        path = folder / "secret"
        with filelock.FileLock(folder / "secret.lock"):
            if not path.exists():
                partial = path.with_suffix(".partial")
                with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.write(secrets.token_bytes(_LENGTH))
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            self._secret = path.read_bytes()
        if len(self._secret) != _LENGTH:
            raise InputError(f"The game's secret is damaged: delete {path.name} from its folder to make a new one.")

    def seeds(self, attempt: str, count: int) -> list[int]:
        return [self._draw(f"{attempt} seed {number}") for number in range(count)]

    def alteration(self, attempt: str) -> tuple[str, float]:
        """The inference knob, and its value."""
        knob = list(CANDIDATES)[self._draw(f"{attempt} knob") % len(CANDIDATES)]
        low, high = (1.95, 2.6) if self._draw(f"{attempt} way") % 2 else (0.46, 0.6)
        return knob, float(f"{CLASSIC[knob] * (low + (high - low) * self._draw(f'{attempt} factor') / 2**53):.5g}")

    def _draw(self, label: str) -> int:
        """53 bits."""
        return int.from_bytes(hmac.digest(self._secret, label.encode(), "sha256")[:8]) >> 11
