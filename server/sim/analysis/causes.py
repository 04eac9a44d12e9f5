"""Why a population changed over a span: each flow against the time before, followed back to what moved first.

A driver is a rate that stays level through the ordinary cycles of hunters, grazers and plants, such as the growth
of plants or the upkeep of one creature. The cause is the first driver to leave its usual range. That is judged from
the history alone; the event log is read only afterwards, for an intervention to suspect.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array, Records
from ..core.constants import GRAINS
from ..records.statistics import UNKNOWN
from ..records.taxonomy import ACCOUNTS
from ..replies import Explanation, FlowRow

if TYPE_CHECKING:
    from ..engine import Simulation

BEFORE = 3000  # ticks that a span is compared with, at least
_GLANCE = 60  # ticks over which a driver is read
_FEWEST_ROWS = 10  # in the time before
_LEAD = 200  # ticks before a span in which its cause may lie
_DEVIATIONS = 6
_FLOWS = {"births": "born", "founded": "released", "starved": "starved", "preyed": "killed", "aged": "old age"}
_FLOWS |= {"culled": "culled"}
_TOTALS = (*_FLOWS, "grown", "withered", "eaten", "digested", "burnt", "tick")

Sums = dict[str, Array]  # how much each total rose over some windows; "lives" is creature-ticks


class Driver(NamedTuple):
    """The rise in one total over the rise in another."""

    name: str
    words: str
    above: str
    below: str
    factor: float  # by which it must pass its usual range
    floor: float  # by which `above` must pass it too, so that a handful of events means nothing
    scale: float = 100  # for telling it
    falls_count: bool = True


# Where two move at once, the earlier of these is nearer the root.
DRIVERS = (
    Driver("cull", "the number culled in 100 ticks", "culled", "tick", 2, 3, falls_count=False),
    Driver("release", "the number of newcomers in 100 ticks", "founded", "tick", 2, 3, falls_count=False),
    Driver("plant loss", "the energy of plants lost in 100 ticks", "withered", "tick", 2.5, 2000, falls_count=False),
    Driver("plant growth", "the energy that plants grew in 100 ticks", "grown", "tick", 1.15, 100),
    Driver("nourishment", "the percentage of a plant that its eater gained", "digested", "eaten", 1.2, 300),
    Driver("old age", "the percentage that died of old age in 100 ticks", "aged", "lives", 2.5, 4, 1e4, False),
    Driver("upkeep", "the energy that a creature burnt in 100 ticks", "burnt", "lives", 1.15, 10),
    Driver("predation", "the percentage killed in 100 ticks", "preyed", "lives", 1.7, 15, 1e4),
    Driver("breeding", "the number of births for each 1,000 of energy from plants", "births", "digested", 2, 10, 1000),
)


class _Finding(NamedTuple):
    row: int  # at which the first unusual window ends
    driver: Driver
    usual: float
    unusual: float


def explain(sim: "Simulation", start: int | None, end: int | None, species: int | None) -> Explanation:
    """Without a span, the sharpest change on record."""
    rows = sim.history()
    own = sim.declared.names("cause")
    first, last = _sharpest(rows) if start is None or end is None else _rows_of(rows["tick"], start, end)
    ticks = rows["tick"]
    early = max(int(np.searchsorted(ticks, ticks[first] - _LEAD, "right")) - 1, 0)
    origin = int(np.searchsorted(ticks, ticks[early] - max(BEFORE, 2 * (ticks[last] - ticks[first]))))
    origin = max(min(origin, early - 2 * _FEWEST_ROWS), 0)
    before = int(np.searchsorted(ticks, 2 * ticks[first] - ticks[last], "right")) - 1
    before = max(min(before, first - 1), 0)

    report: Explanation = {
        "since": int(ticks[before]),
        "start": int(ticks[first]),
        "end": int(ticks[last]),
        "population": [int(rows["pop"][first]), int(rows["pop"][last])],
        "flows": _flows(rows, (before, first, last), own),
        "cause": "unknown",
        "onset": None,
        "story": [],
        "suspects": [],
    }
    finding = _first_to_move(rows, origin, early, last, own) if early - origin >= _FEWEST_ROWS else None
    story = (
        _about_species(sim, species, report) if species is not None else _about_all(rows, report, before, first, last)
    )
    if finding:
        report["cause"], report["onset"] = finding.driver.name, int(ticks[finding.row])
        way = "rose" if finding.unusual > finding.usual else "fell"
        story.append(
            f"What moved first, by tick {ticks[finding.row]:,}, was {finding.driver.words}: "
            f"that {way} from {_figure(finding.usual)} to {_figure(finding.unusual)}, far outside its usual range."
        )
    elif early - origin < _FEWEST_ROWS:
        story.append("There is too little history before this span to say what is usual.")
    elif _is_usual(rows, origin, first, last):
        report["cause"] = "fluctuation"
        story.append("That is ordinary fluctuation: nothing behind it left its usual range.")
    else:
        report["cause"] = "own dynamics"
        story.append("The swing is larger than those just before it, but no rate behind it left its usual range.")
    report["story"] = story
    report["suspects"] = _suspects(sim, report)
    return report


def _rows_of(ticks: Array, start: int, end: int) -> tuple[int, int]:
    if not ticks[0] <= start <= end or start > ticks[-1]:
        raise InputError(f"The history reaches from tick {ticks[0]} to {ticks[-1]}, not from {start} to {end}.")
    first = int(np.searchsorted(ticks, ticks[np.searchsorted(ticks, start, "right") - 1]))
    last = int(np.searchsorted(ticks, ticks[min(int(np.searchsorted(ticks, end)), len(ticks) - 1)], "right")) - 1
    return max(min(first, last - 1), 0), max(last, min(1, len(ticks) - 1))


def _sharpest(rows: Records) -> tuple[int, int]:
    """A handful halving is no crash, a slow drift is no part of one, and a new world's first rush is no news."""
    logs, best = np.log(rows["pop"] + 50.0), (-1.0, 0, len(rows) - 1)
    young = min(int(np.searchsorted(rows["tick"], 1000)), len(rows) // 2)
    for length in range(1, min(60, len(rows) - young)):
        changes = abs(logs[young + length :] - logs[young:-length]) - 0.002 * length
        best = max(best, (changes.max(), young + int(changes.argmax()), young + int(changes.argmax()) + length))
    _, first, last = best
    steps = abs(np.diff(logs[first : last + 1]))
    if len(steps) and steps.max() > 0.75 * abs(logs[last] - logs[first]):  # it came at once
        return first + int(steps.argmax()), first + int(steps.argmax()) + 1
    return first, last


def _sums(rows: Records, starts: Array, ends: Array, own: list[str]) -> Sums:
    """NaN where a total was not yet kept."""
    sums = {}
    for name in (*_TOTALS, *own):
        totals = np.where(rows[name] == UNKNOWN, np.nan, rows[name])
        sums[name] = totals[ends] - totals[starts]
    sums["tick"] = np.maximum(sums["tick"], 1)
    lives = np.append(0, np.cumsum(np.diff(rows["tick"]) * (rows["pop"][1:] + rows["pop"][:-1].astype(float)) / 2))
    return sums | {"lives": lives[ends] - lives[starts]}


def _first_to_move(rows: Records, origin: int, early: int, last: int, own: list[str]) -> _Finding | None:
    width = max(_GLANCE // max(int(rows["tick"][1] - rows["tick"][0]), 1), 1)
    ends = np.arange(origin + width, last + 1)
    sums, usual = _sums(rows, ends - width, ends, own), ends <= early
    findings = []
    deaths = (
        Driver(name, f"the percentage that died of {name} in 100 ticks", name, "lives", 1.7, 15, 1e4) for name in own
    )
    for driver in (*DRIVERS[:2], *deaths, *DRIVERS[2:]):
        above, below = np.maximum(sums[driver.above], 0), sums[driver.below]
        known = (below > 0) & ~np.isnan(above)
        if (known & usual).sum() < _FEWEST_ROWS // 2:
            continue
        rates = above / np.where(known, below, 1)
        # Compared as what each window's own `below` would have given at the usual rates.
        mean, spread = rates[known & usual].mean(), _DEVIATIONS * rates[known & usual].std()
        high = max(rates[known & usual].max() * driver.factor, mean + spread) * below + driver.floor
        low = rates[known & usual].min() / driver.factor * below - driver.floor
        moved = known & ~usual & ((above > high) | ((above < low) & driver.falls_count))
        if moved.any():
            place = int(moved.argmax())
            soon = slice(place, place + width + 1)
            extreme = rates[soon][known[soon]][abs(rates[soon][known[soon]] - mean).argmax()]
            findings.append(_Finding(int(ends[place]), driver, mean * driver.scale, extreme * driver.scale))
    earliest = min((each.row for each in findings), default=0)
    return next((each for each in findings if each.row <= earliest + width // 2), None)


def _is_usual(rows: Records, origin: int, first: int, last: int) -> bool:
    logs = np.log(rows["pop"] + 50.0)
    return bool(abs(logs[last] - logs[first]) <= 1.5 * np.ptp(logs[origin : first + 1]))


def _flows(rows: Records, places: tuple[int, int, int], own: list[str]) -> list[FlowRow]:
    sums = _sums(rows, np.array(places[:2]), np.array(places[1:]), own)
    known = [name for name in (*_FLOWS, *own) if not np.isnan(sums[name]).any()]
    return _flow_rows({_FLOWS.get(name, name): sums[name] for name in known}, sums["tick"])


def _flow_rows(counts: dict[str, Array], ticks: Array) -> list[FlowRow]:
    """A span within one tick holds only edits, which are told as they are."""
    rates = {name: (count * np.where(ticks > 1, 100 / ticks, 1)).round(1).tolist() for name, count in counts.items()}
    return [{"name": name, "before": before, "during": during} for name, (before, during) in rates.items()]


def _greatest_change(flows: list[FlowRow], rose: bool) -> FlowRow | None:
    """The flow whose change pushed hardest the way that the population went."""

    def push(flow: FlowRow) -> float:
        return (flow["during"] - flow["before"]) * (1 if (flow["name"] in ("born", "released")) == rose else -1)

    greatest = max(flows, key=push)
    return greatest if push(greatest) > 0 else None


def _opening(who: str, report: Explanation) -> tuple[list[str], FlowRow | None]:
    start, end = report["population"]
    went = f"{'rose' if end > start else 'fell'} from {start:,} to {end:,}" if start != end else f"stayed at {end:,}"
    when = f"Between ticks {report['start']:,} and {report['end']:,}"
    if report["end"] == report["start"]:
        when = f"At tick {report['end']:,}"
    story = [f"{when} {who} {went}."]
    flow = (
        _greatest_change(report["flows"], end > start) if start != end and report["since"] < report["start"] else None
    )
    if flow:
        what = {"born": "births", "starved": "deaths from hunger", "killed": "kills", "old age": "deaths from old age"}
        what |= {name: f"creatures {name}" for name in ("released", "culled", "split off")}
        story.append(
            f"What changed most was {what.get(flow['name'], 'deaths from ' + flow['name'])}: "
            f"from {_figure(flow['before'])} to {_figure(flow['during'])} in 100 ticks."
        )
    return story, flow


def _about_all(rows: Records, report: Explanation, before: int, first: int, last: int) -> list[str]:
    story, flow = _opening("the population", report)
    if flow and flow["name"] in ("born", "starved", "killed"):
        column, words = ("hunters", "hunters") if flow["name"] == "killed" else ("food", "standing plants")
        then, now = rows[column][before : first + 1].mean(), rows[column][first + 1 : last + 1].mean()
        story.append(f"Meanwhile {words} went from {then:,.0f} to {now:,.0f} on average.")
    return story


def _about_species(sim: "Simulation", species: int, report: Explanation) -> list[str]:
    """Puts the species' own numbers in the report. They are kept only at surveys, so its span widens to those."""
    name, accounts = sim.taxonomy.on_record(species).name, sim.taxonomy.accounts
    own = accounts[accounts[:, 1] == species]
    if len(own) < 2 or report["end"] <= own[0, 0] or report["start"] >= own[-1, 0]:
        raise InputError(f"{name} was not counted twice between ticks {report['start']:,} and {report['end']:,}.")
    first = max(int(np.searchsorted(own[:, 0], report["start"], "right")) - 1, 0)
    last = min(int(np.searchsorted(own[:, 0], report["end"])), len(own) - 1)
    picked = own[[max(2 * first - last, 0), first, last]]
    counts = [dict(sim.taxonomy.surveys).get(tick, {}).get(species, 0) for tick in picked[:, 0].tolist()]
    columns = *ACCOUNTS, *sim.declared.names("cause")
    sums = dict(zip(columns, np.diff(picked, axis=0).T, strict=True))
    flows = {_FLOWS.get(each, each): sums[each] for each in columns[3:]}
    flows["split off"] = np.maximum(2 * sums["births"] - sum(flows.values()) - np.diff(counts), 0)

    report["since"], report["start"], report["end"] = picked[:, 0].tolist()
    report["population"], report["flows"] = counts[1:], _flow_rows(flows, np.maximum(sums["tick"], 1))
    story, flow = _opening(name, report)
    if flow and flow["name"] in ("born", "starved") and min(counts[:2]):
        then, now = 100 * sums["intake"] / GRAINS / sums["tick"] / (np.add(counts[:2], counts[1:]) / 2)
        story.append(f"Meanwhile the energy that each gained in 100 ticks went from {then:.3g} to {now:.3g}.")
    return story


def _suspects(sim: "Simulation", report: Explanation) -> list[int]:
    """Interventions from a little before the span until its cause showed, the latest first."""
    latest = report["end"] if report["onset"] is None else report["onset"]
    edits = (each for each in reversed(sim.event_log.events) if each.kind in ("rule", "hand"))
    return [each.number for each in edits if each.until >= report["start"] - 5 * _LEAD and each.tick <= latest][:3]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
