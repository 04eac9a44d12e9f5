"""Figures over decisions, kept apart by brain: speed, tokens, overrides, accuracy and calibration."""

import statistics
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .decision import Decision, Truth
from .edits import Drop, Edit, Tokens
from .request import YES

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


class _Marks:
    """Judgments of one aspect."""

    def __init__(self) -> None:
        self.bins = [_Bin() for _ in range(BINS)]
        self.right = 0

    def add(self, chance: float, true: bool) -> None:
        held = self.bins[min(int(chance * BINS), BINS - 1)]
        held.count += 1
        held.chance += chance
        held.true += true
        held.error += (chance - true) ** 2
        self.right += (chance >= YES) == true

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

    def add(self, truth: Truth, aspect: str, chance: float) -> None:
        true = getattr(truth, aspect)
        self.marks[aspect].add(chance, true)
        self.marks["all"].add(chance, true)
        if len(self.descriptions) < _DESCRIPTIONS:
            self.descriptions.add(truth.text)
        if (chance >= YES) != true and truth.text in self.descriptions:
            self.mistakes[truth.text, aspect, true] += 1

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
        self.standards: defaultdict[str, _Standard] = defaultdict(_Standard)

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
            for aspect in ASPECTS:
                self.standards[_STANDARD_OF[truth.source]].add(truth, aspect, _chance(decision, key, aspect))

    def figures(self) -> dict[str, Any]:
        counts, answered = self.counts, self.controls.total()
        tokens = {"requests": counts["counted"], "input": counts["input"], "output": counts["output"]}
        return {
            **{name: counts[name] for name in ("decisions", "skipped", "discarded", "classifications")},
            "overrideRate": self.overruled.total() / answered if answered else None,
            "overruled": dict(self.overruled.most_common()),
            "controls": dict(self.controls.most_common()),
            "tokens": tokens if counts["counted"] else None,
            "latency": _latency(self.timings) if self.timings else None,
            "judgments": {
                name: {"title": title} | self.standards[name].figures()
                for name, title in STANDARDS.items()
                if name in self.standards
            },
        }


class Report:
    def __init__(self) -> None:
        self._tallies: defaultdict[str, _Tally] = defaultdict(_Tally)

    def add(self, decision: Decision) -> None:
        edits: list[Edit] = [*decision.edits, *(decision.edits_after or [])]
        for edit in edits:
            if isinstance(edit, Drop) and edit.classification and edit.source in LABELS:
                self._tallies[edit.source].counts["classifications"] += 1
                self._tallies[edit.source].spend(edit.classification.tokens)
        self._tallies[decision.brain].add(decision)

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
