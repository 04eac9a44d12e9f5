"""A class's results: pooled by group for the chart, and row by row for the CSV."""

import csv
import io
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..lessons.charted import MEASURES
from .register import Handout, Pupil, Register
from .worlds import Report

Sheet = dict[str, Any]  # one pupil's part in one hand-out, as JSON


def sheet_of(pupil: Pupil, handout: Handout, report: Report) -> Sheet:
    ticks, values = report.series
    return {
        "pupil": pupil.id,
        "handout": handout.number,
        "title": handout.title,
        "group": handout.groups[pupil.group].name,
        "seed": report.seed,
        "edits": report.edits,
        "prediction": pupil.prediction,
        "answers": pupil.answers,
        "ticks": ticks.tolist(),
        "values": dict(zip(MEASURES, np.round(values.T, 6).tolist(), strict=True)),
    }


def as_csv(sheets: Iterable[Sheet], register: Register) -> str:
    """A row for each pupil at each sample. The mark at its start tells Excel that it is UTF-8."""
    sheets = [sheet for sheet in sheets if sheet["pupil"] in register.pupils]
    questions = range(max((len(sheet["answers"]) for sheet in sheets), default=0))
    file = io.StringIO()
    writer = csv.writer(file)
    about = ["handout", "title", "pupil", "group", "seed", "edits"]
    writer.writerow([*about, "tick", *MEASURES, "prediction", *(f"answer{number + 1}" for number in questions)])
    for sheet in sheets:
        facts = [_cell(register.pupils[sheet[key]].name if key == "pupil" else sheet[key]) for key in about]
        words = [_cell(text) for text in (sheet["prediction"], *sheet["answers"])]
        words += [""] * (1 + len(questions) - len(words))
        for row, tick in enumerate(sheet["ticks"]):
            values = [sheet["values"][name][row] if name in sheet["values"] else math.nan for name in MEASURES]
            writer.writerow([*facts, tick, *("" if math.isnan(value) else f"{value:.9g}" for value in values), *words])
    return "\ufeff" + file.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
