"""Every measure once, and how many worlds' values are pooled. Importing this loads no kernels."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..native.arrays import Array, Records
from ..sim.core.state import standing
from ..sim.genes import GENES
from ..sim.rules import in_guild

if TYPE_CHECKING:
    from ..sim.engine import Simulation

_POINTS = 120  # in a line


class Measure(NamedTuple):
    label: str
    of: Callable[["Simulation", Records], float]  # given the living; NaN if there is nobody to measure


def _mean(values: Array) -> float:
    return float(values.mean(dtype=float)) if len(values) else math.nan


def _gene(name: str) -> Measure:
    return Measure(f"Mean {name}", lambda _, creatures: _mean(creatures[name]))


MEASURES = {
    "creatures": Measure("Creatures", lambda sim, _: sim.pop),
    "grazers": Measure("Grazers", lambda _, creatures: in_guild(creatures["diet"], "grazers").sum()),
    "hunters": Measure("Hunters", lambda _, creatures: in_guild(creatures["diet"], "hunters").sum()),
    "plants": Measure("Plants", lambda sim, _: standing(sim.state)),
    "species": Measure("Species", lambda sim, _: len(sim.taxonomy.living())),
    "generation": _gene("generation"),
    **{name: _gene(name) for name, gene in GENES.items() if not gene.wraps},
}


class Series(NamedTuple):
    ticks: Array
    values: Array  # a row for each tick

    def column(self, measure: str) -> Array:
        return self.values[:, list(MEASURES).index(measure)]


def pooled(name: str, worlds: list[Series], measure: str, until: float = math.inf) -> dict[str, Any]:
    """At each tick, over the worlds that have got that far and have someone alive to measure."""
    seen: dict[int, list[float]] = {}
    for series in worlds:
        for tick, value in zip(series.ticks.tolist(), series.column(measure).tolist(), strict=True):
            if tick <= until and not math.isnan(value):
                seen.setdefault(tick, []).append(value)
    # Long runs are sampled less often, and a tick that only some worlds have would make the mean jump.
    step = max((int(series.ticks[-1] - series.ticks[-2]) for series in worlds if len(series.ticks) > 2), default=1)
    ticks = [tick for tick in sorted(seen) if tick % step == 0]
    ticks = ticks[:: -(len(ticks) // _POINTS + 1)][::-1]
    return {
        "name": name,
        "tick": ticks,
        "worlds": [len(seen[tick]) for tick in ticks],
        "mean": [round(math.fsum(seen[tick]) / len(seen[tick]), 4) for tick in ticks],
        "low": [round(min(seen[tick]), 4) for tick in ticks],
        "high": [round(max(seen[tick]), 4) for tick in ticks],
    }
