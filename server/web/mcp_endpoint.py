"""MCP over Streamable HTTP. The SDK and the tools load at the first request, so they cost a plain visit nothing."""

import asyncio
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from ..agents.activity import Activity
from ..agents.game_client import LocalGameClient
from ..agents.tool import Caller
from ..agents.toolsets import chosen_toolsets
from ..common.errors import InputError
from ..live.open_worlds import OpenWorlds
from .game_routes import GameRoutes, address_of
from .guard import Access

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

_NEEDS_TOKEN = "MCP takes the token in the server's link: add ?token=… to its address, or send Authorization: Bearer …."
_MOST_SESSIONS = 1000


class McpEndpoint:
    def __init__(self, open_worlds: OpenWorlds, game: GameRoutes, activity: Activity, access: Access) -> None:
        self._exhibits, self._game, self._activity, self._access = open_worlds, game, activity, access
        self._lives: list[asyncio.Task[None]] = []
        self._managers: dict[tuple[str, ...], asyncio.Future[StreamableHTTPSessionManager]] = {}  # by sets of tools

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._access.in_control(Request(scope)):
            await JSONResponse({"error": _NEEDS_TOKEN}, 403)(scope, receive, send)
            return
        try:
            toolsets = chosen_toolsets(Request(scope).query_params.get("tools"))
        except InputError as error:
            await JSONResponse({"error": str(error)}, error.status)(scope, receive, send)
            return
        if toolsets not in self._managers:
            self._managers[toolsets] = asyncio.get_running_loop().create_future()
            self._lives.append(asyncio.create_task(self._live(toolsets)))
        await (await asyncio.shield(self._managers[toolsets])).handle_request(scope, receive, send)

    async def close(self) -> None:
        for life in self._lives:
            life.cancel()
            await asyncio.wait([life])

    async def _live(self, toolsets: tuple[str, ...]) -> None:
        ready = self._managers[toolsets]
        try:
            manager = await run_in_threadpool(self._make_manager, toolsets)
        except Exception as error:
            ready.set_exception(error)
            return
        async with manager.run():
            ready.set_result(manager)
            await asyncio.Event().wait()

    def _make_manager(self, toolsets: tuple[str, ...]) -> "StreamableHTTPSessionManager":
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from ..agents.everything import toolbox_of
        from ..agents.mcp_server import Context, mcp_server

        toolbox = toolbox_of(toolsets)

        async def handle(context: Context, name: str, arguments: dict[str, Any]) -> Any:
            request = context.request
            assert isinstance(request, Request)
            game_client = LocalGameClient(self._game.protocol, address_of(request))
            origin = str(request.base_url).rstrip("/")
            caller = Caller(game_client, self._exhibits, origin, context.session.report_progress)
            return await toolbox.call(name, arguments, caller, self._activity)

        # The app's own guard has checked Host and Origin.
        return StreamableHTTPSessionManager(mcp_server(toolbox, handle), max_sessions=_MOST_SESSIONS)
