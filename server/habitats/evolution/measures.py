"""Every measure that a lesson can chart. Importing this loads no kernels."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ...native.arrays import Array, Records
from ...sim.custom.manifest import Part
from ...sim.genes import GENES
from ...sim.rules import in_guild

if TYPE_CHECKING:
    from ...sim.engine import Simulation


class Measure(NamedTuple):
    label: str
    of: Callable[["Simulation", Records], float]  # given the living; NaN if there is nobody to measure


def _mean(values: Array) -> float:
    return float(values.mean(dtype=float)) if len(values) else math.nan


def _gene(name: str) -> Measure:
    return Measure(f"Mean {name}", lambda _, creatures: _mean(creatures[name]))


def of_a_law(part: Part) -> Measure:
    def measure(sim: "Simulation", _: Records) -> float:
        return float(sim.present()[part.name][0]) if part in sim.declared.measures else math.nan

    return Measure({"gene": "Mean ", "cause": "Deaths so far: "}.get(part.kind, "") + part.name, measure)


def _species(sim: "Simulation", _: Records) -> int:
    """Founders count as one until a survey has named any."""
    return max(len(sim.taxonomy.living()), 1) if sim.pop else 0


MEASURES = {
    "creatures": Measure("Creatures", lambda sim, _: sim.pop),
    "grazers": Measure("Grazers", lambda _, creatures: in_guild(creatures["diet"], "grazers").sum()),
    "hunters": Measure("Hunters", lambda _, creatures: in_guild(creatures["diet"], "hunters").sum()),
    "plants": Measure("Plants", lambda sim, _: sim.standing_plants()),
    "species": Measure("Species", _species),
    "generation": _gene("generation"),
    **{name: _gene(name) for name, gene in GENES.items() if not gene.wraps},
}


def sample(sim: "Simulation") -> Array:
    creatures = sim.creatures()
    return np.array([measure.of(sim, creatures) for measure in MEASURES.values()], float)


class Series(NamedTuple):
    ticks: Array
    values: Array  # a row for each tick, and a column for each measure

    @classmethod
    def of(cls, ticks: Sequence[int] | Array, columns: Mapping[str, Sequence[float | None] | Array]) -> Self:
        """From stored columns. A measure that they lack is unknown."""
        unknown = [None] * len(ticks)
        return cls(np.array(ticks, np.int64), np.array([columns.get(name, unknown) for name in MEASURES], float).T)

    def column(self, measure: str) -> Array:
        return self.values[:, list(MEASURES).index(measure)]

    def up_to(self, tick: float) -> Self:
        kept = self.ticks <= tick
        return type(self)(self.ticks[kept], self.values[kept])
