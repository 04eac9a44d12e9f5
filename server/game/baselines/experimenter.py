"""The player that measures before it answers, and the same player with only what it learnt in practice."""

from collections.abc import Callable
from random import Random

from . import inference, reef, tuning
from .attempt import Attempt, Reply
from .blind import uniform

_GUESSES: dict[str, Callable[[Attempt], tuple[str, float]]] = {"inference": inference.estimate, "law": reef.law}
_RECIPES: dict[str, Callable[[Attempt], Reply]] = {
    "tuning": tuning.recipe,
    "keystone": reef.keystone,
    "rescue": reef.rescue,
    "invader": reef.invader,
    "forecast": reef.forecast,
}
_remembered: dict[str, Reply] = {}


def play(attempt: Attempt, random: Random) -> bool:
    kind = attempt.brief["type"]
    return attempt.guess(*_GUESSES[kind](attempt)) if kind in _GUESSES else attempt.score(**_RECIPES[kind](attempt))


def from_memory(attempt: Attempt, random: Random) -> bool:
    """Submits the recipe that the experimenter found in practice. Where there is no recipe, it guesses."""
    kind, ref = attempt.brief["type"], attempt.brief["ref"]
    if kind in _GUESSES:
        return uniform(attempt, random)
    if ref not in _remembered:
        _remembered[ref] = _RECIPES[kind](attempt.practice())
    return attempt.score(**_remembered[ref])
