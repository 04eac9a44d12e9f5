"""Players whose pass rates show what the ladder measures. Only the experimenter looks before it answers."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...common.errors import unknown
from .. import catalogue
from ..hidden import Draws
from . import blind, experimenter
from .attempt import Attempt

PLAYERS: dict[str, Callable[[Attempt, random.Random], bool]] = {
    "defaults": blind.defaults,
    "extremes": blind.extremes,
    "uniform": blind.uniform,
    "memory": experimenter.from_memory,
    "experimenter": experimenter.play,
}


def pass_rates(
    families: Sequence[str] | None,
    players: Sequence[str] | None,
    difficulties: Sequence[float] | None,
    attempts: int,
    seed: int,
) -> Iterator[dict[str, Any]]:
    """Every player meets the same hidden values, at every difficulty."""
    for player in players or ():
        if player not in PLAYERS:
            raise unknown("player", player, PLAYERS)
    levels = difficulties or [catalogue.MIDDLE]
    ladders = [[catalogue.puzzle(family, level) for level in levels] for family in families or catalogue.FAMILIES]
    for puzzles in ladders:
        pairs = [(puzzle, player) for puzzle in puzzles for player in players or PLAYERS]
        passes = [0] * len(pairs)
        for number in range(attempts):
            draws = Draws(b"baselines", f"{seed} {number}")
            for place, (puzzle, player) in enumerate(pairs):
                passes[place] += PLAYERS[player](Attempt(puzzle, draws), random.Random(f"{seed} {number} {player}"))
        for (puzzle, player), passed in zip(pairs, passes, strict=True):
            row = {"family": puzzle.family, "difficulty": puzzle.difficulty, "player": player}
            yield row | {"passes": passed, "attempts": attempts}
