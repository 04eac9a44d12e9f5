"""A socket that a relay holds open, to tell a server that it is in use even between calls."""

import asyncio
import contextlib

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

RELAY = "terrarium-relay"  # its User-Agent


class Lease:
    def __init__(self) -> None:
        self._url = ""
        self._holding: asyncio.Task[None] | None = None
        self._changing = asyncio.Lock()

    async def hold(self, url: str) -> None:
        """On that server, and no longer on any other."""
        async with self._changing:
            if url == self._url and self._holding and not self._holding.done():
                return
            await self.close()
            with contextlib.suppress(OSError, WebSocketException):  # the call that follows will say what is wrong
                socket = await connect(f"ws{url.removeprefix('http')}/ws/activity", user_agent_header=RELAY, proxy=None)
                self._url = url
                self._holding = asyncio.create_task(_drain(socket))

    async def close(self) -> None:
        if self._holding:
            self._holding.cancel()
            await asyncio.wait([self._holding])


async def _drain(socket: ClientConnection) -> None:
    with contextlib.suppress(WebSocketException):
        async with socket:
            async for _ in socket:
                pass
