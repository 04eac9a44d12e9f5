"""A world's record in other programs' formats."""

import csv
import io
from bisect import bisect_left, bisect_right

from ..common.names import cleaned_name
from ..native.arrays import Record
from .anatomy import STOCK
from .archive import Parts
from .tables.statistics import STATISTICS, UNKNOWN, Statistic
from .taxonomy import Species, Taxonomy

# Added statistics go last, so that no column of a released file moves.
_FIRST, _LAST = ([each for each in STATISTICS if each.kind != "histogram" and each.added == added] for added in (0, 1))


def history_csv(parts: Parts) -> str:
    """A row for each sample. Births and deaths are totals so far; an event stands in the first row not before it."""
    rows, taxonomy = parts.state.statistics.history[: parts.state.tally["history_rows"][0]], parts.taxonomy
    ticks, surveyed = rows["tick"].tolist(), [tick for tick, _ in taxonomy.surveys]
    events: list[list[str]] = [[] for _ in ticks]
    for event in parts.event_log.events if ticks else ():
        events[min(bisect_left(ticks, event.tick), len(ticks) - 1)].append(event.text)
    commonest = [
        "",
        *(taxonomy.name_of(max(each, key=each.__getitem__)) if each else "" for _, each in taxonomy.surveys),
    ]

    file = io.StringIO()
    writer = csv.writer(file)
    first, last = ([each.heading or each.name for each in group] for group in (_FIRST, _LAST))
    writer.writerow([*first, "commonestSpecies", "events", *last])
    for row, happened in zip(rows, events, strict=True):
        words = commonest[bisect_right(surveyed, row["tick"])], " ".join(happened)
        writer.writerow([*_cells(row, _FIRST), *map(_inert, words), *_cells(row, _LAST)])
    return file.getvalue()


def _cells(row: Record, statistics: list[Statistic]) -> list[str]:
    return [
        "" if row[each.name] == UNKNOWN else f"{row[each.name]:{'.4f' if each.kind == 'mean' else 'd'}}"
        for each in statistics
    ]


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def newick(taxonomy: Taxonomy, now: int) -> str:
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

    families = ",".join(clade(species, 0) for species in daughters.get(STOCK, []))
    return f"({families})'founder stock';\n" if families else "'founder stock';\n"
