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
from ..sim.records.census_row import flattened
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
    record: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Record every life here.")] = None,
    phylogeny: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --record: the survivors' descent, as ALife Standard CSV.")
    ] = None,
    gradients: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --record: selection on each gene, as CSV.")
    ] = None,
    movie: Annotated[Path | None, typer.Option(metavar="FILE", help="Film the run, as .mp4 or .gif.")] = None,
    frame_every: Annotated[int, typer.Option(min=1, help="Ticks between the movie's frames.")] = 4,
    as_json: Json = False,
) -> None:
    """Run a world without a page, printing a snapshot a line."""
    from ..research.movie import check_movie, filming
    from ..research.recorder import recording
    from ..sim.records.provenance import as_columns, provenance
    from ..sim.records.snapshot import snapshot

    _check_outputs(load, save, {"--csv": table, "--phylogeny": phylogeny, "--gradients": gradients, "--movie": movie})
    if (phylogeny or gradients) and not record:
        raise InputError("--phylogeny and --gradients are worked out from a record, so they need --record FOLDER.")
    if movie:
        check_movie(movie)
    sim = _simulation(preset, seed, scale, parse_settings(settings), load, threads)
    end = sim.tick + ticks
    say(f"Running {sim.preset}, seed {sim.tally['seed']}, from tick {sim.tick} to {end}.")
    origin = as_columns(provenance(sim))
    with contextlib.ExitStack() as stack:
        if record:
            stack.enter_context(recording(sim, record))
        write_row, interrupted = stack.enter_context(_csv_writer(table)), stack.enter_context(_interruption())
        shoot = movie and stack.enter_context(filming(sim, movie))
        while True:
            stop = min(sim.tick - sim.tick % every + every, end)
            while sim.tick < stop and not interrupted():
                sim.step(min(stop - sim.tick, frame_every - sim.tick % frame_every if shoot else every), interrupted)
                if shoot and (sim.tick % frame_every == 0 or sim.tick == end):
                    shoot()
            row = snapshot(sim)
            write_row(flattened(row) | origin)
            print(json.dumps(row) if as_json else _LINE.format(**row), flush=True)
            if sim.tick == end or interrupted():
                break
    if save:
        _save(sim, save)
    if record:
        _analyse(sim, record, phylogeny, gradients)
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


def _check_outputs(load: Path | None, save: Path | None, others: dict[str, Path | None]) -> None:
    """Before the run, not after it."""
    for path in filter(None, (save, *others.values())):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"Cannot write {path}: permission denied.")
    taken = {path.resolve(): "the world" for path in (load, save) if path}
    for flag, other in others.items():
        if other and taken.setdefault(other.resolve(), f"what {flag} writes") != f"what {flag} writes":
            raise InputError(f"{flag} would overwrite {taken[other.resolve()]} in {other}; choose another name.")


def _analyse(sim: "Simulation", record: Path, phylogeny: Path | None, gradients: Path | None) -> None:
    from ..research.lives import Lives
    from ..sim.genes import varying
    from ..sim.records.provenance import as_columns, provenance

    lives = Lives(record)
    if phylogeny:
        lives.write_phylogeny(phylogeny)
    if gradients:
        found = lives.gradients([gene.name for gene in varying(sim.rules) if not gene.wraps and lives[gene.name].std()])
        with _csv_writer(gradients) as write_row:
            for row in zip(*found.values(), strict=True):
                write_row(dict(zip(found, row, strict=True)) | as_columns(provenance(sim)))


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
                writer.writerows([row.values()] if rows else [row.keys(), row.values()])
                rows += 1

            yield write_row
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
