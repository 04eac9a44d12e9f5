"""Players that run no experiment, beyond a look at a census."""

import math
from collections.abc import Callable
from random import Random

from ..reef.families import SPECIES
from .attempt import Attempt


def defaults(attempt: Attempt, random: Random) -> bool:
    """Changes nothing, and says that nothing changed."""
    kind = attempt.brief["type"]
    if "candidates" in attempt.brief:
        candidate = random.choice(attempt.brief["candidates"])
        return attempt.guess(candidate["knob"], candidate["default"])
    if kind == "keystone":
        return attempt.score(keystone={"species": 1, "mostAffected": 2})
    if kind == "forecast":
        counts = [species["count"] for species in attempt.experiment(ticks=1)["census"]["species"]]
        return attempt.score(forecast=[(count / 2, count * 2) for count in counts])
    return attempt.score(invader={} if kind == "invader" else None)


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
    if "candidates" in brief:
        candidate = random.choice(brief["candidates"])
        factor = pick(*brief["targets"]["factor"]) ** random.choice((1, -1))
        return attempt.guess(candidate["knob"], candidate["default"] * factor)
    if brief["type"] == "keystone":
        species, affected = random.sample(range(1, SPECIES + 1), 2)
        return attempt.score(keystone={"species": species, "mostAffected": affected})
    if brief["type"] == "forecast":
        return attempt.score(forecast=[sorted((pick(1, 1000), pick(1, 1000))) for _ in range(SPECIES)])
    if brief["type"] == "invader":
        return attempt.score(invader={name: pick(*gene["bounds"]) for name, gene in brief["genes"].items()})
    if brief["type"] == "rescue":
        knob = random.choice(brief["tunable"])
        return attempt.score(config={knob: pick(*brief["bounds"][knob])})
    return attempt.score(config={knob: pick(*span) for knob, span in brief["bounds"].items()})
