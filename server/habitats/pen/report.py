"""Figures over decisions, kept apart by brain: speed, tokens, overrides, accuracy and calibration."""

import copy
import statistics
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .decision import Decision, Truth, truth_for
from .edits import Correction, Drop, Edit, Tokens
from .request import YES
from .world import SpeciesName

ASPECTS = ("edible", "drinkable", "shelter", "threat")
BINS = 10
TIMED = 20_000  # the latest requests, whose latencies are kept
_SIZE_STEP = 2000  # bytes
_DESCRIPTIONS = 1000

LABELS = {"mock": "mock (a word list and rules of thumb, not a model)", "jev": "jev"}
# What a judgment is held against. Only the first and the last are known to be right.
STANDARDS = {
    "builtIn": "Built-in objects, against the world's rules",
    "modelLabelled": "Dropped objects, against jev's own labels (agreement, not accuracy)",
    "mockLabelled": "Dropped objects, against the mock's labels (agreement, not accuracy)",
    "corrected": "Dropped objects, against a person's corrections",
}
_STANDARD_OF = {"rules": "builtIn", "jev": "modelLabelled", "mock": "mockLabelled", "person": "corrected"}


@dataclass
class _Bin:
    count: int = 0
    chance: float = 0  # these are sums
    true: int = 0
    error: float = 0


@dataclass
class _Said:
    count: int = 0
    chance: float = 0  # these are sums
    squares: float = 0
    yeses: int = 0


@dataclass
class _Judged:
    """All that a brain has said of one object, by aspect and bin. It is marked late, since a correction may come."""

    truth: Truth
    said: defaultdict[tuple[str, int], _Said] = field(default_factory=lambda: defaultdict(_Said))

    def add(self, aspect: str, chance: float) -> None:
        said = self.said[aspect, min(int(chance * BINS), BINS - 1)]
        said.count += 1
        said.chance += chance
        said.squares += chance**2
        said.yeses += chance >= YES


class _Marks:
    """Judgments of one aspect."""

    def __init__(self) -> None:
        self.bins = [_Bin() for _ in range(BINS)]
        self.right = 0

    def add(self, place: int, said: _Said, true: bool) -> None:
        held = self.bins[place]
        held.count += said.count
        held.chance += said.chance
        held.true += said.count * true
        held.error += max(said.squares + true * (said.count - 2 * said.chance), 0)
        self.right += said.yeses if true else said.count - said.yeses

    def figures(self) -> dict[str, Any]:
        bins = [each for each in self.bins if each.count]
        count, true = sum(each.count for each in bins), sum(each.true for each in bins)
        return {
            "judgments": count,
            "accuracy": self.right / count,
            "majority": max(true, count - true) / count,  # what always giving the commoner answer would score
            "brier": sum(each.error for each in bins) / count,
            "calibrationError": sum(abs(each.chance - each.true) for each in bins) / count,
            "calibration": [
                {"judgments": each.count, "predicted": each.chance / each.count, "observed": each.true / each.count}
                for each in bins
            ],
        }


@dataclass
class _Standard:
    marks: dict[str, _Marks] = field(default_factory=lambda: {aspect: _Marks() for aspect in (*ASPECTS, "all")})
    descriptions: set[str] = field(default_factory=set)
    mistakes: Counter[tuple[str, str, bool]] = field(default_factory=Counter)

    def add(self, judged: _Judged) -> None:
        truth = judged.truth
        if len(self.descriptions) < _DESCRIPTIONS:
            self.descriptions.add(truth.text)
        for (aspect, place), said in judged.said.items():
            true = getattr(truth, aspect)
            self.marks[aspect].add(place, said, true)
            self.marks["all"].add(place, said, true)
            if (wrong := said.count - said.yeses if true else said.yeses) and truth.text in self.descriptions:
                self.mistakes[truth.text, aspect, true] += wrong

    def figures(self) -> dict[str, Any]:
        return {
            "descriptions": len(self.descriptions),
            "aspects": {aspect: marks.figures() for aspect, marks in self.marks.items()},
            "mistakes": [
                {"text": text, "aspect": aspect, "truth": true, "times": times}
                for (text, aspect, true), times in self.mistakes.most_common(5)
            ],
        }


