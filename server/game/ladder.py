"""The ladder's families on the classic preset. Each makes a puzzle for any difficulty from 0 to 1."""

from collections.abc import Callable, Mapping
from typing import Any

from . import goals
from .challenges import Challenge, Span, knobs
from .goals import LIVING, Goal
from .tutorial import TUTORIAL

Family = Callable[[float], Challenge]

_RULES = (
    "The world starts with 130 small grazers. How well they digest plants is drawn in secret for each attempt, so "
    f"measure it. A world that reaches its population cap in the window fails. {LIVING}"
)
_DIGESTION = 0.7, 2.1  # below this, founders with random brains often die out whatever the player does


def slide(easiest: float, hardest: float, difficulty: float) -> float:
    return easiest + (hardest - easiest) * difficulty


def scaled_budget(budget: float, difficulty: float) -> int:
    return int(round(budget * slide(1.15, 0.7, difficulty), -2))


def scaled_bounty(bounty: int, difficulty: float) -> int:
    return round(bounty * slide(0.6, 1.4, difficulty))


def _tuning(
    family: str,
    difficulty: float,
    goal: str,
    judge: Goal,
    targets: Mapping[str, Any],
    bounds: Mapping[str, Span],
    settle: int = 1500,
    growth: float = 10,
) -> Challenge:
    base = TUTORIAL[family]
    window = int(round(base.window * slide(0.85, 1.25, difficulty), -1))
    seeds = round(slide(4, 8, difficulty))
    tunable = knobs(" ".join(bounds))
    return Challenge(
        family,
        base.title,
        goal,
        _RULES,
        budget=seeds * (settle + window) + scaled_budget(4 * (settle + base.window), difficulty),
        bounty=scaled_bounty(base.bounty, difficulty),
        ticks=settle + window,
        settle=settle,
        window=window,
        seeds=seeds,
        share=round(slide(0.6, 0.85, difficulty), 3),
        tunable=tunable,
        judge=goals.unless(goals.living(judge), goals.crowded),
        rules={"pop.softCap": targets["cap"], "pop.injectFloor": 0, "food.spawnPerTick": growth},
        family=family,
        difficulty=difficulty,
        targets=targets,
        bounds=dict(zip(tunable, bounds.values(), strict=True)),
        unknowns={"creature.herbDigest": _DIGESTION},
    )


def _bloom(difficulty: float) -> Challenge:
    pop = round(slide(200, 690, difficulty))
    cap = round(pop * slide(1.8, 1.2, difficulty))
    goal = f"A mean population of at least {pop} that never reaches {cap}."
    bounds = {"food.spawnPerTick": (1, 60), "food.energy": (30, 50)}
    return _tuning("bloom", difficulty, goal, goals.bloom(pop), {"pop": pop, "cap": cap}, bounds, growth=3)


def _goldilocks(difficulty: float) -> Challenge:
    half = round(slide(50, 20, difficulty))
    low, high = 160 - half, 160 + half
    goal = f"A population from {low} to {high} in 80% of samples."
    bounds = {"food.spawnPerTick": (0.5, 40), "food.energy": (15, 60), "reproduceThreshold": (0.6, 0.95)}
    targets = {"lo": low, "hi": high, "frac": 0.8, "cap": 400}
    return _tuning("goldilocks", difficulty, goal, goals.goldilocks(low, high), targets, bounds)


def _giants(difficulty: float) -> Challenge:
    radius, pop = round(slide(4, 6.3, difficulty), 2), round(slide(55, 95, difficulty))
    goal = f"A mean radius of at least {radius:g}, with at least {pop} alive, in 80% of samples."
    bounds = {
        "food.spawnPerTick": (0.5, 20),
        "metabPerArea": (0.001, 0.012),
        "speedBig": (1.2, 3),
        "speedSmall": (1.2, 2.6),
    }
    targets = {"radius": radius, "pop": pop, "frac": 0.8, "cap": 300}
    return _tuning("giants", difficulty, goal, goals.giants(radius, pop), targets, bounds, settle=4000)


def _pacifism(difficulty: float) -> Challenge:
    kills, pop = round(slide(0.12, 0.065, difficulty), 3), round(slide(115, 175, difficulty))
    goal = f"At most {kills:g} kills a tick, with at least {pop} alive, in 80% of samples."
    bounds = {"food.spawnPerTick": (0.5, 20), "retaliation": (0, 2), "biteDamage": (9, 60), "carnDigest": (0.5, 1.5)}
    targets = {"pred": kills, "pop": pop, "frac": 0.8, "cap": 400}
    return _tuning("pacifism", difficulty, goal, goals.pacifism(kills, pop), targets, bounds)


def _inference(difficulty: float) -> Challenge:
    base = TUTORIAL["inference"]
    least, most = round(slide(1.5, 1.1, difficulty), 2), round(slide(4, 1.6, difficulty), 2)
    tolerance = round(slide(0.18, 0.03, difficulty), 3)
    return Challenge(
        "inference",
        base.title,
        f"Name the knob that was secretly changed, and its value within {tolerance:.1%}.",
        f"Opening an attempt multiplies or divides one candidate by a factor from {least:g} to {most:g}. An "
        "experiment runs one hidden world with and without the change, at twice its ticks. You have one guess.",
        budget=scaled_budget(base.budget, difficulty),
        bounty=scaled_bounty(base.bounty, difficulty),
        type="inference",
        ticks=base.ticks,
        tolerance=tolerance,
        family="inference",
        difficulty=difficulty,
        targets={"factor": [least, most], "tolerance": tolerance},
    )


CLASSIC_FAMILIES: dict[str, Family] = {
    "bloom": _bloom,
    "goldilocks": _goldilocks,
    "giants": _giants,
    "pacifism": _pacifism,
    "inference": _inference,
}
