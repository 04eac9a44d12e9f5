"""The feed of agents' tool calls that every page shows."""

import asyncio
import contextlib
import itertools
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import asdict, dataclass
from typing import Literal

import msgpack
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..common.errors import InputError
from ..hub import MAX_VIEWERS

KEPT = 50
_PACE = 0.1  # seconds between messages to one page


@dataclass
class Call:
    number: int
    tool: str
    arguments: str
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    outcome: str = ""  # or its progress, while it runs


class Activity:
    """Only the event loop calls it."""

    def __init__(self) -> None:
        self._calls: deque[Call] = deque(maxlen=KEPT)
        self._numbers = itertools.count(1)
        self._readers: set[asyncio.Event] = set()
        self._deadlines: set[asyncio.Timeout] = set()
        self.stopping = False

    def stop(self) -> None:
        """End the calls under way with an answer, before their connections are cut."""
        self.stopping = True
        while self._deadlines:
            self._deadlines.pop().reschedule(0)

    @contextlib.asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(0 if self.stopping else None) as deadline:
                self._deadlines.add(deadline)
                yield
        except TimeoutError:
            raise InputError("The server is stopping. Once it is back, check the status before going on.") from None
        finally:
            self._deadlines.discard(deadline)

    def begin(self, tool: str, arguments: str) -> Call:
        self._calls.append(call := Call(next(self._numbers), tool, arguments))
        self.changed()
        return call

    def changed(self) -> None:
        for reader in self._readers:
            reader.set()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        if len(self._readers) >= MAX_VIEWERS:
            await socket.close(1013)
            return
        self._readers.add(news := asyncio.Event())
        sender = asyncio.create_task(self._send(socket, news))
        try:
            while (await socket.receive())["type"] == "websocket.receive":
                pass
        finally:
            self._readers.remove(news)
            sender.cancel()

    async def _send(self, socket: WebSocket, news: asyncio.Event) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # it has closed, which `serve` will find
            while True:
                news.clear()
                frame = {"type": "frame", "calls": [asdict(call) for call in self._calls]}
                await socket.send_bytes(msgpack.packb(frame, unicode_errors="replace"))
                await asyncio.sleep(_PACE)
                await news.wait()
