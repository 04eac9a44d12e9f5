"""`terrarium experiments`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..common.errors import unknown
from .options import Json, parse_seeds, say

if TYPE_CHECKING:
    from ..lab.results import Results


class _Plan(NamedTuple):
    function: Callable[..., Any]
    seeds: str
    ticks: int
    treatments: dict[str, list[Any]]


def _plans() -> dict[str, _Plan]:
    from ..evidence import lagoon, minds, planted
    from ..evidence.reef import experiments as reef

    return {
        "lagoon": _Plan(lagoon.ecology, "301-312", 45_000, {}),
        "knockouts": _Plan(lagoon.knockouts, "301-312", 21_000, {"without": list(lagoon.WITHOUT)}),
        "minds": _Plan(minds.growth, "301-303", 1_000_000, {"hunters": [True, False]}),
        "sentences": _Plan(minds.sentences, "305-308", 15_000, {"preset": ["lagoon", "reef", "wild"]}),
        "pyramid": _Plan(reef.pyramid, "121-130", 50_000, {}),
        "laws": _Plan(reef.laws, "121-123", 24_000, {"off": list(reef.LAWS_OFF)}),
        "knocks": _Plan(reef.knocks, "121-123", 24_000, {"knock": list(reef.KNOCKS)}),
        "culls": _Plan(reef.culls, "121-123", 24_000, {}),
        "bay": _Plan(reef.bay, "121-123", 18_000, {}),
        "lasting": _Plan(reef.lasting, "121-123", 1_000_000, {"preset": ["reef", "wild"]}),
        "causes": _Plan(planted.causes, "101-110", 10_000, {"preset": list(planted.SCALES)}),
    }


def experiments(
    only: Annotated[
        list[str] | None,
        typer.Option(
            help="Any of lagoon, knockouts, minds, sentences, pyramid, laws, knocks, culls, bay, lasting and causes."
        ),
    ] = None,
    seeds: Annotated[str | None, typer.Option(help="Such as 1-10. Default: those that the docs report.")] = None,
    ticks: Annotated[int | None, typer.Option(min=2000, help="Of each run. Default: as in the docs.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Keep each run here, and resume from it.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
    as_json: Json = False,
) -> None:
    """Repeat the experiments that the manual reports on the lagoon, the reef and Causes. They take some hours."""
    from ..lab.replication import replicate

    plans = _plans()
    for name in only or []:
        if name not in plans:
            raise unknown("experiment", name, plans)
    for name in only or plans:
        plan = plans[name]
        treatments = plan.treatments | {"ticks": [ticks or plan.ticks]}
        say(f"{name}: seeds {seeds or plan.seeds}, {ticks or plan.ticks:,} ticks")
        results = replicate(plan.function, treatments, parse_seeds(seeds or plan.seeds), folder=out, workers=workers)
        if as_json:
            print(json.dumps({"experiment": name, **results.origin, **{key: results[key].tolist() for key in results}}))
        else:
            _print_table(name, results, list(plan.treatments))


def _print_table(name: str, results: "Results", factors: list[str]) -> None:
    """A line for each figure, with a column for each seed."""
    levels = results[factors[0]].tolist() if factors else [""] * len(results["seed"])
    for level in dict.fromkeys(levels):
        rows = [row for row, each in enumerate(levels) if each == level]
        print(f"\n{name} {level}".rstrip())
        for figure in (key for key in results if key not in (*factors, "ticks")):
            cells = (
                f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}" for value in results[figure][rows].tolist()
            )
            print(f"  {figure:<44}{''.join(f'{cell:>8}' for cell in cells)}")
