"""`terrarium pen`."""

import contextlib
import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError, unknown
from .options import Json, Seed, say
from .outputs import write_save
from .stopping import deferred_signals

if TYPE_CHECKING:
    from ..habitats.pen.brain import Brain
    from ..habitats.pen.decision import Decision
    from ..habitats.pen.trial import Trial

pen = typer.Typer(no_args_is_help=True, help="A decision model steers one creature, and every judgment is on record.")

Species = Annotated[str | None, typer.Option(help="rabbit, fox or badger.", show_default=False)]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]

_POLL = 0.002  # seconds between looks for an answer


@pen.command()
def run(
    steps: Annotated[int, typer.Option(min=1, max=10**9, help="Fewer, if the creature dies.", show_default=False)],
    brain: Annotated[str, typer.Option(help="mock, or jev (TYPESAFE_API_KEY, TYPESAFE_BASE_URL).")] = "mock",
    seed: Seed = None,
    species: Species = None,
    log: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the decisions here, not to stdout.")] = None,
    overwrite: Overwrite = False,
    drop: Annotated[list[str] | None, typer.Option(metavar="TEXT[@STEP]", help="Drop an object. Repeat it.")] = None,
    budget: Annotated[int | None, typer.Option(help="The most requests to send to jev. Default: 200.")] = None,
    timeout: Annotated[float | None, typer.Option(help="Seconds to wait for jev's answer. Default: 10.")] = None,
    batch: Annotated[int | None, typer.Option(help="The most questions in one request to jev. Default: all.")] = None,
    as_json: Json = False,
) -> None:
    """Run a pen without a page, writing a JSON line for each decision."""
    from ..habitats.pen.catalogue import new_pen
    from ..habitats.pen.decision import Start
    from ..habitats.pen.habitat import summary
    from ..habitats.pen.logfile import log_writer
    from ..habitats.pen.trial import Trial
    from ..habitats.pen.world import ENGINE, Pen

    world = new_pen(species, seed)
    drops = _parse_drops(drop or [], steps, len(world.things))

    held: list[Decision] = []

    def record(decision: "Decision", before: str) -> None:
        if decision.step == 0:
            decision.start = Start(engine=ENGINE, pen=Pen.model_validate_json(before), steps=steps)
        if decision.fault:
            say(f"Step {decision.step} was skipped. {decision.fault}")
        held.append(decision)
        # A drop may land with no step to follow it, and must then go on this line.
        release(keep=any(step == decision.step + 1 for step, _ in drops))

    def release(keep: bool) -> None:
        while len(held) > keep:
            write(held.pop(0).line())

    with contextlib.ExitStack() as stack:
        mind = stack.enter_context(contextlib.closing(_brain(brain, world.seed, budget, timeout, batch)))
        write: Callable[[str], None] = stack.enter_context(log_writer(log, overwrite)) if log else _print
        limit = f", for at most {mind.status()['budget']:,} requests" if mind.name == "jev" else ""
        say(f"Running a {world.species}, seed {world.seed}, under {_named([mind.name])}{limit}.")
        trial = Trial(world, mind, record)
        stopped, code = _play(trial, steps, drops, stack.enter_context(deferred_signals()))
        for last in held:
            last.edits_after = trial.edits
        release(keep=False)
    if stopped:
        say(stopped)
    ending = summary(world) | mind.status() | {"stopped": stopped}
    print(json.dumps(ending) if as_json else _ending(ending, [mind.name]), file=sys.stdout if log else sys.stderr)
    raise typer.Exit(code)


