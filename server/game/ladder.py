"""The ladder's families on the classic preset. Each makes a puzzle for any difficulty from 0 to 1."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from ..sim.presets import CLASSIC
from . import goals
from .challenges import Challenge, Span, knobs
from .goals import LIVING, Goal
from .tutorial import TUTORIAL

Family = Callable[[float], Challenge]

CLIMATE = (
    "Each attempt has a secret climate, from harsh to mild, which sets how well plants are digested and what living "
    "and swimming cost. The same food feeds many times as many in the mildest as in the harshest, so measure it."
)
_RULES = (
    f"The world starts with 130 small grazers. {CLIMATE} A world that reaches its population cap in the window fails. "
    f"{LIVING}"
)
_START = {"pop.injectFloor": 0, "food.startCount": 400}  # more plants would feed a mild world into the window
# Giants waste so much on biting and swimming that their numbers would go by luck, and a mild climate has too few
# generations for the usual steps in size.
_GIANTS = {"creature.biteDamage": 0, "creature.metabBase": 0.3, "creature.moveCost": 0.006, "mutation.geneStd": 0.11}
_COSTS = "creature.metabBase", "creature.metabPerArea", "creature.moveCost"
# Any harsher, and founders with random brains often die out. With much richer plants, populations boom and crash.
_DIGESTION, _COST = (0.75, 1.6), (1.2, 0.22)


def climates(usual: Mapping[str, float], tunable: Collection[str]) -> dict[str, Span]:
    """Each hidden knob, in the harshest climate and in the mildest."""
    costs = [knob for knob in _COSTS if usual[knob] and knob not in tunable]
    return {"creature.herbDigest": _DIGESTION} | {
        knob: (usual[knob] * _COST[0], usual[knob] * _COST[1]) for knob in costs
    }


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
    rules: Mapping[str, float] | None = None,
) -> Challenge:
    base = TUTORIAL[family]
    window = int(round(base.window * slide(0.85, 1.25, difficulty), -1))
    seeds = round(slide(4, 8, difficulty))
    tunable = knobs(" ".join(bounds))
    return Challenge(
        family,
        base.title,
        goal,
        _RULES + " Bites do no harm here." * (rules is _GIANTS),
        budget=seeds * (settle + window) + scaled_budget(4 * (settle + base.window), difficulty),
        bounty=scaled_bounty(base.bounty, difficulty),
        ticks=settle + window,
        settle=settle,
        window=window,
        seeds=seeds,
        share=round(slide(0.6, 0.85, difficulty), 3),
        tunable=tunable,
        judge=goals.unless(goals.living(judge), goals.crowded),
        rules={"pop.softCap": targets["cap"], **_START, **(rules or {})},
        family=family,
        difficulty=difficulty,
        targets=targets,
        bounds=dict(zip(tunable, bounds.values(), strict=True)),
        unknowns=climates({**CLASSIC, **(rules or {})}, tunable),
    )


def _bloom(difficulty: float) -> Challenge:
    pop = round(slide(200, 360, difficulty))
    cap = round(pop * slide(1.7, 1.2, difficulty))
    goal = f"A mean population of at least {pop} that never reaches {cap}."
    bounds = {"food.spawnPerTick": (0.2, 60), "food.energy": (30, 50)}
    return _tuning(
        "bloom", difficulty, goal, goals.bloom(pop), {"pop": pop, "cap": cap}, bounds, rules={"food.spawnPerTick": 0.5}
    )


def _goldilocks(difficulty: float) -> Challenge:
    half = round(slide(50, 20, difficulty))
    low, high = 160 - half, 160 + half
    goal = f"A population from {low} to {high} in 80% of samples."
    bounds = {"food.spawnPerTick": (0.1, 40), "food.energy": (15, 60), "reproduceThreshold": (0.6, 0.95)}
    targets = {"lo": low, "hi": high, "frac": 0.8, "cap": 400}
    return _tuning("goldilocks", difficulty, goal, goals.goldilocks(low, high), targets, bounds)


def _giants(difficulty: float) -> Challenge:
    radius, pop = round(slide(4.2, 5.8, difficulty), 2), round(slide(80, 120, difficulty))
    cap = round(pop * slide(1.9, 1.15, difficulty))
    goal = f"A mean radius of at least {radius:g}, with at least {pop} alive, in 80% of samples, and never {cap}."
    bounds = {
        "food.spawnPerTick": (0.1, 20),
        "metabPerArea": (0.0001, 0.012),
        "speedBig": (1.2, 3),
        "speedSmall": (1.2, 2.6),
    }
    targets = {"radius": radius, "pop": pop, "frac": 0.8, "cap": cap}
    return _tuning("giants", difficulty, goal, goals.giants(radius, pop), targets, bounds, 4000, _GIANTS)


def _pacifism(difficulty: float) -> Challenge:
    kills, pop = round(slide(0.14, 0.075, difficulty), 3), round(slide(115, 175, difficulty))
    cap = round(pop * slide(2.3, 1.4, difficulty))
    goal = f"At most {kills:g} kills a tick, with at least {pop} alive, in 80% of samples, and never {cap}."
    bounds = {"food.spawnPerTick": (0.1, 20), "retaliation": (0, 2), "biteDamage": (9, 60), "carnDigest": (0.5, 1.5)}
    targets = {"pred": kills, "pop": pop, "frac": 0.8, "cap": cap}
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
