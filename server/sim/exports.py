"""A world's record in other programs' formats."""

import csv
import io
from bisect import bisect_left, bisect_right

from ..common.names import cleaned_name
from .anatomy import STOCK
from .archive import Parts
from .taxonomy import Species, Taxonomy

_COUNTS = ("tick", "pop", "food", "grazers", "hunters", "births", "starved", "preyed", "aged", "culled")
_MEANS = {"diet": "avgDiet", "carnivores": "carnFrac", "radius": "avgRadius"}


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
    writer.writerow([*_COUNTS, *_MEANS.values(), "commonestSpecies", "events"])
    for counts, means, happened in zip(rows[list(_COUNTS)].tolist(), rows[list(_MEANS)].tolist(), events, strict=True):
        words = commonest[bisect_right(surveyed, counts[0])], " ".join(happened)
        writer.writerow([*counts, *(f"{mean:.4f}" for mean in means), *map(_inert, words)])
    return file.getvalue()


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
