"""The experimenter at a tuning puzzle.

In free practice it tries each knob at its bounds, one at a time, and keeps what helps. In the attempt it finds the
growth that feeds the population it wants, by supposing that population is proportional to food.
"""

import math
import statistics
from collections.abc import Callable

from ..goals import mean
from .attempt import Attempt, Reply

GROWTH = "food.spawnPerTick"

Config = dict[str, float]

# What the knobs other than growth should raise, given the samples of a run's second half.
_MERITS: dict[str, Callable[[list[Reply]], float]] = {
    "giants": lambda samples: mean(samples, "avgRadius"),
    "pacifism": lambda samples: -mean(samples, "predationRate") / max(mean(samples, "pop"), 1),
    "richness": lambda samples: min([*samples[-1].get("clanPop", ()), 0, 0, 0][:3]) / max(samples[-1]["pop"], 1),
}
_screened: dict[str, Config] = {}


def recipe(attempt: Attempt) -> dict[str, object]:
    brief = attempt.brief
    if brief["family"] not in _screened:
        _screened[brief["family"]] = _screen(attempt.practice())
    config = dict(_screened[brief["family"]])
    ticks = brief["settleTicks"] + 1000
    low, high = brief["bounds"][GROWTH]
    estimates = []
    for number in range(min(attempt.spare // ticks, 4)):
        samples = _second_half(attempt, config, ticks, number % 3 + 1)
        pop = mean(samples[-3:], "pop")
        if samples[-1]["capped"] > samples[0]["capped"]:
            pop *= 1.3  # there was food for more than the cap let live
        ratio = _wanted(brief["targets"]) / pop if pop else 2
        estimates.append(config[GROWTH] * ratio)
        config[GROWTH] = min(max(statistics.geometric_mean(estimates[1:] or estimates), low), high)
    return {"config": config}


def _wanted(targets: Reply) -> float:
    if "lo" in targets:
        return float(targets["lo"] + targets["hi"]) / 2
    if "pred" in targets:
        return 1.25 * float(targets["pop"])  # more creatures make more kills
    return math.sqrt(targets["pop"] * targets["cap"]) * 0.95  # the cap is met by a peak, not by the mean


def _screen(practice: Attempt) -> Config:
    brief = practice.brief
    config: Config = dict(brief["defaults"])
    if not (merit := _MERITS.get(brief["family"])):
        return config
    ticks = brief["settleTicks"] + 1000
    config[GROWTH] = 4
    while (samples := _second_half(practice, config, ticks, 1))[-1]["capped"] > samples[0]["capped"]:
        config[GROWTH] /= 3
    config[GROWTH] = config[GROWTH] * 150 / mean(samples, "pop")

    def tried(candidate: Config) -> float:
        runs = [_second_half(practice, candidate, ticks, seed) for seed in brief["practiceSeeds"]]
        return statistics.fmean(map(merit, runs)) if all(run[-1]["pop"] for run in runs) else -math.inf

    for knob, span in brief["bounds"].items():
        if knob != GROWTH:
            config = max([config, *(config | {knob: value} for value in _levels(*span))], key=tried)
    return config


def _levels(low: float, high: float) -> tuple[float, ...]:
    """A knob that spans more than twentyfold is tried in its middle too."""
    return (low, math.sqrt(low * high), high) if high > 20 * low > 0 else (low, high)


def _second_half(attempt: Attempt, config: Config, ticks: int, seed: int) -> list[Reply]:
    return list(attempt.experiment(config=config, ticks=ticks, seed=seed)["trajectory"][6:])
