"""The most memory that the largest world takes, running, saving and loading."""

import json
import os
import subprocess
import sys

from ..live import TERRARIUM
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    if not hasattr(os, "wait4"):
        print("Skipped memory: this system does not report a process's peak.", file=sys.stderr)
        return
    path, name = trial.folder / "huge.terrarium", f"scale {trial.huge}"
    world = ["--preset", "classic", "--seed", trial.seed, "--scale", trial.huge]
    pop, peak = _run(*world, "--ticks", 100 if trial.quick else 1200, "--save", path)
    yield f"{name}: population", "creatures", pop
    yield f"{name}: peak memory, run and save", "MB", peak
    yield f"{name}: peak memory, load and run", "MB", _run("--load", path, "--ticks", 20)[1]
    yield f"{name}: save file", "MB", path.stat().st_size / 1e6
    path.unlink()


def _run(*arguments: object) -> tuple[int, float]:
    command = [*TERRARIUM, "run", "--json", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = list(process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return json.loads(lines[-1])["pop"], usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
