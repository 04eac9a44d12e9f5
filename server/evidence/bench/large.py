"""Worlds of some 100,000 creatures, live: their pace with a viewer, their frames, their memory and a rewind."""

import time

import numpy as np
import psutil

from ..live import Viewer, serving
from .server import look, take_turns
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    for preset in ("reef", "lagoon"):
        yield from _measure(trial, preset, trial.large_reef)


def _measure(trial: Trial, preset: str, scale: int) -> Figures:
    headless = trial.mature(preset, scale, threads=None)
    name = f"{preset}, scale {scale}"
    width, height = headless.rules["world.width"], headless.rules["world.height"]
    world = trial.mature_file(preset, scale)
    with (
        serving(trial.folder / f"large {preset}", "--load", world, "--paused") as server,
        server.ready().viewer() as viewer,
    ):
        viewer.tell("look", **look(0, width, height))
        viewer.command("speed", speed="max")
        live, alone = np.mean([take_turns(viewer, headless, 2 * trial.seconds) for _ in range(5)], axis=0)
        pop = viewer.latest["counts"][1]
        yield f"{name}: population when live", "creatures", pop
        yield f"{name}: live with a viewer", "ticks/s", live / pop
        yield f"{name}: live, over headless", "ratio", live / alone
        yield f"{name}: a frame of all of it at 1440×900", "kB", viewer.size / 1000
        yield from ((f"{name}: {what}", "ms", 1000 * wait) for what, wait in _rewind(viewer).items())
        memory = psutil.Process(server.process.pid).memory_info()
        yield f"{name}: the server's memory", "MB", (memory.rss - getattr(memory, "shared", 0)) / 1e6


def _rewind(viewer: Viewer) -> dict[str, float]:
    """Seconds until a long rewind is under way, and until a newer one has taken its place."""
    earliest, latest = viewer.latest["counts"][5:7]
    waits = {}
    for what, tick in (("a rewind's answer", (earliest + latest) // 2), ("a newer one's", earliest)):
        started = time.perf_counter()
        if error := viewer.command("rewind", tick=tick, gradually=True).get("error"):
            raise RuntimeError(error)
        waits[what] = time.perf_counter() - started
    return waits
