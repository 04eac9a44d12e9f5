"""The experimenter at a tuning puzzle.

In free practice it tries every corner of the bounds, and moves each knob that clearly helps or else feeds more.
In the attempt it finds the growth that feeds the population it wants, taking that to be proportional to food.
"""

import itertools
import math
import statistics
from collections.abc import Callable

from ..catalogue import MIDDLE
from ..goals import mean
from .attempt import Attempt, Reply

GROWTH = "food.spawnPerTick"
_MOST_EXPERIMENTS = 7
_NEAR = 1.6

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
        _screened[brief["family"]] = _screen(attempt.practice(MIDDLE))
    config = dict(_screened[brief["family"]])
    ticks = brief["settleTicks"] + 1000
    low, high = brief["bounds"][GROWTH]
    estimates = []  # from runs that came near enough for the proportion to hold
    for number in range(min(attempt.spare // ticks, _MOST_EXPERIMENTS)):
        ratio = _shortfall(_second_half(attempt, config, ticks, number % 3 + 1), _wanted(brief["targets"]))
        growth = config[GROWTH] * ratio
        if 1 / _NEAR < ratio < _NEAR:
            estimates.append(growth)
        config[GROWTH] = min(max(statistics.geometric_mean(estimates or [growth]), low), high)
    return {"config": config}


def _shortfall(samples: list[Reply], wanted: float) -> float:
    """By what to multiply the growth. A full or an empty world shows only which way."""
    pop = mean(samples[-4:], "pop")
    if samples[-1]["capped"] > samples[-2]["capped"] and samples[-2]["capped"] > samples[-3]["capped"]:
        return wanted / pop / 2
    return min(wanted / pop, 4) if pop else 2


def _wanted(targets: Reply) -> float:
    if "lo" in targets:
        return float(targets["lo"] + targets["hi"]) / 2
    return math.sqrt(targets["pop"] * targets["cap"]) * 0.96  # the cap is met by a peak, not by the mean


def _screen(practice: Attempt) -> Config:
    brief = practice.brief
    config: Config = dict(brief["defaults"])
    ticks = brief["settleTicks"] + 1000
    config[GROWTH] = 4
    while (samples := _second_half(practice, config, ticks, 1))[-1]["capped"] > samples[0]["capped"]:
        config[GROWTH] /= 3
    config[GROWTH] = config[GROWTH] * _wanted(brief["targets"]) / mean(samples, "pop")
    if not (merit := _MERITS.get(brief["family"])):
        return config

    spans = {knob: span for knob, span in brief["bounds"].items() if knob != GROWTH}
    corners = [dict(zip(spans, values, strict=True)) for values in itertools.product(*spans.values())]
    trials = [(corner, seed) for corner in corners for seed in brief["practiceSeeds"]]
    runs, growths = zip(*(_with_room(practice, config | corner, ticks, seed) for corner, seed in trials), strict=True)
    worst = min(merit(run) for run in runs if run[-1]["pop"])
    merits = [merit(run) if run[-1]["pop"] else worst for run in runs]
    pops = [mean(run, "pop") / growth for run, growth in zip(runs, growths, strict=True)]
    for knob, (low, high) in spans.items():
        raised = [corner[knob] == high for corner, _ in trials]
        if effect := _clear_effect(merits, raised) or _clear_effect(pops, raised):
            config[knob] = high if effect > 0 else low
    return config


def _with_room(practice: Attempt, config: Config, ticks: int, seed: int) -> tuple[list[Reply], float]:
    """A run and its growth, which is cut until the world is not always full: with food for all, little evolves."""
    samples = _second_half(practice, config, ticks, seed)
    if mean(samples, "pop") < 0.99 * practice.brief["targets"]["cap"]:
        return samples, config[GROWTH]
    return _with_room(practice, config | {GROWTH: config[GROWTH] / 3}, ticks, seed)


def _clear_effect(outcomes: list[float], raised: list[bool]) -> float:
    """The mean gain from raising a knob with all else the same, or 0 if that is within its standard error."""
    lows, highs = ([each for each, up in zip(outcomes, raised, strict=True) if up == end] for end in (False, True))
    gains = [high - low for low, high in zip(lows, highs, strict=True)]
    gain = statistics.fmean(gains)
    return gain if abs(gain) > statistics.stdev(gains) / math.sqrt(len(gains)) else 0


def _second_half(attempt: Attempt, config: Config, ticks: int, seed: int) -> list[Reply]:
    return list(attempt.experiment(config=config, ticks=ticks, seed=seed)["trajectory"][6:])
