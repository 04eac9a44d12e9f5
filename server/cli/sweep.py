"""`terrarium sweep`."""

import importlib.util
import json
import math
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError, brief, first_problem, writing
from ..common.installation import how_to_get
from .options import Json, LawFiles, Load, Preset, Scale, Settings, laws_in, loaded, parse_seeds, parse_settings, say

if TYPE_CHECKING:
    from ..lab.sweep.folder import Folder
    from ..lab.sweep.plan import Plan
    from ..lab.sweep.report import Cell
    from ..sim.custom.law import Law

_SHOWN = ("pop", "food", "avgDiet", "avgRadius", "carnFrac")


def sweep(
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results. The same command resumes in it.")],
    vary: Annotated[list[str] | None, typer.Option(metavar="KNOB=A,B,…", help="Repeat it for a grid.")] = None,
    seeds: Annotated[str | None, typer.Option(help="Such as 1-10 or 1,4,9. Default: 1-5.")] = None,
    ticks: Annotated[int | None, typer.Option(min=1, help="For each run.")] = None,
    every: Annotated[int | None, typer.Option(min=1, help="Ticks between samples. Default: 250.")] = None,
    preset: Preset = None,
    settings: Settings = None,
    scale: Scale = None,
    load: Load = None,
    law_files: LawFiles = None,
    manifest: Annotated[Path | None, typer.Option(metavar="FILE", help="Repeat the sweep that wrote this.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes. Default: one a core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    as_json: Json = False,
) -> None:
    """Run a grid of knob values on many seeds, and report means with 95% intervals."""
    from pydantic import ValidationError

    from ..lab.sweep.folder import Folder, read_manifest
    from ..lab.sweep.plan import Plan, digest_of, named
    from ..sim.presets import DEFAULT_PRESET

    laws = laws_in(law_files)
    if manifest:
        if any(option is not None for option in (seeds, ticks, every, preset, scale, load)) or vary or settings:
            raise InputError(
                "--manifest holds the whole plan, so only --out, --law, --workers and --scheduler go with it."
            )
        plan, file = read_manifest(manifest)
    elif ticks is None:
        raise InputError("Say how long each run is with --ticks.")
    else:
        file = load.expanduser().read_bytes() if load and loaded(load, preset, None, scale, laws) else None
        try:
            plan = Plan(
                preset=None if file else preset or DEFAULT_PRESET,
                scale=1 if scale is None else scale,
                start=digest_of(file) if file else None,
                laws=named(laws),
                set=parse_settings(settings),
                vary=_parse_grid(vary or []),
                seeds=parse_seeds("1-5" if seeds is None else seeds),
                ticks=ticks,
                every=every or 250,
            )
        except ValidationError as error:
            raise InputError(f"The sweep is not valid: {first_problem(error)}.") from None
    plan.check(file, laws)

    folder = Folder(out)
    with writing(f"in {out}"), folder.claimed(plan, file):
        failures = _run(plan, file, laws, folder, workers, scheduler)
        _report(plan, laws, folder, as_json)
    if failures:
        say(f"{failures} of {plan.size} runs failed. The same command tries those again.")
        raise typer.Exit(1)


def _parse_grid(options: list[str]) -> dict[str, list[float]]:
    grid = {}
    for option in options:
        name, _, values = (part.strip() for part in option.partition("="))
        if name in grid:
            raise InputError(f"{brief(name)} is varied twice; give all its values at once.")
        try:
            grid[name] = [float(value) for value in values.split(",")]
        except ValueError:
            raise InputError(f"--vary takes KNOB=A,B,…, such as food.energy=20,40, not {brief(option)}.") from None
    return grid


def _run(
    plan: "Plan", file: bytes | None, laws: list["Law"], folder: "Folder", workers: int | None, scheduler: str | None
) -> int:
    """Returns how many runs failed."""
    from ..lab import runner
    from ..lab.experiment import sampled

    def job(name: str) -> runner.Job:
        return partial(sampled, plan.experiment(runs[name], file, laws))

    runs, failures = {run.name: run for run in plan.runs()}, 0
    settings = {name: run.settings for name, run in runs.items()}
    try:
        with closing(runner.run_all(settings, job, folder.runs, workers, scheduler)) as endings:
            for name, outcome in endings:
                if isinstance(outcome, BaseException):
                    failures += 1
                    run = runs[name]
                    runner.say(f"Run {run.number} (seed {run.seed}, {run.cell}) failed: {outcome!r:.300}")
    except KeyboardInterrupt:
        say("Stopped. The same command resumes it.")
        raise typer.Exit(130) from None
    return failures


def _report(plan: "Plan", laws: list["Law"], folder: "Folder", as_json: bool) -> None:
    from ..lab.sweep.report import draw_curves, write_tables
    from ..sim.custom.law import manifest_of
    from ..sim.custom.manifest import Declared

    own = [part.heading for part in Declared(map(manifest_of, laws)).measures]
    cells = write_tables(plan, folder, own)
    if not importlib.util.find_spec("matplotlib"):
        say(f"To draw the curves too, run this again with {how_to_get('plot')}")
    elif cells:
        draw_curves(cells, folder)
    if as_json:
        print(json.dumps([{"knobs": cell.knobs, "runs": cell.runs, "metrics": _figures(cell)} for cell in cells]))
        return
    say(f"Means over the second half of each run, ± their 95% intervals. All of it is in {folder.path}.")
    width = max((len(cell.label) for cell in cells), default=0)
    print(" " * width, "runs", *(f"{metric:>16}" for metric in (*_SHOWN, *own)))
    for cell in cells:
        shown = (_figures(cell)[metric] for metric in (*_SHOWN, *own))
        texts = (_in_words(**each) for each in shown)
        print(f"{cell.label:<{width}} {cell.runs:>4}", *(f"{text:>16}" for text in texts))


def _figures(cell: "Cell") -> dict[str, dict[str, float | None]]:
    rows = zip(cell.metrics, *(part.tolist() for part in cell.settled), strict=True)
    return {metric: {"mean": _known(mean), "ci95": _known(half)} for metric, mean, half in rows}


def _known(figure: float) -> float | None:
    return None if math.isnan(figure) else figure


def _in_words(mean: float | None, ci95: float | None) -> str:
    return "–" if mean is None else f"{mean:.4g}" + ("" if ci95 is None else f" ± {ci95:.3g}")
