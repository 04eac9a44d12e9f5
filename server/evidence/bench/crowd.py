"""As many viewers as a world takes. One process on the same machine stands in for them all."""

import asyncio
import contextlib
import json
import time

import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

from ..live import Server, serving
from .server import look
from .trial import Figures, Trial


def measure(trial: Trial) -> Figures:
    viewers = 8 if trial.quick else 256
    with serving(trial.folder / "crowd", "--load", trial.mature_file("wild")) as server:
        for alike in (True, False):
            name = f"{viewers} viewers, {'of one view' if alike else 'each with their own'}"
            for what, unit, value in asyncio.run(_watch(server.ready(), viewers, alike, 3 * trial.seconds)):
                yield f"{name}: {what}", unit, value


async def _watch(server: Server, viewers: int, alike: bool, seconds: float) -> list[tuple[str, str, float]]:
    frames = [0] * viewers
    replies: asyncio.Queue[None] = asyncio.Queue()

    async def watch(number: int, socket: ClientConnection) -> None:
        await socket.send(json.dumps({"type": "look", **look(0 if alike else 9 * number)}))
        async for data in socket:
            if data[7:12] == b"reply":  # the value of its first key; unpacking every frame would cost a core
                replies.put_nowait(None)
            else:
                frames[number] += 1
                await socket.send('{"type": "ack"}')

    async with contextlib.AsyncExitStack() as stack:
        opening = (connect(server.socket_url, proxy=None, close_timeout=0, max_size=None) for _ in range(viewers))
        sockets = [await stack.enter_async_context(each) for each in opening]
        watchers = [asyncio.create_task(watch(number, socket)) for number, socket in enumerate(sockets)]
        await sockets[0].send('{"type": "speed", "speed": 1}')
        await replies.get()
        await asyncio.sleep(seconds / 4)

        process = psutil.Process(server.process.pid)
        first = (await asyncio.to_thread(server.status))["tick"]
        started, used = time.perf_counter(), sum(process.cpu_times()[:2])
        frames[:] = [0] * viewers
        waits = []
        while (asked := time.perf_counter()) < started + seconds:
            await sockets[0].send('{"type": "champion", "of": "age"}')
            await replies.get()
            waits.append(time.perf_counter() - asked)
            await asyncio.sleep(0.05)
        last = (await asyncio.to_thread(server.status))["tick"]
        elapsed, used = time.perf_counter() - started, sum(process.cpu_times()[:2]) - used
        for watcher in watchers:
            watcher.cancel()
    return [
        ("the worst served", "frames/s", min(frames) / elapsed),
        ("the world", "ticks/s", (last - first) / elapsed),
        ("answers, 99%", "ms", 1000 * float(np.quantile(waits, 0.99))),
        ("the server's work", "µs/frame", 1e6 * used / max(sum(frames), 1)),
    ]
