"""The work of each kind of job. A worker process does it, and sends back only what the player may see."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from ..lab.experiment import CHECK_EVERY, Experiment, Outcome, Sample, Trigger, every, run
from ..sim.recipe import Recipe
from .challenges import CHALLENGES, HINGE_TICKS, SAMPLE_EVERY, Verdict

Progress = Callable[[int], object]

MATCH_SEEDS = (1, 2, 3, 4, 5)
_MATCH_SETTLE, _MATCH_TICKS = 6000, 8000
_SNAPSHOTS = 12
_CURVE_POINTS = 60
_COLLAPSED, _RESCUED = 5, 40


@dataclass(frozen=True)
class Finding:
    reply: dict[str, Any]
    summary: str = ""  # for the board, with the rest; without one, the run is not shown there
    curves: list[list[int]] = field(default_factory=list)  # populations, evenly over the run
    fired: list[int | None] = field(default_factory=list)  # for each world, so that it can be watched


class Work(Protocol):
    @property
    def ticks(self) -> int:
        """What it costs."""

    def do(self, progress: Progress) -> Finding: ...


def _spread(ticks: int, count: int) -> list[int]:
    return sorted({max(round(ticks * number / count), 1) for number in range(1, count + 1)})


def _window(ticks: int, length: int) -> list[int]:
    return list(range(ticks, max(ticks - length, 0), -SAMPLE_EVERY))[::-1]


def _sampled(recipe: Recipe, ticks: int, stops: Sequence[int], trigger: Trigger | None, progress: Progress) -> Outcome:
    return run(Experiment(recipe, sorted({*stops, *_spread(ticks, _CURVE_POINTS)}), trigger), progress)


def _at(outcome: Outcome, ticks: Sequence[int]) -> list[Sample]:
    return [sample for sample in outcome.samples if sample["tick"] in ticks]


def _curve(outcome: Outcome, read: Callable[[Sample], int] = lambda sample: sample["pop"]) -> list[int]:
    return [read(sample) for sample in _at(outcome, _spread(outcome.samples[-1]["tick"], _CURVE_POINTS))]


def _judged(
    name: str | None, recipe: Recipe, trigger: Trigger | None, ticks: int, progress: Progress, twin_progress: Progress
) -> tuple[Outcome, Verdict | None]:
    challenge = CHALLENGES[name] if name else None
    window = _window(ticks, challenge.window if challenge else 0)
    outcome = _sampled(recipe, ticks, [*window, *_spread(ticks, _SNAPSHOTS)], trigger, progress)
    if challenge and challenge.type == "hinge":
        twin = run(Experiment(recipe, every(CHECK_EVERY, ticks)), twin_progress)
        return outcome, _rescue(outcome, twin)
    return outcome, challenge.judge(_at(outcome, window)) if challenge and challenge.judge else None


def _rescue(outcome: Outcome, twin: Outcome) -> Verdict:
    pops = [sample["pop"] for sample in twin.samples]
    after_peak = twin.samples[pops.index(max(pops)) :]
    collapse = next((sample["tick"] for sample in after_peak if sample["pop"] < _COLLAPSED), None)
    last = outcome.samples[-1]
    if collapse is None:
        return Verdict(False, 0, f"the untouched twin had not collapsed by tick {last['tick']}")
    firing = "never fired" if outcome.fired is None else f"fired at tick {outcome.fired}"
    detail = (
        f"the twin collapsed at tick {collapse}; the trigger {firing}; pop was {last['pop']} at tick {last['tick']}"
    )
    if outcome.fired is None or last["pop"] < _RESCUED:
        return Verdict(False, 0, detail)
    return Verdict(outcome.fired > collapse / 2, min(outcome.fired / collapse, 1), detail)


@dataclass(frozen=True)
class Trial:
    """An experiment, on one practice seed."""

    challenge: str | None
    recipe: Recipe
    trigger: Trigger | None
    ticks: int

    def do(self, progress: Progress) -> Finding:
        outcome, verdict = _judged(
            self.challenge, self.recipe, self.trigger, self.ticks, progress, lambda _: progress(0)
        )
        reply = {
            "seed": self.recipe.seed,
            "ticks": self.ticks,
            "trajectory": _at(outcome, _spread(self.ticks, _SNAPSHOTS)),
            "goalPreview": verdict and verdict.wire(),
        }
        if self.challenge and CHALLENGES[self.challenge].type == "hinge":
            reply |= {"fired": outcome.fired is not None, "fireTick": outcome.fired}
        summary = verdict.detail if verdict else f"pop was {outcome.samples[-1]['pop']} at tick {self.ticks}"
        return Finding(reply, summary, [_curve(outcome)], [outcome.fired])


@dataclass(frozen=True)
class Comparison:
    """An inference experiment. The hash covers the rules, so with it the secret could be found by trial."""

    baseline: Recipe
    altered: Recipe
    length: int

    @property
    def ticks(self) -> int:
        return 2 * self.length

    def do(self, progress: Progress) -> Finding:
        reply: dict[str, Any] = {"seed": self.baseline.seed, "ticks": self.length}
        for name, recipe in (("baseline", self.baseline), ("altered", self.altered)):
            samples = run(Experiment(recipe, _spread(self.length, _SNAPSHOTS)), progress).samples
            reply[name] = [{key: value for key, value in sample.items() if key != "hash"} for sample in samples]
        return Finding(reply)


@dataclass(frozen=True)
class Scoring:
    challenge: str
    recipe: Recipe
    trigger: Trigger | None
    settle: int
    seeds: Sequence[int] = field(repr=False)

    @property
    def length(self) -> int:
        challenge = CHALLENGES[self.challenge]
        return HINGE_TICKS if challenge.type == "hinge" else self.settle + challenge.window

    @property
    def ticks(self) -> int:
        return self.length * len(self.seeds) * (2 if CHALLENGES[self.challenge].type == "hinge" else 1)

    def do(self, progress: Progress) -> Finding:
        worlds = (replace(self.recipe, seed=seed) for seed in self.seeds)
        runs = [_judged(self.challenge, world, self.trigger, self.length, progress, progress) for world in worlds]
        verdicts = [verdict for _, verdict in runs if verdict]
        passes = sum(verdict.passed for verdict in verdicts)
        needed = math.ceil(round(len(self.seeds) * CHALLENGES[self.challenge].share, 6))
        reply = {
            "pass": passes >= needed,
            "passes": passes,
            "total": len(verdicts),
            "needed": needed,
            "avgScore": round(statistics.fmean(verdict.score for verdict in verdicts), 4),
            "runs": [{"seed": place} | verdict.wire() for place, verdict in enumerate(verdicts, 1)],
        }
        summary = f"{'passed' if passes >= needed else 'failed'}: {passes} of {len(verdicts)} seeds, and {needed} must"
        return Finding(reply, summary, [_curve(outcome) for outcome, _ in runs], [outcome.fired for outcome, _ in runs])


@dataclass(frozen=True)
class Match:
    arenas: Sequence[Recipe]  # each seed from both sides

    @property
    def ticks(self) -> int:
        return _MATCH_TICKS * len(self.arenas)

    def do(self, progress: Progress) -> Finding:
        window = _window(_MATCH_TICKS, _MATCH_TICKS - _MATCH_SETTLE)
        outcomes = [_sampled(arena, _MATCH_TICKS, window, None, progress) for arena in self.arenas]
        games = [
            {"seed": arena.seed, "first": "AB"[arena.founders[0].clan]} | _result(_at(outcome, window))
            for arena, outcome in zip(self.arenas, outcomes, strict=True)
        ]
        a, b = (sum(game["winner"] == side for game in games) for side in "AB")
        reply = {"winner": _ahead(a, b), "aWins": a, "bWins": b, "games": games}
        curves = [_curve(outcomes[0], _members_of(clan)) for clan in (0, 1)]
        return Finding(reply, f"A won {a} games and B won {b}", curves, [None] * len(games))


def _members_of(clan: int) -> Callable[[Sample], int]:
    return lambda sample: int(sample.get("clanPop", (0, 0))[clan])


def _result(samples: Sequence[Sample]) -> dict[str, Any]:
    pops, masses = (
        [round(statistics.fmean(sample.get(name, (0, 0))[clan] for sample in samples), 1) for clan in (0, 1)]
        for name in ("clanPop", "clanBiomass")
    )
    winner = _ahead(*(masses if abs(pops[0] - pops[1]) <= 1 else pops))
    return {"winner": winner, "popA": pops[0], "popB": pops[1], "biomassA": masses[0], "biomassB": masses[1]}


def _ahead(a: float, b: float) -> str:
    return "A" if a > b else "B" if b > a else "draw"
