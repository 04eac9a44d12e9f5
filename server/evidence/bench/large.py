"""Worlds of some 100,000 creatures, live: their pace with a viewer, their frames, their memory and a rewind."""

import time

import numpy as np
import psutil

from ..live import Server, Viewer, serving
from .server import look, take_turns
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    yield from _measure(trial, "reef", trial.large_reef)
    yield from _measure(trial, "lagoon", trial.large_lagoon)


def _measure(trial: Trial, preset: str, scale: float) -> Figures:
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
        yield f"{name}: the server's memory", "MB", _megabytes(server)
        yield from ((f"{name}: {what}", "ms", 1000 * wait) for what, wait in _rewind(viewer).items())
        yield f"{name}: its memory when rewound", "MB", _megabytes(server)


def _megabytes(server: Server) -> float:
    """Without the files that it has mapped, which the system can drop at any time."""
    memory = psutil.Process(server.process.pid).memory_info()
    return float(memory.rss - getattr(memory, "shared", 0)) / 1e6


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
