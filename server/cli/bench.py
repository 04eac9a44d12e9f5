"""`terrarium bench`."""

import importlib
import json
import platform
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from ..common.errors import InputError, brief, unknown
from .options import Json, say

# Each section's module and function.
_SECTIONS = {
    "speed": ("speed", "measure"),
    "scale": ("speed", "measure_scale"),
    "bookkeeping": ("speed", "measure_bookkeeping"),
    "laws": ("speed", "measure_laws"),
    "phases": ("phases", "measure"),
    "memory": ("memory", "measure"),
    "million": ("memory", "measure_million"),
    "live": ("server", "measure"),
    "large": ("large", "measure"),
    "crowd": ("crowd", "measure"),
    "page": ("page", "measure"),
    "sweep": ("sweep", "measure"),
    "life": ("life", "measure"),
    "envs": ("envs", "measure"),
    "start": ("server", "measure_start"),
    "library": ("library", "measure"),
    "class": ("classroom", "measure"),
    "soak": ("soak", "measure"),
    "kills": ("library", "measure_kills"),
}
_ONLY_WHEN_ASKED = ("soak", "kills")


def bench(
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many seeds to measure.")] = 3,
    only: Annotated[list[str] | None, typer.Option(help=f"One of {', '.join(_SECTIONS)}. May be repeated.")] = None,
    peer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=COMMAND", help="A program to measure beside this one; see docs/performance.md."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Small young worlds: a check that it runs.")] = False,
    as_json: Json = False,
) -> None:
    """Measure speed, memory, the live server and the page. All of it takes some minutes."""
    from ..common.cores import usable_cores
    from ..evidence.bench.trial import Trial, summarise

    for section in only or []:
        if section not in _SECTIONS:
            raise unknown("section", section, _SECTIONS)
    peers = dict(map(_parse_peer, peer or []))
    values: dict[tuple[str, str, str], list[float]] = {}
    for seed in range(1, seeds + 1):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            trial = Trial(seed, Path(folder), quick, peers)
            for section in only or [each for each in _SECTIONS if each not in _ONLY_WHEN_ASKED]:
                say(f"Seed {seed} of {seeds}: {section}")
                module, function = _SECTIONS[section]
                measure = getattr(importlib.import_module(f"..evidence.bench.{module}", __package__), function)
                for name, unit, value in measure(trial):
                    values.setdefault((section, name, unit), []).append(float(value))

    machine = {
        "processor": _processor(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "cores": usable_cores(),
    }
    figures = [
        dict(zip(("section", "name", "unit"), key, strict=True)) | summarise(each) for key, each in values.items()
    ]
    if as_json:
        print(json.dumps({"machine": machine, "seeds": seeds, "quick": quick, "figures": figures}))
    else:
        print("{processor}, {cores} cores, {system}, Python {python}".format(**machine))
        _print_table(figures)


def _processor() -> str:
    from llvmlite import binding

    from ..native.vectors import LANES

    return f"{binding.get_host_cpu_name()}, {LANES} lanes"


def _parse_peer(text: str) -> tuple[str, str]:
    name, _, command = text.partition("=")
    if not name or not command.strip():
        raise InputError(f"--peer takes NAME=COMMAND, not {brief(text)}.")
    return name, command


def _print_table(figures: list[dict[str, Any]]) -> None:
    print(f"{'':<54}{'median':>11}{'least':>11}{'most':>11}")
    for figure in figures:
        numbers = (figure[key] for key in ("median", "min", "max"))
        cells = "".join(f"{f'{number:,.0f}' if number >= 100 else f'{number:.3g}':>11}" for number in numbers)
        print(f"{figure['name']:<54}{cells}  {figure['unit']}")
