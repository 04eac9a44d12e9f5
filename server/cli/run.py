"""`terrarium run`."""

import contextlib
import csv
import json
import os
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..sim.census_row import flattened
from .options import Json, Load, Preset, Scale, Seed, Settings, loaded, parse_settings, say

if TYPE_CHECKING:
    from ..sim.engine import Simulation

Snapshot = dict[str, Any]

_LINE = (
    "tick {tick:>7}  pop {pop:>5}  grazers {grazers:>5}  hunters {hunters:>5}  food {food:>5}"
    "  diet {avgDiet:.2f}  radius {avgRadius:.2f}  generation {maxGen:>4}  {hash}"
)


def run(
    ticks: Annotated[int, typer.Option(min=0, help="How many ticks to run.", show_default=False)],
    preset: Preset = None,
    seed: Seed = None,
    settings: Settings = None,
    scale: Scale = None,
    load: Load = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save at the end; as JSON if named .json.")] = None,
    every: Annotated[int, typer.Option(min=1, help="Ticks between snapshots.")] = 250,
    threads: Annotated[int | None, typer.Option(min=1, max=64, help="Default: whatever measures fastest.")] = None,
    table: Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Also write the snapshots here.")] = None,
    as_json: Json = False,
) -> None:
    """Run a world without a page, printing a snapshot a line."""
    from ..sim.snapshot import snapshot

    _check_outputs(load, save, table)
    sim = _simulation(preset, seed, scale, parse_settings(settings), load, threads)
    end = sim.tick + ticks
    say(f"Running {sim.preset}, seed {sim.tally['seed']}, from tick {sim.tick} to {end}.")
    with _csv_writer(table) as write_row, _interruption() as interrupted:
        while True:
            sim.step(min(every - sim.tick % every, end - sim.tick), until=interrupted)
            row = snapshot(sim)
            write_row(row)
            print(json.dumps(row) if as_json else _LINE.format(**row), flush=True)
            if sim.tick == end or interrupted():
                break
    if save:
        _save(sim, save)
    if sim.tick < end:
        raise typer.Exit(130)


def _simulation(
    preset: str | None,
    seed: int | None,
    scale: float | None,
    changes: dict[str, float],
    load: Path | None,
    threads: int | None,
) -> "Simulation":
    from ..sim.engine import Simulation
    from ..sim.recipe import make_recipe

    if load is None:
        return Simulation.create(make_recipe(preset, seed, scale, changes), threads)
    sim = Simulation(loaded(load, preset, seed, scale), threads)
    sim.set_rules(changes, "command line")
    return sim


def _check_outputs(load: Path | None, save: Path | None, table: Path | None) -> None:
    """Before the run, not after it."""
    for path in filter(None, (save, table)):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"Cannot write {path}: permission denied.")
    if table and table.resolve() in (path.resolve() for path in (load, save) if path):
        raise InputError(f"--csv would overwrite the world in {table}; choose another name.")


def _save(sim: "Simulation", path: Path) -> None:
    from .. import saves
    from ..saves.worldfile import to_save

    world = to_save(sim.parts())
    try:
        try:
            saves.write(world, path)
        except InputError as error:  # too large for JSON; the run must not be lost for that
            packed = path.with_name(f"{path.name}.terrarium")
            saves.write(world, packed)
            raise InputError(f"{error} It was saved as {packed} instead.") from error
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextlib.contextmanager
def _interruption() -> Iterator[Callable[[], bool]]:
    """The first Ctrl-C ends the run between two ticks, so that --save still gets a whole world."""
    presses: list[object] = []
    usual = signal.signal(signal.SIGINT, lambda *_: presses.append(signal.signal(signal.SIGINT, usual)))
    try:
        yield lambda: bool(presses)
    finally:
        signal.signal(signal.SIGINT, usual)


@contextlib.contextmanager
def _csv_writer(path: Path | None) -> Iterator[Callable[[Snapshot], None]]:
    if path is None:
        yield lambda row: None
        return
    try:
        with path.open("w", newline="", encoding="utf-8") as file:
            writer, rows = csv.writer(file), 0

            def write_row(row: Snapshot) -> None:
                nonlocal rows
                flat = flattened(row)
                writer.writerows([flat.values()] if rows else [flat.keys(), flat.values()])
                rows += 1

            yield write_row
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
