"""How long the mock keeps a creature alive, against presses at random."""

import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .arbiter import arbitrate
from .catalogue import new_pen
from .mock import Mock
from .request import step_request
from .rules import advance
from .world import CONTROLS, Pen


class RandomPresses(Mock):
    """Ranks the controls by lot. It keeps the mock's judgments and the arbiter's help, so only the pressing differs."""

    def urges(self, state: dict[str, Any], opinions: object, peril: float) -> dict[str, float]:
        return {control: 1 + self.whim(state["step"], control) for control in CONTROLS}


def lifetime(brain: Mock, pen: Pen, steps: int) -> Pen:
    while pen.alive and pen.step < steps:
        control, target, _ = arbitrate(pen, brain.answer(step_request(pen)))
        advance(pen, control, target)
    return pen


def compare(species: str, seeds: Iterable[int], steps: int) -> dict[str, Any]:
    """Both play the same pens, for at most `steps`."""
    ends = [[lifetime(brain(seed), new_pen(species, seed), steps) for brain in (Mock, RandomPresses)] for seed in seeds]
    mocked, random = zip(*ends, strict=True)
    return {
        "species": mocked[0].species,
        "seeds": len(ends),
        "steps": steps,
        "mock": _lives(mocked),
        "random": _lives(random),
        "mockOutlives": sum(one.step > other.step for one, other in ends),
    }


def _lives(pens: tuple[Pen, ...]) -> dict[str, Any]:
    steps = [pen.step for pen in pens]
    return {
        "median": statistics.median(steps),
        "shortest": min(steps),
        "longest": max(steps),
        "alive": sum(pen.alive for pen in pens),
        "deaths": dict(Counter(pen.creature.died_of for pen in pens if not pen.alive).most_common()),
    }
