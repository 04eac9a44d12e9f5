"""Players that run no experiment."""

import math
from collections.abc import Callable
from random import Random

from .attempt import Attempt


def defaults(attempt: Attempt, random: Random) -> bool:
    """Changes nothing, and says that nothing changed."""
    if attempt.brief["type"] == "inference":
        candidate = random.choice(attempt.brief["candidates"])
        return attempt.guess(candidate["knob"], candidate["default"])
    return attempt.score()


def extremes(attempt: Attempt, random: Random) -> bool:
    """Puts every number at one of its bounds."""
    return _guess(attempt, random, lambda low, high: random.choice((low, high)))


def uniform(attempt: Attempt, random: Random) -> bool:
    """Draws every number from within its bounds, on a logarithmic scale where they allow one."""

    def draw(low: float, high: float) -> float:
        return math.exp(random.uniform(math.log(low), math.log(high))) if low > 0 else random.uniform(low, high)

    return _guess(attempt, random, draw)


def _guess(attempt: Attempt, random: Random, pick: Callable[[float, float], float]) -> bool:
    brief = attempt.brief
    if brief["type"] == "inference":
        candidate = random.choice(brief["candidates"])
        factor = pick(*brief["targets"]["factor"]) ** random.choice((1, -1))
        return attempt.guess(candidate["knob"], candidate["default"] * factor)
    return attempt.score(config={knob: pick(*span) for knob, span in brief["bounds"].items()})
