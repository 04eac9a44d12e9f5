"""A player's rating, and how an attempt moves it. The scale and its constants are Vivarium's."""

import math
from typing import Any, NamedTuple

ESTABLISHED = 5  # ranked attempts, before which a rating is provisional

_TIERS = ((1900, "seedwright"), (1700, "systems_hunter"), (1500, "ecologist"), (1300, "field_agent"), (0, "seedling"))
_EASIEST, _RANGE = 1050, 1100  # the ratings of the puzzles
_SPREAD = 240  # a lead of this much multiplies the odds of passing by e
_LOWEST, _SUREST, _NEW = 800, 70, 350


def rating_of(difficulty: float) -> float:
    return _EASIEST + _RANGE * difficulty


def quality(passed: bool, score: float, unspent: float) -> float:
    return 0.72 * passed + 0.2 * score + 0.08 * unspent


class Rating(NamedTuple):
    rating: float = 1500
    rd: float = _NEW  # its deviation

    @property
    def tier(self) -> str:
        return next(name for lowest, name in _TIERS if round(self.rating) >= lowest)

    def expected(self, difficulty: float) -> float:
        """The chance of passing a puzzle."""
        return 1 / (1 + math.exp((rating_of(difficulty) - self.rating) / _SPREAD))

    def difficulty_for(self, chance: float) -> float:
        return (self.rating - _SPREAD * math.log(chance / (1 - chance)) - _EASIEST) / _RANGE

    def after(self, difficulty: float, passed: bool, score: float, unspent: float) -> "Rating":
        expected, earned = self.expected(difficulty), quality(passed, score, unspent)
        if not passed:
            earned = min(earned, expected / 2)  # or a near miss at a hard puzzle would be a gain
        surprise = earned - expected
        rating = self.rating + 42 * (1 + self.rd / _NEW) * surprise
        return Rating(max(rating, _LOWEST), max(0.88 * self.rd + 4 * (1 - abs(surprise)), _SUREST))

    def wire(self) -> dict[str, Any]:
        return {"rating": round(self.rating), "rd": round(self.rd), "tier": self.tier}
