"""`terrarium run`."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError
from ..sim.records.census_row import flattened
from . import outputs
from .options import Json, LawFiles, Load, Preset, Scale, Seed, Settings, laws_in, loaded, parse_settings, say
from .stopping import deferred_signals

if TYPE_CHECKING:
    from ..sim.custom.law import Law
    from ..sim.engine import Simulation

_LINE = (
    "tick {tick:>7}  pop {pop:>5}  grazers {grazers:>5}  hunters {hunters:>5}  food {food:>5}"
    "  diet {avgDiet:.2f}  radius {avgRadius:.2f}  generation {maxGen:>4}  {hash}"
)
_KINDS = {
    "--save": outputs.SAVE,
    "--csv": outputs.SNAPSHOTS,
    "--phylogeny": outputs.PHYLOGENY,
    "--gradients": outputs.GRADIENTS,
    "--movie": outputs.MOVIE,
}


def run(
    ticks: Annotated[int, typer.Option(min=0, help="How many ticks to run.", show_default=False)],
    preset: Preset = None,
    seed: Seed = None,
    settings: Settings = None,
    scale: Scale = None,
    load: Load = None,
    law_files: LawFiles = None,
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
    from ..saves.worldfile import to_save
    from ..sim.records.provenance import as_columns, provenance
    from ..sim.records.snapshot import snapshot

    load, save, table, record, phylogeny, gradients, movie = (
        path and path.expanduser() for path in (load, save, table, record, phylogeny, gradients, movie)
    )
    if movie:
        check_movie(movie)
    _check_outputs(load, save, {"--csv": table, "--phylogeny": phylogeny, "--gradients": gradients, "--movie": movie})
    if (phylogeny or gradients) and not record:
        raise InputError("--phylogeny and --gradients are worked out from a record, so they need --record FOLDER.")
    sim = _simulation(preset, seed, scale, parse_settings(settings), load, threads, laws_in(law_files))
    end = sim.tick + ticks
    say(f"Running {sim.preset}, seed {sim.seed}, from tick {sim.tick} to {end}.")
    origin = as_columns(provenance(sim))
    in_place = bool(load and save and save.exists() and save.samefile(load))
    continues = in_place and not settings and not (load and law_files and _has_other_laws(sim, load))
    earlier = _earlier_rows(origin, min(sim.tick, end - 1)) if load else None

    with deferred_signals() as signals, contextlib.ExitStack() as stack:

        def stopping() -> bool:
            return bool(signals)

        if record:
            stack.enter_context(recording(sim, record))
        write_row = table and stack.enter_context(outputs.table_writer(table, earlier))
        shoot = movie and stack.enter_context(filming(sim, movie))
        try:
            while True:
                stop = min(sim.tick - sim.tick % every + every, end)
                while sim.tick < stop and not signals:
                    sim.step(min(stop - sim.tick, frame_every - sim.tick % frame_every if shoot else every), stopping)
                    if shoot and (sim.tick % frame_every == 0 or sim.tick == end):
                        shoot()
                row = snapshot(sim)
                if write_row:
                    write_row(flattened(row) | origin)
                print(json.dumps(row) if as_json else _LINE.format(**row), flush=True)
                if sim.tick == end or signals:
                    break
        except (OSError, InputError):  # nobody reads its output any more, or a file failed; the world is whole
            if save:
                outputs.write_save(to_save(sim.parts()), save, continues)
            raise
        if save:
            outputs.write_save(to_save(sim.parts()), save, continues)
    if record:
        _analyse(sim, record, phylogeny, None if signals else gradients)
    if signals:
        raise typer.Exit(128 + signals[0])


def _simulation(
    preset: str | None,
    seed: int | None,
    scale: float | None,
    changes: dict[str, float],
    load: Path | None,
    threads: int | None,
    laws: list["Law"],
) -> "Simulation":
    from ..sim.control.commands import SetRules
    from ..sim.custom.law import settings_of
    from ..sim.engine import Simulation
    from ..sim.recipe import make_recipe

    if load is None:
        return Simulation.create(make_recipe(preset, seed, scale, changes, laws=laws), threads)
    sim = Simulation(loaded(load, preset, seed, scale, laws), threads)
    SetRules(rules=settings_of(sim.laws) | changes).apply(sim, "command line")
    return sim


def _has_other_laws(sim: "Simulation", load: Path) -> bool:
    from .. import saves
    from ..saves.worldfile import read_parts

    stored = read_parts(saves.read(load), lambda note: None)
    return (stored.declared.manifests, stored.rules) != (sim.declared.manifests, sim.rules)


def _check_outputs(load: Path | None, save: Path | None, others: dict[str, Path | None]) -> None:
    taken = {path.resolve(): "the world" for path in (load, save) if path}
    for flag, other in others.items():
        if other and taken.setdefault(other.resolve(), f"what {flag} writes") != f"what {flag} writes":
            raise InputError(f"{flag} would overwrite {taken[other.resolve()]} in {other}; choose another name.")
    for flag, path in ({"--save": save} | others).items():
        if path:
            outputs.check_output(path, _KINDS[flag])


def _earlier_rows(origin: outputs.Row, last: int) -> Callable[[outputs.Row], bool]:
    """Which rows of a table lead up to a loaded world. Later ones are what this run writes again."""

    def is_earlier(row: outputs.Row) -> bool:
        with contextlib.suppress(ValueError):  # a row that someone has edited stays
            return float(str(row.get("seed", origin["seed"]))) == origin["seed"] and float(str(row["tick"])) <= last
        return True

    return is_earlier


def _analyse(sim: "Simulation", record: Path, phylogeny: Path | None, gradients: Path | None) -> None:
    from ..research import selection
    from ..research.lives import Lives
    from ..sim.records.provenance import as_columns, provenance

    lives = Lives(record)
    if phylogeny:
        lives.write_phylogeny(phylogeny)
    if gradients:
        say("For the gradients, a copy of the world runs on until all who were born in this run have died.")
        origin, table = lives.origin, selection.followed(lives.table(), sim)
        genes = [gene.name for gene in sim.declared.varying(sim.rules) if len(set(table[gene.name])) > 1]
        found = selection.gradients(table, origin, genes, (origin["start"] + 1, max(sim.tick, origin["start"] + 1)))
        with outputs.table_writer(gradients) as write_row:
            for row in zip(*found.values(), strict=True):
                write_row(dict(zip(found, row, strict=True)) | as_columns(provenance(sim)))
