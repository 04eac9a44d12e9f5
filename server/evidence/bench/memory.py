"""The most memory that the largest world takes, running, saving and loading."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time

import psutil

from ..live import TERRARIUM
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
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
    with tempfile.TemporaryFile() as output, subprocess.Popen(command, stdout=output) as process:
        peak = _peak(process)
        output.seek(0)
        lines = output.readlines()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return json.loads(lines[-1])["pop"], peak / 1e6


def _peak(process: "subprocess.Popen[bytes]") -> int:
    """In bytes, once it has ended."""
    if sys.platform == "win32":
        return watched_peak(process)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def watched_peak(process: "subprocess.Popen[bytes]") -> int:
    """For Windows, which forgets a process's peak when it ends, and where a venv's python.exe only starts another."""
    peak = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            for memory in (each.memory_info() for each in (parent, *parent.children())):
                peak = max(peak, getattr(memory, "peak_wset", memory.rss))
        time.sleep(0.05)
    return peak
