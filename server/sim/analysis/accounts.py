"""What the records say of a change in numbers: its span, and who was born and who died. None of it is a cause."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array
from ..core.constants import STOCK, Flow
from ..records.speciation import collect_flows
from ..records.statistics import UNKNOWN
from ..records.taxonomy import ACCOUNTS
from ..replies import Account, FlowRow

if TYPE_CHECKING:
    from ..engine import Simulation

_LONGEST_SWING = 1500  # ticks; a slower change is a drift
_YOUTH = 1000  # ticks in which a new world's first rush is no news
_FLOWS = {"births": "born", "founded": "released", "starved": "starved", "preyed": "killed", "aged": "old age"}
_GAINS = ("born", "released")


class _Books(NamedTuple):
    """A row for each count, and last the present. A row comes before its tick's edits, and the present after them."""

    ticks: Array
    counts: Array
    totals: dict[str, Array]  # running, and NaN where one was not yet kept


def account(sim: "Simulation", start: int | None, end: int | None, species: int | None) -> Account:
    """The span widens to the nearest counts. With neither end it is the sharpest change on record."""
    books = _of_everyone(sim) if species is None else _of_species(sim, species)
    who = "the population" if species is None else sim.taxonomy.name_of(species)
    ticks = books.ticks
    if start is None and end is None:
        first, last = _sharpest(books, 50 if species is None else 15)
    else:
        first, last = _rows_of(ticks, start, end, who)
    length = ticks[last] - ticks[first]
    before = int(abs(ticks[: first + 1] - (ticks[first] - length)).argmin())
    if abs(ticks[first] - ticks[before] - length) > length / 10:
        before = first
    report: Account = {
        "who": who,
        "since": int(ticks[before]),
        "start": int(ticks[first]),
        "end": int(ticks[last]),
        "population": [int(books.counts[first]), int(books.counts[last])],
        "flows": _flows(books, before, first, last),
        "story": [],
    }
    report["story"] = _story(report)
    return report


def _of_everyone(sim: "Simulation") -> _Books:
    rows = sim.history()
    names = *_FLOWS, "culled", *sim.declared.names("cause")
    totals = {_FLOWS.get(name, name): np.where(rows[name] == UNKNOWN, np.nan, rows[name]) for name in names}
    return _Books(rows["tick"], rows["pop"], totals)


def _of_species(sim: "Simulation", number: int) -> _Books:
    taxonomy, species = sim.taxonomy, sim.taxonomy.on_record(number)
    surveys, kept = dict(taxonomy.surveys), ACCOUNTS.index("births")
    rows = [
        [row[0], surveys.get(row[0], {}).get(number, 0), *row[kept:]]
        for row in taxonomy.accounts[taxonomy.accounts[:, 1] == number].tolist()
    ]
    totals = species.totals[kept - 2 :]
    if species.parent == STOCK and not species.founder:  # it was released, between surveys
        rows.insert(0, [species.born, 0, *[0] * len(totals)])
    if species.extinct is None:
        collect_flows(sim.state, taxonomy)
        totals = [total + taxonomy.flows[number, Flow.BIRTHS - place] for place, total in enumerate(totals)]
        now = [sim.tick, sim.count_of([number]), *totals]
        rows += [now] if [now] != rows[-1:] else []
    if len(rows) < 2:
        raise InputError(f"{species.name} has not been counted twice, so there is no change to explain.")

    ticks, counts, births, *deaths = np.array(rows).T
    names = (_FLOWS.get(name, name) for name in (*ACCOUNTS[kept + 1 :], *sim.declared.names("cause")))
    unexplained = counts - births + np.sum(deaths, axis=0)
    moved = np.diff(unexplained, prepend=unexplained[0])
    flows = {"born": births, "released": np.maximum(moved, 0).cumsum(), **dict(zip(names, deaths, strict=True))}
    return _Books(ticks, counts, flows | {"split off": np.maximum(-moved, 0).cumsum()})


def _rows_of(ticks: Array, start: int | None, end: int | None, who: str) -> tuple[int, int]:
    start, end = ticks[0] if start is None else start, ticks[-1] if end is None else end
    if start > end or start > ticks[-1] or end < ticks[0]:
        raise InputError(
            f"The record of {who} reaches from tick {ticks[0]:,} to {ticks[-1]:,}, not from {start:,} to {end:,}."
        )
    first = int(np.searchsorted(ticks, ticks[max(int(np.searchsorted(ticks, start, "right")) - 1, 0)]))
    last = int(np.searchsorted(ticks, ticks[min(int(np.searchsorted(ticks, end)), len(ticks) - 1)], "right")) - 1
    return max(min(first, last - 1), 0), max(last, min(1, len(ticks) - 1))


def _sharpest(books: _Books, handful: int) -> tuple[int, int]:
    """A handful halving is no crash, and a slow drift is no part of one."""
    ticks, logs = books.ticks, np.log(books.counts + float(handful))
    best, first, last = -np.inf, 0, len(ticks) - 1
    young = min(int(np.searchsorted(ticks, _YOUTH)), (len(ticks) - 1) // 2)
    for rows in range(1, len(ticks) - young):
        lengths = ticks[young + rows :] - ticks[young:-rows]
        if rows > 1 and lengths.min() > _LONGEST_SWING:
            break
        changes = abs(logs[young + rows :] - logs[young:-rows]) - 1e-4 * np.minimum(lengths, _LONGEST_SWING)
        if changes.max() > best:
            best, first = changes.max(), young + int(changes.argmax())
            last = first + rows
    steps = abs(np.diff(logs[first : last + 1]))
    if len(steps) and steps.max() > 0.75 * abs(logs[last] - logs[first]):  # it came at once
        return first + int(steps.argmax()), first + int(steps.argmax()) + 1
    return first, last


def _flows(books: _Books, before: int, first: int, last: int) -> list[FlowRow]:
    rows = list[FlowRow]()
    for name, totals in books.totals.items():
        earlier, during = np.diff(totals[[before, first, last]])
        known = before < first and not np.isnan(earlier)
        if during > 0 or (known and earlier > 0 and during == 0):
            rows.append({"name": name, "before": int(earlier) if known else None, "during": int(during)})
    return rows


def _story(report: Account) -> list[str]:
    start, end = report["population"]
    went = f"{'rose' if end > start else 'fell'} from {start:,} to {end:,}" if start != end else f"stayed at {end:,}"
    when = f"Between ticks {report['start']:,} and {report['end']:,}"
    if report["end"] == report["start"]:
        when = f"At tick {report['end']:,}"
    story = [f"{when} {report['who']} {went}."]

    def push(flow: FlowRow) -> int:
        """How far its change moved the numbers the way that they went."""
        return (flow["during"] - (flow["before"] or 0)) * (1 if (flow["name"] in _GAINS) == (end > start) else -1)

    flow = max(report["flows"], key=push, default=None)
    if flow and start != end and push(flow) > 0:
        what = {"born": "births", "starved": "deaths from hunger", "killed": "kills", "split off": "split off"}
        what |= {name: name for name in ("released", "culled")}
        count = f"{flow['during']:,} {what.get(flow['name'], 'deaths from ' + flow['name'])}"
        if flow["before"] is not None:
            story.append(f"What changed most: {count}, against {flow['before']:,} in the same time before.")
    return story
