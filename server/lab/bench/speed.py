"""Headless speed, beside any peers."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence

from ...common.errors import InputError
from ...sim.engine import Simulation
from ...sim.taxonomy import SURVEY_EVERY
from ...sim.thread_pool import ThreadPool
from ...sim.timeline import Timeline
from .trial import Figures, Trial

_ROUNDS = 10


def rates(sims: Sequence[Simulation], seconds: float) -> list[tuple[float, float]]:
    """Ticks and creature-ticks a second for each world. They take turns, so that noise falls on all alike."""
    totals = [[0.0, 0.0, 0.0] for _ in sims]
    for _ in range(_ROUNDS):
        for sim, total in zip(sims, totals, strict=True):
            started = time.perf_counter()
            while (elapsed := time.perf_counter() - started) < seconds / _ROUNDS:
                pop, ticks = sim.pop, 1 + 40_000 // (sim.pop + 1)
                sim.step(ticks)
                total[1] += ticks
                total[2] += ticks * (pop + sim.pop) / 2
            total[0] += elapsed
    return [(ticks / spent, work / spent) for spent, ticks, work in totals]


def measure(trial: Trial) -> Figures:
    ours = {}
    for preset in ("classic", "wild", "reef"):
        (ticks, one), (_, two), (_, chosen) = rates([trial.mature(preset, 1, n) for n in (1, 2, None)], trial.seconds)
        ours[preset] = one, two
        yield f"{preset}, one thread", "creature-ticks/s", one
        yield f"{preset}, one thread", "ticks/s", ticks
        yield f"{preset}, two threads", "creature-ticks/s", two
        yield f"{preset}, two threads over one", "ratio", two / one
        yield f"{preset}, default threads over the better fixed", "ratio", chosen / max(one, two)
    for name, command in trial.peers.items():
        preset = name.split()[0] if name.split()[0] in ours else "classic"
        theirs = _peer_rate(name, command, trial.seed)
        yield name, "creature-ticks/s", theirs
        yield f"{preset}, one thread over {name}", "ratio", ours[preset][0] / theirs
        yield f"{preset}, two threads over {name}", "ratio", ours[preset][1] / theirs


def measure_scale(trial: Trial) -> Figures:
    for preset, scale in (("classic", trial.large), ("reef", trial.large_reef)):
        sims = [trial.mature(preset), trial.mature(preset, scale)]
        (_, small), (ticks, large) = rates(sims, trial.seconds)
        yield f"{preset}, scale {scale}: population", "creatures", sims[1].pop
        yield f"{preset}, scale {scale}: one thread", "ticks/s", ticks
        yield f"{preset}, scale {scale}: cost over scale 1", "ratio", small / large


def measure_bookkeeping(trial: Trial) -> Figures:
    """The same ticks twice: by the kernel alone, and with the species survey and rewind keyframes."""
    for preset in ("classic", "wild"):
        bare, crew, timeline = trial.mature(preset), ThreadPool(), Timeline(trial.mature(preset))
        alone = kept = 0.0
        while alone < trial.seconds:
            started, left = time.perf_counter(), SURVEY_EVERY
            while left:
                left -= crew.advance(bare.state, left)
            between = time.perf_counter()
            timeline.step(SURVEY_EVERY)
            alone, kept = alone + between - started, kept + time.perf_counter() - between
        yield f"{preset}: time with species and rewind, over without", "ratio", kept / alone


def _peer_rate(name: str, command: str, seed: int) -> float:
    try:
        line = command.replace("{seed}", str(seed))
        words = line if sys.platform == "win32" else shlex.split(line)  # which would eat a path's backslashes
        output = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout
        if (rate := float(json.loads(output.splitlines()[-1])["creatureTicksPerSecond"])) > 0:
            return rate
    except (OSError, subprocess.CalledProcessError) as error:
        raise InputError(f"The peer {name} failed: {error}") from error
    except (ValueError, LookupError, TypeError):
        pass
    raise InputError(f"The peer {name} must end its output with a JSON line that has creatureTicksPerSecond.")
