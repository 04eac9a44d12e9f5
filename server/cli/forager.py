"""`terrarium forager`."""

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from .options import Json, Seed, parse_seeds, say

if TYPE_CHECKING:
    from ..habitats.forager.life import Life, Policy

forager = typer.Typer(no_args_is_help=True, help="A bug that learns to forage within its one life.")

Ticks = Annotated[int, typer.Option(min=1, max=100_000, help="How many ticks to run, unless it starves first.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="New or empty. Default: a new folder in this one.")]

_PUBLISHED_SEEDS = "101-130"
_MOST_LISTED = 30
_ROW = "{:<10}{:>13}{:>11}{:>12}"


@forager.command()
def benchmark(
    seeds: Annotated[str, typer.Option(help="Such as 1-10 or 1,4,9.")] = _PUBLISHED_SEEDS,
    as_json: Json = False,
) -> None:
    """Run the learner and its two controls for 3,600 ticks on each seed."""
    from rich.console import Console
    from rich.progress import track

    from ..common.numbers import checked_seed
    from ..habitats.forager.benchmark import LIFETIME, PUBLISHED, trial
    from ..habitats.forager.life import POLICIES

    chosen = [checked_seed(seed) for seed in parse_seeds(seeds)]
    if len(set(chosen)) < len(chosen):
        raise InputError("--seeds has the same seed twice, which would count one run as two.")
    console = Console(stderr=True)
    results = {
        policy: trial(policy, track(chosen, policy, console=console, transient=True, disable=not console.is_terminal))
        for policy in POLICIES
    }
    if as_json:
        print(json.dumps(results))
        return
    _print_table(f"Seeds {seeds}, {LIFETIME:,} ticks each", results)
    starved = [
        f"{run['seed']} (tick {run['survivalTicks']})" for run in results["learner"]["records"] if not run["survived"]
    ]
    more = f" and {len(starved) - _MOST_LISTED} more" if len(starved) > _MOST_LISTED else ""
    print(f"The learner starved on {', '.join(starved[:_MOST_LISTED]) or 'no seed'}{more}.\n")
    _print_table(f"Published for the original world, seeds {_PUBLISHED_SEEDS}", PUBLISHED)


def _print_table(title: str, results: "Mapping[Policy, Mapping[str, Any]]") -> None:
    print(title, _ROW.format("", "survived", "mean food", "mean ticks"), sep="\n")
    for policy, result in results.items():
        share = f"{result['survived']}/{result['runs']}"
        print(_ROW.format(policy, share, f"{result['meanFood']:.1f}", f"{result['meanSurvivalTicks']:.0f}"))


@forager.command()
def observe(
    ticks: Ticks = 3600,
    seed: Seed = None,
    policy: Annotated[str, typer.Option(help="learner, frozen or scripted.")] = "learner",
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Record a new bug: its events, frames for the page to play, a checkpoint and a state hash."""
    from ..habitats.forager.life import Life, policy_named

    _record(Life.born(seed, policy_named(policy)), ticks, out, as_json)


@forager.command("continue")
def resume(
    checkpoint: Annotated[Path, typer.Argument(help="A run's folder, its checkpoint, or a save from the page.")],
    ticks: Ticks = 3600,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Record more of a saved bug's life, in a new folder. The checkpoint is only read."""
    from .. import saves
    from ..habitats.forager.recording import CHECKPOINT
    from ..habitats.forager.saving import from_save

    path = checkpoint.expanduser()
    with contextlib.suppress(OSError):  # reading it will say what is wrong
        path = path / CHECKPOINT if path.is_dir() else path
    life = from_save(saves.read(path), say)
    if not life.meadow.alive:
        raise InputError(f"This bug starved at tick {life.meadow.tick:,}, and that is final.")
    _record(life, ticks, out, as_json)


def _record(life: "Life", ticks: int, out: Path | None, as_json: bool) -> None:
    from ..habitats.forager import recording

    folder, summary = recording.observe(life, ticks, out)
    if as_json:
        print(json.dumps(summary | {"folder": str(folder)}))
        return
    fate = f"alive with {summary['energy']:g} energy" if summary["alive"] else "starved"
    print(f"{life.policy}, seed {summary['seed']}, ticks {summary['startTick']:,} to {summary['tick']:,}: {fate}")
    print(f"food {summary['food']:,}  learned contexts {summary['contexts']}  hash {summary['hash']}")
    print(f"To watch it, drop {folder / recording.RECORDING} on the page at /forager.")
    if summary["alive"]:
        print(f"To go on, give {folder / recording.CHECKPOINT} to `terrarium forager continue`.")