@pen.command()
def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", show_default=False)],
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the pen, to browse it in the page.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Play a log again without a model, checking every step against its record."""
    from ..habitats.pen.habitat import summary
    from ..habitats.pen.logfile import Log
    from ..habitats.pen.replay import Replay
    from ..habitats.pen.saving import to_save

    if save and save.expanduser().resolve() == log.expanduser().resolve():
        raise InputError(f"--save would overwrite the log {log}; choose another name.")
    if save and save.expanduser().is_file() and not overwrite:
        raise InputError(f"{save} already exists; choose another name, or add --overwrite.")
    played = Replay(Log(log), keep_history=bool(save))
    if played.flaw:
        say(f"{log} is replayed only as far as it is whole: {played.flaw}.")
    if save:
        write_save(to_save(played.parts()), save.expanduser())
    ending = summary(played.pen) | {"decisions": played.decisions, "brains": played.brains, "flaw": played.flaw}
    words = f"Replayed {played.decisions:,} decisions, each to its recorded hash. {_ending(ending, played.brains)}"
    print(json.dumps(ending) if as_json else words)
    raise typer.Exit(int(played.diverged))


@pen.command()
def report(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Several are pooled.", show_default=False)],
    as_json: Json = False,
) -> None:
    """Report latency against request size, tokens, overrides, accuracy and calibration."""
    from ..habitats.pen.logfile import Log
    from ..habitats.pen.report import Report
    from ..habitats.pen.report_text import report_lines

    tally, flaws = Report(), []
    for log in map(Log, logs):
        for decision in log:
            tally.add(decision)
        if log.flaw:
            flaws.append(f"{log.path} is counted only as far as it is whole: {log.flaw}.")
            say(flaws[-1])
    if as_json:
        print(json.dumps({"brains": tally.figures(), "flaws": flaws}))
    else:
        print("\n\n".join("\n".join(report_lines(brain)) for brain in tally.figures()))


@pen.command()
def baseline(
    seeds: Annotated[int, typer.Option(min=1, max=10_000, help="How many, counting from 101.")] = 30,
    steps: Annotated[int, typer.Option(min=1, help="At most, for each life.")] = 1000,
    species: Species = None,
    as_json: Json = False,
) -> None:
    """Measure how long the mock keeps each species alive, against random presses."""
    from ..habitats.pen.baseline import compare
    from ..habitats.pen.catalogue import SPECIES
    from ..habitats.pen.report_text import baseline_lines

    for name in [species] if species else SPECIES:
        result = compare(name, range(101, 101 + seeds), steps)
        _print(json.dumps(result) if as_json else "\n".join(baseline_lines(result)))


def _print(line: str) -> None:
    print(line, flush=True)


def _brain(name: str, seed: int, budget: int | None, timeout: float | None, batch: int | None) -> "Brain":
    from ..habitats.pen.jev import BUDGET, TIMEOUT, Jev
    from ..habitats.pen.mock import Mock

    match name.strip().lower():
        case "mock":
            return Mock(seed)
        case "jev":
            return Jev(BUDGET if budget is None else budget, TIMEOUT if timeout is None else timeout, batch)
    raise unknown("brain", name, ("mock", "jev"))


def _parse_drops(options: list[str], steps: int, present: int) -> list[tuple[int, str]]:
    """Before the run, so that a slip costs no requests."""
    from ..habitats.pen.edits import tidied
    from ..habitats.pen.world import MAX_OBJECTS

    if present + len(options) > MAX_OBJECTS:
        raise InputError(
            f"The pen holds at most {MAX_OBJECTS} objects, so it has room for {MAX_OBJECTS - present} drops."
        )
    drops = []
    for option in options:
        timed = re.fullmatch(r"(.*)@\s*([0-9]{1,10})\s*", option, re.DOTALL)
        step, text = (int(timed[2]), timed[1]) if timed else (0, option)
        if step >= steps:
            raise InputError(f"A drop at step {step:,} would come after the last step, {steps - 1:,}.")
        drops.append((step, tidied(text)))
    return sorted(drops, key=lambda each: each[0])


def _play(trial: "Trial", steps: int, drops: list[tuple[int, str]], signals: list[int]) -> tuple[str | None, int]:
    """Why it stopped early, if it did, and the exit code: death and a spent budget are not failures."""
    from ..live.habitat import Halt

    try:
        while trial.pen.step < steps and not signals:
            trial.collect()
            for text, fault in trial.turned_away:
                raise Halt(f"{text!r} could not be classified. {fault}")
            if drops and drops[0][0] == trial.pen.step and trial.pen.alive and not trial.brain.refusal():
                if trial.arrivals or trial.brain.resting():
                    time.sleep(_POLL)
                else:
                    trial.drop(drops.pop(0)[1])
            elif trial.arrivals or not trial.step():
                time.sleep(_POLL)
    except Halt as halt:
        return str(halt), int(trial.pen.alive and str(halt) != trial.brain.refusal())
    return ("Stopped.", 128 + signals[0]) if signals else (None, 0)


def _named(brains: list[Any]) -> str:
    return " and ".join("the mock (not a model)" if brain == "mock" else brain for brain in brains) or "no brain"


def _ending(ending: dict[str, Any], brains: list[Any]) -> str:
    fate = f"alive, with health {ending['health']:.0%}" if ending["alive"] else f"dead of {ending['diedOf']}"
    spent = f" {ending['spent']:,} of {ending['budget']:,} requests were spent." if "spent" in ending else ""
    return (
        f"After {ending['tick']:,} steps under {_named(brains)} the {ending['species']} is {fate}."
        f"{spent} Hash {ending['hash']}."
    )
