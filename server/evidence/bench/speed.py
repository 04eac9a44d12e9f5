"""Headless speed, beside any peers."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import resources

from ...common.errors import InputError
from ...sim.analysis.profile import step_bare
from ...sim.archive.amending import with_laws, without_laws
from ...sim.control.timeline import Timeline
from ...sim.core.thread_pool import ThreadPool
from ...sim.custom.loading import load_laws
from ...sim.engine import Simulation
from ...sim.records.taxonomy import SURVEY_EVERY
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
    worlds = {}
    for preset in ("classic", "wild", "reef", "lagoon"):
        sims = [trial.mature(preset, 1, threads) for threads in (1, 2, None)]
        ticks, (one, two, chosen) = zip(*rates(sims, trial.seconds), strict=True)
        worlds[preset] = sims[:2]
        # Vivarium's laws are compared by the work done, and the others by how fast they look.
        unit, speeds = ("creature-ticks/s", (one, two)) if preset == "classic" else ("ticks/s", ticks)
        yield f"{preset}, one thread", unit, speeds[0]
        yield f"{preset}, two threads", unit, speeds[1]
        yield f"{preset}, a creature-tick on one thread", "ns", 1e9 / one
        yield f"{preset}, two threads over one", "ratio", two / one
        yield f"{preset}, default threads over one", "ratio", chosen / one
        yield f"{preset}, default threads over the better fixed", "ratio", chosen / max(one, two)
    (_, reef), (_, lagoon) = rates([worlds["reef"][0], worlds["lagoon"][0]], trial.seconds)
    yield "a reef creature-tick, over a lagoon's", "ratio", lagoon / reef
    yield "limit: two reefs side by side, over one", "ratio", _side_by_side(trial)
    for name, command in trial.peers.items():
        preset = name.split()[0] if name.split()[0] in worlds else "classic"
        theirs = _peer_rate(name, command, trial.seed)
        (_, one), (_, two) = rates(worlds[preset], trial.seconds / 2)  # at once, since a machine's pace drifts
        yield name, "creature-ticks/s", theirs
        yield f"{preset}, one thread beside {name}", "creature-ticks/s", one
        yield f"{preset}, one thread over {name}", "ratio", one / theirs
        yield f"{preset}, two threads over {name}", "ratio", two / theirs


def _side_by_side(trial: Trial) -> float:
    """What a second core is worth when nothing at all is shared."""
    sims, seconds = [trial.mature("reef") for _ in range(2)], trial.seconds / _ROUNDS
    one = both = 0.0
    with ThreadPoolExecutor(2) as threads:
        for _ in range(_ROUNDS):
            one += rates(sims[:1], seconds)[0][1]
            both += sum(threads.map(lambda sim: rates([sim], seconds)[0][1], sims))
    return both / one


def measure_scale(trial: Trial) -> Figures:
    for preset, scale in (("classic", trial.large), ("reef", trial.large_reef)):
        sims = [trial.mature(preset), trial.mature(preset, scale)]
        (_, small), (ticks, large) = rates(sims, trial.seconds)
        name = f"scale {scale}" if preset == "classic" else f"{preset}, scale {scale}"
        yield f"{name}: population", "creatures", sims[1].pop
        yield f"{name}: one thread", "creature-ticks/s", large
        yield f"{name}: its pace on one thread", "ticks/s", ticks
        yield f"{name}: cost over scale 1", "ratio", small / large


def measure_bookkeeping(trial: Trial) -> Figures:
    """The same ticks twice: by the kernel alone, and with the species survey and rewind keyframes."""
    for preset in ("classic", "wild"):
        bare, pool, timeline = trial.mature(preset), ThreadPool(), Timeline(trial.mature(preset))
        alone = kept = 0.0
        while alone < trial.seconds:
            started = time.perf_counter()
            step_bare(bare, pool, SURVEY_EVERY)
            between = time.perf_counter()
            timeline.step(SURVEY_EVERY)
            alone, kept = alone + between - started, kept + time.perf_counter() - between
        yield f"{preset}: time with species and rewind, over without", "ratio", kept / alone


def measure_laws(trial: Trial) -> Figures:
    """Each example law once it has taken hold, beside a twin that loses it: the same creatures, for a few ticks."""
    for name in ("plague", "scent", "reserve"):
        laws = load_laws(str(resources.files("terrarium.examples.laws") / f"{name}.py"))
        lawful = Simulation(with_laws(trial.mature("reef").parts(), laws, print))
        lawful.step(1000)
        spent = [0.0, 0.0]
        while spent[0] < 2 * trial.seconds:  # the difference is small beside the noise
            lawful = lawful.copy()  # as its twin is, since a copy's creatures lie in memory in order of birth
            for number, sim in enumerate((lawful, Simulation(without_laws(lawful.parts())))):
                sim.step(5)  # into the processor's cache
                started = time.perf_counter()
                sim.step(45)
                spent[number] += time.perf_counter() - started
        yield f"reef with the law {name}, a tick over one without", "ratio", spent[0] / spent[1]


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
