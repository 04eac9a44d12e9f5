"""The work of each kind of job. A worker process does it, and sends back only what the player may see."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from ..lab.experiment import CHECK_EVERY, Experiment, Outcome, Sample, Trigger, every, run
from ..sim.recipe import Recipe
from .catalogue import challenge_named
from .challenges import HINGE_TICKS, SAMPLE_EVERY
from .goals import Verdict, vitals
from .readout import Readout, spread

Progress = Callable[[int], object]

MATCH_SEEDS = (1, 2, 3, 4, 5)
_MATCH_SETTLE, _MATCH_TICKS = 6000, 8000
_CURVE_POINTS = 60
_COLLAPSED, _RESCUED = 5, 40


@dataclass(frozen=True)
class Finding:
    reply: dict[str, Any]
    summary: str = ""  # for the board, with the rest; without one, the run is not shown there
    curves: list[list[int]] = field(default_factory=list)  # populations, evenly over the run
    fired: list[int | None] = field(default_factory=list)  # for each world, so that it can be watched
    story: str | None = None


class Work(Protocol):
    @property
    def ticks(self) -> int:
        """What it costs."""

    def do(self, progress: Progress) -> Finding: ...


def _window(ticks: int, length: int) -> list[int]:
    return list(range(ticks, max(ticks - length, 0), -SAMPLE_EVERY))[::-1]


def _sampled(
    recipe: Recipe, stops: Sequence[int], trigger: Trigger | None, progress: Progress, window: int = 0
) -> Outcome:
    experiment = Experiment(recipe, sorted({*stops, *spread(max(stops), _CURVE_POINTS)}), trigger)
    return run(experiment, progress, lambda sim: vitals(sim, window))


def _at(outcome: Outcome, ticks: Sequence[int]) -> list[Sample]:
    return [sample for sample in outcome.samples if sample["tick"] in ticks]


def _curve(outcome: Outcome, read: Callable[[Sample], int] = lambda sample: sample["pop"]) -> list[int]:
    return [read(sample) for sample in _at(outcome, spread(outcome.samples[-1]["tick"], _CURVE_POINTS))]


def _judged(
    name: str | None,
    recipe: Recipe,
    trigger: Trigger | None,
    stops: Sequence[int],
    progress: Progress,
    twin_progress: Progress,
) -> tuple[Outcome, Verdict | None]:
    challenge = challenge_named(name) if name else None
    ticks, length = stops[-1], challenge.window if challenge else 0
    window = _window(ticks, length)
    outcome = _sampled(recipe, [*window, *stops], trigger, progress, length)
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
    readout: Readout

    @property
    def ticks(self) -> int:
        return self.readout.ticks

    def do(self, progress: Progress) -> Finding:
        stops = self.readout.stops
        outcome, verdict = _judged(self.challenge, self.recipe, self.trigger, stops, progress, lambda _: progress(0))
        reply = {
            "seed": self.readout.seed,
            "ticks": self.ticks,
            "trajectory": self.readout.shown(outcome.samples),
            "goalPreview": verdict and verdict.wire(),
        }
        if self.challenge and challenge_named(self.challenge).type == "hinge":
            reply |= {"fired": outcome.fired is not None, "fireTick": outcome.fired}
        summary = f"pop was {outcome.samples[-1]['pop']} at tick {self.ticks}"
        if verdict:
            summary = f"would {'pass' if verdict.passed else 'fail'}: {verdict.detail}"
        return Finding(reply, summary, [_curve(outcome)], [outcome.fired])


@dataclass(frozen=True)
class Comparison:
    """An inference experiment."""

    baseline: Recipe
    altered: Recipe
    readout: Readout

    @property
    def ticks(self) -> int:
        return 2 * self.readout.ticks

    def do(self, progress: Progress) -> Finding:
        reply: dict[str, Any] = {"seed": self.readout.seed, "ticks": self.readout.ticks}
        for name, recipe in (("baseline", self.baseline), ("altered", self.altered)):
            reply[name] = self.readout.shown(run(Experiment(recipe, self.readout.stops), progress).samples)
        return Finding(reply)


class Run(NamedTuple):
    verdict: Verdict
    curve: list[int]
    fired: int | None = None


@dataclass(frozen=True)
class Panel:
    """A submission, judged once on each seed. It passes if enough of those runs do."""

    challenge: str
    seeds: Sequence[int] = field(repr=False)

    @property
    def ticks(self) -> int:
        raise NotImplementedError

    def runs(self, progress: Progress) -> Iterator[Run]:
        raise NotImplementedError

    @property
    def needed(self) -> int:
        return math.ceil(round(len(self.seeds) * challenge_named(self.challenge).share, 6))

    def do(self, progress: Progress) -> Finding:
        runs = list(self.runs(progress))
        passes = sum(each.verdict.passed for each in runs)
        reply = {
            "pass": passes >= self.needed,
            "passes": passes,
            "total": len(runs),
            "needed": self.needed,
            "avgScore": round(statistics.fmean(each.verdict.score for each in runs), 4),
            "runs": [{"seed": place} | each.verdict.wire() for place, each in enumerate(runs, 1)],
        }
        summary = f"{'passed' if reply['pass'] else 'failed'}: {passes} of {len(runs)} seeds, and {self.needed} must"
        return Finding(reply, summary, [each.curve for each in runs], [each.fired for each in runs])


@dataclass(frozen=True)
class Scoring(Panel):
    recipe: Recipe = field(repr=False)
    trigger: Trigger | None
    settle: int

    @property
    def length(self) -> int:
        challenge = challenge_named(self.challenge)
        return HINGE_TICKS if challenge.type == "hinge" else self.settle + challenge.window

    @property
    def ticks(self) -> int:
        return self.length * len(self.seeds) * (2 if challenge_named(self.challenge).type == "hinge" else 1)

    def runs(self, progress: Progress) -> Iterator[Run]:
        for seed in self.seeds:
            world = replace(self.recipe, seed=seed)
            outcome, verdict = _judged(self.challenge, world, self.trigger, [self.length], progress, progress)
            assert verdict
            yield Run(verdict, _curve(outcome), outcome.fired)


@dataclass(frozen=True)
class Match:
    arenas: Sequence[Recipe]  # each seed from both sides

    @property
    def ticks(self) -> int:
        return _MATCH_TICKS * len(self.arenas)

    def do(self, progress: Progress) -> Finding:
        window = _window(_MATCH_TICKS, _MATCH_TICKS - _MATCH_SETTLE)
        outcomes = [_sampled(arena, window, None, progress) for arena in self.arenas]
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
