"""What an attempt keeps from its player. All of it follows from one secret, made at first use and never sent."""

import hmac
import math
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import filelock

from ..common.errors import InputError
from ..sim.presets import CLASSIC
from .challenges import CANDIDATES, PRACTICE_SEEDS, Challenge

T = TypeVar("T")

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

    def draws(self, attempt: str) -> "Draws":
        return Draws(self._secret, attempt)


@dataclass(frozen=True)
class Draws:
    """One attempt's random values, each known by a label. Practice has no secret, so anyone can work its values out."""

    secret: bytes = field(repr=False)
    attempt: str

    @property
    def graded(self) -> bool:
        return bool(self.secret)

    def whole(self, label: str) -> int:
        """53 bits."""
        return int.from_bytes(hmac.digest(self.secret, f"{self.attempt} {label}".encode(), "sha256")[:8]) >> 11

    def choice(self, label: str, options: Sequence[T]) -> T:
        return options[self.whole(label) % len(options)]

    def between(self, label: str, low: float, high: float) -> float:
        return low + (high - low) * self.whole(label) / 2**53

    def ratio(self, label: str, low: float, high: float) -> float:
        """Evenly on a logarithmic scale, to five figures so that every machine agrees."""
        return float(f"{math.exp(self.between(label, math.log(low), math.log(high))):.5g}")

    def seeds(self, count: int) -> list[int]:
        """Those on which a recipe is judged."""
        return [self.whole(f"seed {number}") for number in range(count)] if self.graded else list(PRACTICE_SEEDS)

    def unknowns(self, challenge: Challenge) -> dict[str, float]:
        """One draw sets them all. Separate draws would mostly cancel, and the middle would be a good guess."""
        return {knob: self.ratio("climate", *span) for knob, span in challenge.unknowns.items()}

    def alteration(self, challenge: Challenge) -> tuple[str, float]:
        """The inference knob, and its value."""
        knob, raised = self.choice("knob", list(CANDIDATES)), self.whole("way") % 2
        if challenge.ranked:
            factor = self.ratio("factor", *challenge.targets["factor"]) ** (1 if raised else -1)
        else:
            factor = self.between("factor", *((1.95, 2.6) if raised else (0.46, 0.6)))
        return knob, float(f"{CLASSIC[knob] * factor:.5g}")


PRACTICE = Draws(b"", "practice")
