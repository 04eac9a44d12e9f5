"""A world's record in other programs' formats."""

import csv
import io
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

import numpy as np

from ...common.names import cleaned_name
from ...native.arrays import Record, Records
from ..core.constants import STOCK
from .provenance import as_columns, provenance
from .statistics import STATISTICS, UNKNOWN
from .taxonomy import Species, Taxonomy

if TYPE_CHECKING:
    from ..engine import Simulation

_FORMATS = {"mean": ".4f", "energy": ".1f"}
_COLUMNS = [each for each in STATISTICS if each.kind != "histogram"]


def history_csv(sim: "Simulation") -> str:
    """A row for each sample, and last the present.

    Births and deaths are totals so far. An event stands in the first row that is not before it.
    """
    rows, taxonomy, origin = last_of_each_tick(sim.history()), sim.taxonomy, as_columns(provenance(sim))
    ticks, surveyed = rows["tick"].tolist(), [tick for tick, _ in taxonomy.surveys]
    events: list[list[str]] = [[] for _ in ticks]
    for event in sim.event_log.events if ticks else ():
        events[min(bisect_left(ticks, event.tick), len(ticks) - 1)].append(event.text)
    commonest = [
        "",
        *(taxonomy.name_of(max(each, key=each.__getitem__)) if each else "" for _, each in taxonomy.surveys),
    ]

    file = io.StringIO()
    writer = csv.writer(file)
    measures = sim.declared.measures
    headings = *(each.heading or each.name for each in _COLUMNS), *(part.heading for part in measures)
    writer.writerow([*headings, "commonestSpecies", "events", *origin])
    for row, happened in zip(rows, events, strict=True):
        words = commonest[bisect_right(surveyed, row["tick"])], " ".join(happened)
        own = ("" if np.isnan(row[part.name]) else f"{row[part.name]:.10g}" for part in measures)
        writer.writerow([*_cells(row), *own, *map(_inert, words), *origin.values()])
    return file.getvalue()


def last_of_each_tick(rows: Records) -> Records:
    return rows[np.append(np.diff(rows["tick"]) > 0, True)]


def _cells(row: Record) -> list[str]:
    return [
        "" if row[each.name] == UNKNOWN else f"{row[each.name]:{_FORMATS.get(each.kind, 'd')}}" for each in _COLUMNS
    ]


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def newick(taxonomy: Taxonomy, now: int, comment: str = "") -> str:
    """Every species is a leaf, which ends when it died out or now. Branch lengths are ticks."""
    daughters: dict[int, list[Species]] = {}
    for species in taxonomy.species.values():
        daughters.setdefault(species.parent, []).append(species)

    def clade(species: Species, start: int) -> str:
        """A species goes on along one branch at each split."""
        own = daughters.get(species.id, [])
        times = [start, *(daughter.born for daughter in own)]
        end = now if species.extinct is None else species.extinct
        label = cleaned_name(species.name).replace("'", "''")
        text = f"'{label}':{max(end - times[-1], 0)}"
        for daughter, before in zip(reversed(own), reversed(times[:-1]), strict=True):
            text = f"({text},{clade(daughter, daughter.born)}):{daughter.born - before}"
        return text

    # A family's own branch begins when it was named or released, and a bare one leads there from tick 0.
    families = ",".join(f"({clade(species, species.born)}):{species.born}" for species in daughters.get(STOCK, []))
    return f"{families and f'({families})'}'founder stock'{comment and f'[{comment}]'};\n"
