"""Every challenge by its name, and the puzzles that the ladder offers to a rating."""

import datetime
import re
from dataclasses import replace

from ..common.errors import InputError, brief, unknown
from .challenges import Challenge
from .ladder import CLASSIC_FAMILIES
from .rating import Rating
from .reef.families import REEF_FAMILIES
from .refusal import Refusal
from .tutorial import TUTORIAL

EASIEST, MIDDLE, HARDEST = 0.15, 0.5, 0.95
ROLES = {"confidence": 0.78, "frontier": 0.6, "stretch": 0.4}  # the chance of passing each

FAMILIES = CLASSIC_FAMILIES | REEF_FAMILIES
# A family that has no namesake in the tutorial is listed by its own name, at middle difficulty.
CHALLENGES = TUTORIAL | {name: make(MIDDLE) for name, make in FAMILIES.items() if name not in TUTORIAL}

_REF = re.compile(r"ladder:([^:]+):([0-9]*\.?[0-9]+):([0-9]{1,4})")


def season() -> int:
    """The month, counted from January 2026. Hidden values are fresh for each attempt, so it only labels a ref."""
    today = datetime.datetime.now(datetime.UTC)
    return max(12 * (today.year - 2026) + today.month, 1)


def challenge_named(name: str) -> Challenge:
    """By its id, or by a ladder ref."""
    if ref := _REF.fullmatch(name):
        return puzzle(ref[1], float(ref[2]), int(ref[3]))
    if name.startswith("ladder:"):
        raise InputError(f"A ladder ref reads like ladder:bloom:0.300:1, not {brief(name)}.")
    if name not in CHALLENGES:
        raise Refusal(404, str(unknown("challenge", name, CHALLENGES)))
    return CHALLENGES[name]


def puzzle(family: str, difficulty: float, in_season: int | None = None) -> Challenge:
    if family not in FAMILIES:
        raise Refusal(404, str(unknown("family", family, FAMILIES)))
    if not EASIEST <= difficulty <= HARDEST:
        raise InputError(f"The difficulty must be from {EASIEST} to {HARDEST}, not {difficulty:g}.")
    ref = f"ladder:{family}:{difficulty:.3f}:{season() if in_season is None else in_season}"
    return replace(FAMILIES[family](round(difficulty, 3)), id=ref)


def clamped(difficulty: float) -> float:
    return min(max(difficulty, EASIEST), HARDEST)


def suited(family: str, rating: Rating, role: str = "frontier") -> Challenge:
    return puzzle(family, clamped(rating.difficulty_for(ROLES[role])))


def frontier(rating: Rating, attempts: int) -> dict[str, Challenge]:
    """A tuning puzzle for each role. The families take turns as a player's attempts go by."""
    families = [name for name, make in CLASSIC_FAMILIES.items() if make(MIDDLE).type == "tuning"]
    return {
        role: suited(families[(attempts + place) % len(families)], rating, role) for place, role in enumerate(ROLES)
    }
