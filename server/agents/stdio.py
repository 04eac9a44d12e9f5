"""MCP over stdio: a relay to the server on this machine, or the game's tools for a server elsewhere."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..common.errors import InputError
from ..live.discovery import Whereabouts
from .activity import Activity
from .game import GAME
from .game_client import RemoteGameClient
from .lease import RELAY, Lease
from .mcp_server import Context, mcp_server
from .tool import Caller


async def play_remotely(game_client: RemoteGameClient) -> None:
    async def handle(context: Context, name: str, arguments: dict[str, Any]) -> Any:
        return await GAME.call(
            name, arguments, Caller(game_client, progress=context.session.report_progress), Activity()
        )

    await _serve(mcp_server(GAME, handle))


async def relay(find: Callable[[], Whereabouts], toolsets: tuple[str, ...]) -> None:
    """`find` may start a server. It is asked before each call, so a server may come and go meanwhile."""
    from .everything import toolbox_of

    lease = Lease()

    async def attend() -> Whereabouts:
        there = await asyncio.to_thread(find)
        await lease.hold(there.url)
        return there

    async def handle(context: Context, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        url, token = await attend()
        headers = {"user-agent": RELAY} | ({"authorization": f"Bearer {token}"} if token else {})
        try:
            async with (
                httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(30, read=None), trust_env=False) as http,
                Client(streamable_http_client(f"{url}/mcp?tools={','.join(toolsets)}", http_client=http)) as client,
            ):
                return await client.call_tool(name, arguments, progress_callback=context.session.report_progress)
        except* (httpx2.HTTPError, MCPError):
            raise InputError(
                f"The server at {url} stopped, or refused the call; check the status before going on."
            ) from None

    async def start_early() -> None:
        with contextlib.suppress(InputError):  # the first call will say
            await attend()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(start_early())
        await _serve(mcp_server(toolbox_of(toolsets), handle))
    await lease.close()


async def _serve(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())
