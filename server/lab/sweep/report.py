"""A sweep's results: tidy CSV, means with 95% intervals, and curves."""

import csv
import io
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from ...native.arrays import Array
from ...saves import write_atomically
from ...sim.analysis.intervals import interval
from ...sim.records.census_row import flattened
from .folder import Folder
from .plan import Plan

METRICS = ("pop", "food", "avgDiet", "avgRadius", "avgVision", "carnFrac", "avgEnergy", "predationRate", "maxGen")
_PLOTTED = ("pop", "food", "avgDiet", "avgRadius")


@dataclass(frozen=True)
class Cell:
    knobs: dict[str, float]
    runs: int
    metrics: list[str]
    ticks: list[int]
    curves: tuple[Array, Array]  # by tick and metric
    settled: tuple[Array, Array]  # by metric, of each run's mean over its second half

    @property
    def label(self) -> str:
        return ", ".join(f"{name}={value:g}" for name, value in self.knobs.items()) or "all runs"


def write_tables(plan: Plan, folder: Folder, more: Sequence[str] = ()) -> list[Cell]:
    """`more` are the measures of users' laws."""
    cells: list[Cell] = []

    def write_runs(file: io.BufferedIOBase) -> None:
        text = io.TextIOWrapper(file, "utf-8", newline="")  # type: ignore[type-var, unused-ignore]
        cells.extend(_write_runs(plan, folder, text, [*METRICS, *more]))
        text.detach()

    write_atomically(folder.path / "runs.csv", write_runs)
    summary = io.StringIO()
    writer = csv.writer(summary)
    writer.writerow([*plan.vary, "metric", "runs", "mean", "low", "high"])
    for cell in cells:
        for metric, mean, half in zip(cell.metrics, *cell.settled, strict=True):
            numbers = ("" if math.isnan(number) else f"{number:.6g}" for number in (mean, mean - half, mean + half))
            writer.writerow([*cell.knobs.values(), metric, cell.runs, *numbers])
    write_atomically(folder.path / "summary.csv", lambda file: file.write(summary.getvalue().encode()))
    return cells


def _write_runs(plan: Plan, folder: Folder, file: TextIO, metrics: list[str]) -> list[Cell]:
    writer, cells = None, []
    for knobs, runs in itertools.groupby(plan.runs(), lambda run: run.cell):
        tables, ticks = [], []
        for run in runs:
            if samples := folder.samples(run):
                rows = [{"run": run.number, **knobs, "seed": run.seed} | flattened(sample) for sample in samples]
                if writer is None:
                    writer = csv.DictWriter(file, list(rows[0]), extrasaction="ignore")
                    writer.writeheader()
                writer.writerows(rows)
                tables.append(np.array([[sample[metric] for metric in metrics] for sample in samples], float))
                ticks = [sample["tick"] for sample in samples]
        if tables:
            values, late = np.array(tables), np.array(ticks) - ticks[0] > plan.ticks / 2
            cells.append(
                Cell(knobs, len(tables), metrics, ticks, interval(values), interval(values[:, late].mean(axis=1)))
            )
    return cells


def draw_curves(cells: list[Cell], folder: Folder) -> None:
    """Needs matplotlib."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 6), layout="constrained")
    for axes, metric in zip(figure.subplots(2, 2, sharex=True).flat, _PLOTTED, strict=True):
        for cell in cells:
            mean, half = (part[:, METRICS.index(metric)] for part in cell.curves)
            axes.plot(cell.ticks, mean, linewidth=1.2, label=cell.label)
            axes.fill_between(cell.ticks, mean - half, mean + half, alpha=0.18)
        axes.set_ylabel(metric)
        axes.locator_params("x", nbins=5)
    figure.supxlabel("tick (means over seeds, with 95% intervals)", fontsize="medium")
    if len(cells) <= 12:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    write_atomically(folder.path / "curves.png", lambda file: figure.savefig(file, format="png", dpi=90))  # type: ignore[arg-type, unused-ignore]
