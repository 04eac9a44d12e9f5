"""Many worlds' values as one line."""

import math
from collections.abc import Iterable
from typing import TypedDict

from ..habitats.evolution.measures import Series


class Pooled(TypedDict):
    name: str
    tick: list[int]
    worlds: list[int]
    mean: list[float]
    low: list[float]
    high: list[float]


def pooled(name: str, worlds: Iterable[Series], measure: str) -> Pooled:
    """At each tick, over the worlds that have got that far and have someone alive to measure."""
    seen: dict[int, list[float]] = {}
    for series in worlds:
        for tick, value in zip(series.ticks.tolist(), series.column(measure).tolist(), strict=True):
            if not math.isnan(value):
                seen.setdefault(tick, []).append(value)
    ticks = sorted(seen)
    return {
        "name": name,
        "tick": ticks,
        "worlds": [len(seen[tick]) for tick in ticks],
        "mean": [round(math.fsum(seen[tick]) / len(seen[tick]), 4) for tick in ticks],
        "low": [round(min(seen[tick]), 4) for tick in ticks],
        "high": [round(max(seen[tick]), 4) for tick in ticks],
    }
