"""A class's results as tables: a row for each sample, or for each pupil."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..habitats.evolution.measures import MEASURES
from .register import Handout, Pupil, Register
from .work import Attempt, Work, counted

Cell = str | float | None
Row = Sequence[Cell]


class Sheet(NamedTuple):
    """One pupil's part in one hand-out."""

    handout: Handout
    pupil: Pupil
    attempts: list[Attempt]
    words: list[str]  # the prediction, and then the answers


def sheets_of(register: Register, works: Mapping[str, Work]) -> list[Sheet]:
    sheets = []
    for handout in register.handouts:
        for id, work in works.items():
            answered = [question + 1 for number, question in work.answers if number == handout.number]
            words = [work.text(handout.number, each) for each in range(max([len(handout.questions), *answered]))]
            if (attempts := work.attempts_at(handout.number)) or answered:
                sheets.append(Sheet(handout, register.pupils[id], attempts, words))
    return sheets


def as_csv(sheets: list[Sheet]) -> bytes:
    """The mark at its start tells Excel that it is UTF-8."""
    file = io.StringIO()
    csv.writer(file).writerows([_as_text(cell) for cell in row] for row in _samples(sheets))
    return file.getvalue().encode("utf-8-sig", errors="replace")


def as_workbook(sheets: list[Sheet]) -> bytes:
    """Numbers are stored as numbers, so it opens alike whatever a country's decimal mark."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})

        def add(name: str, rows: list[Row], style: object) -> None:
            page = book.add_worksheet(name)
            page.freeze_panes(1, 0)
            for column, cells in enumerate(zip(*rows, strict=True)):
                longest = max(len(cell) for cell in cells if isinstance(cell, str))
                page.set_column(column, column, min(max(longest + 2, 10), 45))
                for row, cell in enumerate(cells):
                    if cell not in (None, ""):  # `write` would take some text for formulas
                        write = page.write_string if isinstance(cell, str) else page.write_number
                        write(row, column, cell, style if row else heading)

        for number in sorted({sheet.handout.number for sheet in sheets}, reverse=True):
            its = [sheet for sheet in sheets if sheet.handout.number == number]
            add(f"Hand-out {number}" if number else "Free play", list(_pupils(its)), wrapped)
        add("Samples", list(_samples(sheets)), None)
    return file.getvalue()


def _samples(sheets: list[Sheet]) -> Iterator[Row]:
    asked = max([1, *(len(sheet.words) for sheet in sheets)])
    about = ["handout", "title", "pupil", "group", "seed", "edits", "tick", *MEASURES]
    yield [*about, "prediction", *(f"answer{number}" for number in range(1, asked)), "attempt", "finished", "counted"]
    for handout, pupil, attempts, words in sheets:
        whose: Row = [handout.number, handout.title, pupil.name]
        words = words + [""] * (asked - len(words))
        if not attempts:  # its file is damaged, and the answers are not
            yield [*whose, *[None] * (len(about) - len(whose)), *words, None, None, None]
        standing = counted(attempts)
        for number, attempt in enumerate(attempts, 1):
            which = [number, _flag(attempt.finished), _flag(standing.get(attempt.group) is attempt)]
            for tick, values in zip(attempt.series.ticks.tolist(), attempt.series.values.tolist(), strict=True):
                yield [*whose, attempt.group, attempt.seed, attempt.edits, tick, *map(_number, values), *words, *which]


def _pupils(sheets: list[Sheet]) -> Iterator[Row]:
    """Of one hand-out, each with their latest counted attempt, or a finished one from the group that they left."""
    handout = sheets[0].handout
    asked = max(len(sheet.words) for sheet in sheets)
    questions = handout.questions or ["Prediction", *(f"Answer {number}" for number in range(1, asked))][:asked]
    label = MEASURES[handout.measure].label
    run = ["Group", "Seed", "Attempts", "Finished", "Edits", "Last tick", f"{label} at first", f"{label} at last"]
    yield ["Pupil", *run, *questions, "Hand-out"]
    for _, pupil, attempts, words in sheets:
        facts: Row = [None] * len(run)
        if attempts:
            group, seed, edits, finished, series = max(counted(attempts).values(), key=lambda it: bool(it.finished))
            series = series.up_to(handout.until or math.inf)
            ends = map(_number, series.column(handout.measure)[[0, -1]].tolist())
            done = None if finished is None else "yes" if finished else "no"
            facts = [group, seed, len(attempts), done, edits, int(series.ticks[-1]), *ends]
        yield [pupil.name, *facts, *words, *[""] * (asked - len(words)), handout.title]


def _flag(value: bool | None) -> int | None:
    return None if value is None else int(value)


def _number(value: float) -> float | None:
    return None if math.isnan(value) else round(value, 6)


def _as_text(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
    return f"{cell:.9g}" if isinstance(cell, float) else cell
