"""The live server: its pace with viewers, its answers, its stream and its start."""

import asyncio
import json
import time

import numpy as np
from websockets.asyncio.client import connect

from ...sim.engine import Simulation
from ..live import Server, Viewer, serving, wait_for
from .speed import rates
from .trial import Figures, Trial

_CROWD = 50


def measure(trial: Trial) -> Figures:
    headless = trial.mature("reef", threads=None)
    with serving(trial.folder / "data", "--load", trial.mature_file("reef"), "--paused") as server:
        with server.ready().viewer() as viewer:
            viewer.tell("look", **look(0, headless.rules["world.width"], headless.rules["world.height"]))
            viewer.command("speed", speed="max")
            live, alone = np.mean([take_turns(viewer, headless, trial.seconds / 2) for _ in range(4)], axis=0)
            yield "live at max, one viewer, over headless", "ratio", live / alone

            viewer.command("pause", paused=False)
            yield "command to answer at max, 99th percentile", "ms", _latency(viewer, 20 if trial.quick else 400)
            viewer.command("speed", speed=1)
            yield "stream, all of a frame", "bytes/creature", _stream(viewer, 5 if trial.quick else 150)
        ticks, frames = asyncio.run(_crowded(server, 2 * trial.seconds))
        yield f"{_CROWD} viewers and a stalled one, at 1×", "ticks/s", ticks
        yield f"{_CROWD} viewers: the worst served", "frames/s", frames


def look(left: float, width: float = 2000, height: float = 1250) -> dict[str, float]:
    """What a page of 1440×900 asks to see."""
    return {"left": left, "top": 0, "width": width, "height": height, "pixels": 1440 * 900}


def take_turns(viewer: Viewer, headless: Simulation, seconds: float) -> tuple[float, float]:
    """Creature-ticks a second: live, then headless while the server waits."""
    viewer.command("pause", paused=False)
    tick, work = viewer.until(lambda _: not viewer.run["paused"])["counts"][0], 0
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        now, pop, *_ = viewer.until(bool)["counts"]
        tick, work = now, work + (now - tick) * pop
    viewer.command("pause")
    return work / elapsed, rates([headless], seconds)[0][1]


def _latency(viewer: Viewer, commands: int) -> float:
    waits = []
    for number in range(commands):
        time.sleep(0.001 * (number % 9))  # or each would come at the same point of the runner's slice
        started = time.perf_counter()
        viewer.command("set", rules={"mutation.hueStd": 6 + number % 2})
        waits.append(time.perf_counter() - started)
    return 1000 * float(np.percentile(waits, 99))


def _stream(viewer: Viewer, frames: int) -> float:
    viewer.until(lambda _: viewer.run["speed"] == 1)
    sizes = [(len(viewer.until(bool)["ids"]) / 4, viewer.size) for _ in range(frames)]
    creatures, size = np.sum(sizes, axis=0)
    return float(size / creatures)


async def _crowded(server: Server, seconds: float) -> tuple[float, float]:
    frames = [0] * _CROWD

    async def watch(number: int) -> None:
        async with connect(server.socket_url, proxy=None, close_timeout=0) as socket:
            await socket.send(json.dumps({"type": "look", **look(40 * number)}))
            async for _ in socket:
                frames[number] += 1
                await socket.send('{"type": "ack"}')

    async with connect(server.socket_url, proxy=None, max_queue=1, close_timeout=0) as stalled:
        stalled.transport.pause_reading()
        watchers = [asyncio.create_task(watch(number)) for number in range(_CROWD)]
        await asyncio.sleep(seconds / 4)
        first, started = (await asyncio.to_thread(server.status))["tick"], time.perf_counter()
        frames[:] = [0] * _CROWD
        await asyncio.sleep(seconds)
        last, elapsed = (await asyncio.to_thread(server.status))["tick"], time.perf_counter() - started
        for watcher in watchers:
            watcher.cancel()
    return (last - first) / elapsed, min(frames) / elapsed


def measure_start(trial: Trial) -> Figures:
    cache = {} if trial.quick else {"NUMBA_CACHE_DIR": str(trial.folder / "kernels")}
    for name in ("warm start",) if trial.quick else ("first start", "warm start"):
        started = time.perf_counter()
        with serving(trial.folder / "start", environment=cache) as server:
            server.status()
            yield f"{name}: the page answers", "s", time.perf_counter() - started
            wait_for(lambda: server.status().get("ticksPerSecond"))
            yield f"{name}: the world moves", "s", time.perf_counter() - started
