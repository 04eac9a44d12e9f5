"""A class of thirty on one server. The pupils' browsers are stood in for by one process on the same machine."""

import asyncio
import contextlib
import json
import time
from typing import Any

import httpx2
import msgpack
import numpy as np
import psutil
from websockets.asyncio.client import connect

from ..live import Server, serving, wait_for
from .trial import Figures, Trial

_ASK_EVERY = 0.5  # seconds between one pupil's commands
_EXTREME = {"food.spawnPerTick": 50, "food.energy": 1000, "food.max": 20_000, "creature.maturity": 0}


class _Pupil:
    def __init__(self, server: Server, token: str) -> None:
        self.token = token
        self.frames: list[tuple[float, int]] = []  # when, and the tick
        self.waits: list[float] = []
        self._url = f"{server.socket_url}?token={token}"

    async def attend(self, seconds: float, opening: list[dict[str, Any]], delay: float) -> None:
        async with connect(self._url, max_size=None, proxy=None) as socket:
            replies: asyncio.Queue[object] = asyncio.Queue()

            async def receive() -> None:
                async for data in socket:
                    message = msgpack.unpackb(data)
                    if message["type"] == "reply":
                        replies.put_nowait(message.get("error"))
                        continue
                    await socket.send('{"type": "ack"}')
                    if "counts" in message:
                        self.frames.append((time.monotonic(), message["counts"][0]))

            async def command(message: dict[str, Any]) -> float:
                started = time.monotonic()
                await socket.send(json.dumps(message))
                if error := await replies.get():
                    raise RuntimeError(error)
                return time.monotonic() - started

            receiving = asyncio.create_task(receive())
            for message in (*opening, {"type": "pause", "paused": False}):
                await command(message)
            await asyncio.sleep(2 + delay)
            self.frames.clear()
            self.waits.clear()
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                self.waits.append(await command({"type": "champion", "of": "age"}))
                await asyncio.sleep(_ASK_EVERY)
            receiving.cancel()

    def rates(self) -> tuple[float, float]:
        """Ticks and frames a second."""
        (start, first), (end, last) = self.frames[0], self.frames[-1]
        return (last - first) / (end - start), (len(self.frames) - 1) / (end - start)


async def _lesson_time(server: Server, pupils: list[_Pupil], seconds: float, hog: bool) -> None:
    """With the teacher's wall, and each page's own question every second and a half."""

    async def poll(http: httpx2.AsyncClient, path: str, token: str | None, every: float, delay: float) -> None:
        await asyncio.sleep(delay)
        while True:
            (await http.get(path, params={"token": token})).raise_for_status()
            await asyncio.sleep(every)

    usual = [{"type": "speed", "speed": 1}]
    extreme: list[dict[str, Any]] = [{"type": "set", "rules": _EXTREME}, {"type": "speed", "speed": "max"}]
    async with httpx2.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http:
        delays = np.linspace(0, 1, len(pupils)).tolist()
        polls = [
            poll(http, "/api/class/me", each.token, 1.5, delay) for each, delay in zip(pupils, delays, strict=True)
        ]
        polling = asyncio.gather(poll(http, "/api/class", server.token, 1, 0), *polls)
        await asyncio.gather(
            *(
                each.attend(seconds, extreme if hog and each is pupils[0] else usual, delay)
                for each, delay in zip(pupils, delays, strict=True)
            )
        )
        polling.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await polling


def measure(trial: Trial) -> Figures:
    """The lesson with the largest world, once it has filled with creatures."""
    count, seconds = (3, 1.0) if trial.quick else (30, 20.0)
    with (
        serving(trial.folder / "class", teaching=True) as server,
        httpx2.Client(base_url=server.url, params={"token": server.token}, trust_env=False, timeout=300) as http,
    ):
        code = http.get("/api/class").json()["code"]
        joined = (http.post("/api/class/join", json={"code": code, "name": f"Pupil {n}"}) for n in range(count))
        pupils = [_Pupil(server, reply.json()["token"]) for reply in joined]
        http.post("/api/class/handout", json={"lesson": "camouflage"}).raise_for_status()
        choice = http.get("/api/class").json()["lesson"]["predict"]["choices"][0]
        for pupil in pupils:
            prediction = {"handout": 1, "question": 0, "writer": pupil.token, "clock": {pupil.token: 1}, "text": choice}
            http.post("/api/class/answers", json=prediction, params={"token": pupil.token}).raise_for_status()
        grown = 100 if trial.quick else 3000
        with contextlib.ExitStack() as viewers:
            for pupil in pupils:
                viewers.enter_context(server.viewer(f"?token={pupil.token}")).command("step", ticks=grown)
            wait_for(lambda: all(each.get("tick") == grown for each in http.get("/api/class").json()["pupils"]), 600)
        http.patch("/api/class", json={"locked": []})

        process = psutil.Process(server.process.pid)
        for hog, name in ((False, f"{count} pupils"), (True, "Beside one at max and extremes")):
            process.cpu_percent()
            asyncio.run(_lesson_time(server, pupils, seconds, hog))
            yield f"{name}: the server's work", "cores", process.cpu_percent() / 100
            ticks, frames = zip(*(pupil.rates() for pupil in pupils[hog:]), strict=True)
            waits = [wait for pupil in pupils[hog:] for wait in pupil.waits]
            yield f"{name}: slowest world", "ticks/s", min(ticks)
            yield f"{name}: fewest frames", "frames/s", min(frames)
            yield f"{name}: answers, 99%", "ms", 1000 * float(np.quantile(waits, 0.99))
        creatures = [each["pop"] for each in http.get("/api/class").json()["pupils"]]
        yield "A pupil's world", "creatures", float(np.median(creatures))
        yield "The class's server", "MB", process.memory_info().rss / 1e6
