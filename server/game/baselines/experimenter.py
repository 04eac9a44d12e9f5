"""The player that measures before it answers, and the same player with only what it learnt in practice."""

from random import Random

from . import inference, tuning
from .attempt import Attempt
from .blind import uniform


def play(attempt: Attempt, random: Random) -> bool:
    if attempt.brief["type"] == "inference":
        return attempt.guess(*inference.estimate(attempt))
    return attempt.score(**tuning.recipe(attempt))


def from_memory(attempt: Attempt, random: Random) -> bool:
    """Submits what the experimenter would for the practice world. Inference has none, so there it guesses."""
    if attempt.brief["type"] == "inference":
        return uniform(attempt, random)
    ref = attempt.brief["ref"]
    if ref not in _remembered:
        _remembered[ref] = tuning.recipe(attempt.practice())
    return attempt.score(**_remembered[ref])


_remembered: dict[str, dict[str, object]] = {}
