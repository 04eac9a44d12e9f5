"""A table of runs, and its means with 95% intervals over seeds."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..common.errors import InputError, brief, unknown
from ..native.arrays import Array
from ..research.columns import Columns
from ..sim.analysis.intervals import interval

Row = dict[str, Any]
Key = tuple[Any, ...]

_FIGURES = ("measure", "mean", "low", "high", "seeds")


class Results(Columns):
    """A row for each row that a run returned: its treatment, its seed and its measures."""

    def __init__(self, columns: Mapping[str, Array], factors: Sequence[str], origin: Mapping[str, Any]) -> None:
        super().__init__(columns, origin)
        self.factors = list(factors)

    @classmethod
    def of(cls, rows: Sequence[Row], factors: Sequence[str], origin: Mapping[str, Any]) -> "Results":
        names = dict.fromkeys([*factors, "seed", *(name for row in rows for name in row)])
        return cls({name: _column([row.get(name, math.nan) for row in rows]) for name in names}, factors, origin)

    def where(self, chosen: Array) -> "Results":
        return Results(super().where(chosen), self.factors, self.origin)

    def summary(self, *by: str, average: bool = False) -> Columns:
        """A row for each treatment and measure: its mean over the seeds, with a 95% interval.

        Where a run returns several rows, `by` names the columns that tell them apart; "tick" goes without saying.
        With `average`, the rows that they do not tell apart are averaged within each run.
        """
        keys = self._keys(by, average)
        return self._table(keys, self._by_seed(keys))

    def contrast(self, factor: str, control: object, *by: str, average: bool = False) -> Columns:
        """As `summary`, of each run's difference from its twin: the same seed with `factor` at `control`."""
        keys = self._keys((factor, *by), average)
        if control not in self[factor].tolist():
            raise InputError(f"No run has {factor} at {brief(control)}.")
        place, values, differences = keys.index(factor), self._by_seed(keys), {}
        for key, seeds in values.items():
            if key[place] != control:
                twins = values.get((*key[:place], control, *key[place + 1 :]), {})
                differences[key] = {seed: value - twins[seed] for seed, value in seeds.items() if seed in twins}
        return self._table(keys, differences)

    def _keys(self, by: Sequence[str], average: bool) -> list[str]:
        keys = list(dict.fromkeys([*self.factors, *by]))
        for name in keys:
            if name not in self:
                raise unknown("column", name, self)
            if name in _FIGURES:
                raise InputError(f"A summary has a column {name!r} of its own, so give yours another name.")
        if "tick" in self and "tick" not in keys and not average and self._has_repeats(keys):
            keys.append("tick")
        if not average and self._has_repeats(keys):
            raise InputError(
                "A run has several rows. Name the columns that tell them apart, as in summary('day'),"
                " or pass average=True for their mean."
            )
        return keys

    def _groups(self, keys: Sequence[str]) -> dict[Key, list[int]]:
        columns = ([math.nan if value != value else value for value in self[key].tolist()] for key in keys)
        groups: dict[Key, list[int]] = {}
        for row, key in enumerate(zip(*columns, strict=True)):
            groups.setdefault(key, []).append(row)
        return groups

    def _has_repeats(self, keys: Sequence[str]) -> bool:
        return len(self._groups([*keys, "seed"])) < len(self["seed"])

    def _by_seed(self, keys: Sequence[str]) -> dict[Key, dict[int, float]]:
        """For each group and measure, one value a seed: the rows of one run are not independent."""
        measures = [name for name in self if name not in (*keys, "seed") and self[name].dtype.kind in "biuf"]
        values: dict[Key, dict[int, float]] = {}
        for (*key, seed), rows in self._groups([*keys, "seed"]).items():
            for measure in measures:
                known = [value for value in self[measure][rows].tolist() if not math.isnan(value)]
                values.setdefault((*key, measure), {}).update({seed: sum(known) / len(known)} if known else {})
        return values

    def _table(self, keys: Sequence[str], values: Mapping[Key, Mapping[int, float]]) -> Columns:
        lines = []
        for key, seeds in values.items():
            mean, half = map(float, interval(np.array([*seeds.values()]))) if seeds else (math.nan, math.nan)
            lines.append((*key, mean, mean - half, mean + half, len(seeds)))
        names = (*keys, *_FIGURES)
        return Columns({name: _column([line[k] for line in lines]) for k, name in enumerate(names)}, self.origin)


def _column(values: list[Any]) -> Array:
    """Among texts, NumPy would turn the numbers into text too."""
    return np.array(values, object if len({isinstance(value, str) for value in values}) > 1 else None)