class _Tally:
    """Of one brain."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.controls: Counter[str] = Counter()
        self.overruled: Counter[str] = Counter()
        self.timings: deque[tuple[int, float]] = deque(maxlen=TIMED)
        self.standards: defaultdict[str, _Standard] = defaultdict(_Standard)  # of objects that have gone
        self.present: dict[str, _Judged] = {}

    def spend(self, tokens: Tokens) -> None:
        if tokens.input is not None or tokens.output is not None:
            self.counts.update(counted=1, input=tokens.input or 0, output=tokens.output or 0)

    def add(self, decision: Decision) -> None:
        self.counts.update(decisions=1, skipped=bool(decision.fault), discarded=decision.discarded)
        self.spend(decision.tokens)
        if decision.fault:
            return
        self.controls[decision.control] += 1
        self.timings.append((decision.request_bytes, decision.latency_ms))
        if decision.override:
            control = decision.answers["control"]
            odds = control["probabilities"]
            self.overruled[max(odds, key=lambda each: (odds[each], each == control["choice"]))] += 1
        for key, truth in decision.truth.items():
            judged = self.present.setdefault(key, _Judged(truth))
            for aspect in ASPECTS:
                judged.add(aspect, _chance(decision, key, aspect))

    def close(self, key: str) -> None:
        if judged := self.present.pop(key, None):
            self.standards[_STANDARD_OF[judged.truth.source]].add(judged)

    def figures(self) -> dict[str, Any]:
        counts, answered = self.counts, self.controls.total()
        tokens = {"requests": counts["counted"], "input": counts["input"], "output": counts["output"]}
        standards = copy.deepcopy(self.standards)
        for judged in self.present.values():
            standards[_STANDARD_OF[judged.truth.source]].add(judged)
        return {
            **{name: counts[name] for name in ("decisions", "skipped", "discarded", "classifications")},
            "overrideRate": self.overruled.total() / answered if answered else None,
            "overruled": dict(self.overruled.most_common()),
            "controls": dict(self.controls.most_common()),
            "tokens": tokens if counts["counted"] else None,
            "latency": _latency(self.timings) if self.timings else None,
            "judgments": {
                name: {"title": title} | standards[name].figures()
                for name, title in STANDARDS.items()
                if name in standards
            },
        }


class Report:
    def __init__(self) -> None:
        self._tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
        self._species: SpeciesName | None = None  # of the log that is being read

    def add(self, decision: Decision) -> None:
        edits: list[Edit] = [*decision.edits, *(decision.edits_after or [])]
        for edit in edits:
            if isinstance(edit, Drop) and edit.classification and edit.source in LABELS:
                self._tallies[edit.source].counts["classifications"] += 1
                self._tallies[edit.source].spend(edit.classification.tokens)
        if decision.start:
            self._species = decision.start.pen.species
        self._follow(decision.edits)
        for tally in self._tallies.values():
            for key, judged in list(tally.present.items()):
                truth = None if decision.start else decision.truth.get(key)
                if truth and truth.source == "person":
                    judged.truth = truth
                elif truth != judged.truth:
                    tally.close(key)
        self._tallies[decision.brain].add(decision)
        self._follow(decision.edits_after or [])

    def follow(self, species: SpeciesName, edits: Sequence[Edit]) -> None:
        """Take in a live pen's edits since its last step."""
        self._species = species
        self._follow(edits)

    def _follow(self, edits: Sequence[Edit]) -> None:
        for tally in self._tallies.values():
            for edit in edits:
                if isinstance(edit, Correction) and self._species and (judged := tally.present.get(edit.id)):
                    judged.truth = truth_for(self._species, judged.truth.text, "person", edit.properties)

    def figures(self) -> list[dict[str, Any]]:
        return [{"brain": name, "label": LABELS[name]} | tally.figures() for name, tally in self._tallies.items()]


def _chance(decision: Decision, key: str, aspect: str) -> float:
    """For a threat, that of the two upper levels."""
    answer = decision.answers[f"{key}_{aspect}"]
    if aspect == "threat":
        return float(min(answer["probabilities"]["2"] + answer["probabilities"]["3"], 1))
    return float(answer["noul"])


def _latency(timings: Sequence[tuple[int, float]]) -> dict[str, Any]:
    by_size = defaultdict(list)
    for size, latency in timings:
        by_size[size // _SIZE_STEP * _SIZE_STEP].append(latency)
    sizes, latencies = zip(*timings, strict=True)
    varied = max(sizes) - min(sizes) >= _SIZE_STEP  # over a narrower range a slope is only noise
    return _spread(latencies) | {
        "msPerKilobyte": statistics.linear_regression(sizes, latencies).slope * 1000 if varied else None,
        "bySize": [{"fromBytes": low, "toBytes": low + _SIZE_STEP} | _spread(by_size[low]) for low in sorted(by_size)],
    }


def _spread(latencies: Sequence[float]) -> dict[str, Any]:
    ranked = sorted(latencies)
    nearest_rank = (95 * len(ranked) + 99) // 100
    return {"requests": len(ranked), "medianMs": statistics.median(ranked), "p95Ms": ranked[nearest_rank - 1]}
