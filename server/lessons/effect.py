"""Measuring how often a lesson shows what it means to."""

import numpy as np

from ..habitats.evolution.measures import MEASURES, sample
from ..habitats.evolution.recording import EVERY
from .lesson import Group, Lesson

LAST_SHARE = 0.2  # of the run, over which the measure is averaged


def outcome(lesson: Lesson, group: Group, seed: int) -> float:
    """NaN if nobody was left to measure."""
    sim, column = lesson.create(group, seed), list(MEASURES).index(lesson.look.measure)
    values = []
    while sim.tick < lesson.run.ticks:
        sim.step(min(EVERY, lesson.run.ticks - sim.tick))
        if sim.tick > (1 - LAST_SHARE) * lesson.run.ticks:
            values.append(sample(sim)[column])
    return float(np.mean(values))


def outcomes(lesson: Lesson, seed: int) -> dict[str, float]:
    return {group.name: outcome(lesson, group, seed) for group in lesson.groups}


def is_shown(lesson: Lesson, outcomes: dict[str, float]) -> bool:
    effect = lesson.effect
    return effect is not None and outcomes[effect.higher] - outcomes[effect.lower] > effect.by
