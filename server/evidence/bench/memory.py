"""The most memory that the largest worlds take, running, saving and loading."""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time

import psutil

from ... import saves
from ...saves.worldfile import from_save
from ...sim.engine import Simulation
from ...sim.recipe import make_recipe
from ..live import TERRARIUM
from .trial import Figures, Trial

_CROWDED = 4450  # creatures, at scale 1
_TURNS = 5
# A process's peak starts as its parent's, and the benchmark's own is large. So a small one stands between them.
_BETWEEN = """
import subprocess, sys
subprocess.run(sys.argv[1:], check=True)
if sys.platform != "win32":
    import resource
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(trial: Trial) -> Figures:
    path, name = trial.folder / "huge.terrarium", f"scale {trial.huge}"
    world = ["--preset", "classic", "--seed", trial.seed, "--scale", trial.huge]
    pop, peak = _run(*world, "--ticks", 100 if trial.quick else 1200, "--save", path)
    yield f"{name}: population", "creatures", pop
    yield f"{name}: peak memory, run and save", "MB", peak
    yield f"{name}: peak memory, load and run", "MB", _run("--load", path, "--ticks", 20)[1]
    yield f"{name}: save file", "MB", path.stat().st_size / 1e6
    path.unlink()


def measure_million(trial: Trial) -> Figures:
    """A lagoon would take hours to fill, so it is founded as crowded as a grown one, beside a small one like it."""
    scale, path = 2 if trial.quick else 15, trial.folder / "million.terrarium"
    name, founders = f"lagoon, scale {scale}", _CROWDED * scale**2
    world = ["--preset", "lagoon", "--seed", trial.seed, "--scale", scale, "--set", f"creature.startCount={founders}"]
    pop, peak = _run(*world, "--ticks", 5, "--save", path)
    yield f"{name}: population", "creatures", pop
    yield f"{name}: peak memory, run and save", "MB", peak
    yield f"{name}: peak memory, load and run", "MB", _run("--load", path, "--ticks", 2)[1]
    yield f"{name}: save file", "MB", path.stat().st_size / 1e6
    large, costs = Simulation(from_save(saves.read(path), print)), [0.0, 0.0]
    path.unlink()
    small = Simulation.create(make_recipe("lagoon", trial.seed, 1, {"creature.startCount": _CROWDED}))
    small.step(large.tick)
    for _ in range(_TURNS):
        costs[0] += _cost(large)
        costs[1] += statistics.mean(_cost(small.copy()) for _ in range(20))
        small.step(2)
    yield f"{name}: a creature-tick on one thread", "ns", 1e9 * costs[0] / _TURNS
    yield f"{name}: its cost over scale 1", "ratio", costs[0] / costs[1]


def _cost(sim: Simulation) -> float:
    sim.step(1)  # into the processor's cache, if it fits
    pop, started = sim.pop, time.perf_counter()
    sim.step(1)
    return (time.perf_counter() - started) / pop


def _run(*arguments: object) -> tuple[int, float]:
    command = [sys.executable, "-c", _BETWEEN, *TERRARIUM, "run", "--json", *map(str, arguments)]
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdout=output) as process:
        peak = watched_peak(process) if sys.platform == "win32" else 0
        process.wait()
        output.seek(0)
        lines = output.readlines()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    peak = peak or int(lines.pop()) * (1 if sys.platform == "darwin" else 1024)
    return json.loads(lines[-1])["pop"], peak / 1e6


def watched_peak(process: "subprocess.Popen[bytes]") -> int:
    """For Windows, which forgets a process's peak when it ends, and where a venv's python.exe only starts another."""
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            for memory in (each.memory_info() for each in (parent, *parent.children(recursive=True))):
                peak = max(peak, getattr(memory, "peak_wset", memory.rss))
        time.sleep(0.05)
    return peak
