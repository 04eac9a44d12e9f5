"""The three policies on the same seeds, each from birth."""

from collections.abc import Iterable
from typing import Any

from .life import Life, Policy
from .saving import hash_of

LIFETIME = 3600  # ticks

# The original task's results on seeds 101 to 130, in a world whose numbers were not published.
PUBLISHED: dict[Policy, dict[str, float]] = {
    "learner": {"survived": 24, "runs": 30, "meanFood": 193.7, "meanSurvivalTicks": 3334},
    "frozen": {"survived": 0, "runs": 30, "meanFood": 5.1, "meanSurvivalTicks": 358},
    "scripted": {"survived": 21, "runs": 30, "meanFood": 245.2, "meanSurvivalTicks": 2903},
}


def trial(policy: Policy, seeds: Iterable[int]) -> dict[str, Any]:
    records = [_record(policy, seed) for seed in seeds]
    return {
        "survived": sum(record["survived"] for record in records),
        "runs": len(records),
        "meanFood": sum(record["food"] for record in records) / len(records),
        "meanSurvivalTicks": sum(record["survivalTicks"] for record in records) / len(records),
        "records": records,
    }


def _record(policy: Policy, seed: int) -> dict[str, Any]:
    life = Life.born(seed, policy)
    life.step(LIFETIME)
    meadow = life.meadow
    return {
        "seed": seed,
        "survived": meadow.alive,
        "food": meadow.eaten,
        "survivalTicks": meadow.tick,
        "energy": meadow.energy,
        "contexts": len(life.learner.table),
        "hash": hash_of(life),
    }
