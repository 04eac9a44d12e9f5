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
        self._life: asyncio.Task[None] | None = None
        self._manager: asyncio.Future[StreamableHTTPSessionManager] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._access.in_control(Request(scope)):
            await JSONResponse({"error": _NEEDS_TOKEN}, 403)(scope, receive, send)
            return
        if self._manager is None:
            self._manager = asyncio.get_running_loop().create_future()
            self._life = asyncio.create_task(self._live(self._manager))
        await (await asyncio.shield(self._manager)).handle_request(scope, receive, send)

    async def close(self) -> None:
        if self._life:
            self._life.cancel()
            await asyncio.wait([self._life])

    async def _live(self, ready: "asyncio.Future[StreamableHTTPSessionManager]") -> None:
        try:
            manager = await run_in_threadpool(self._make_manager)
        except Exception as error:
            ready.set_exception(error)
            return
        async with manager.run():
            ready.set_result(manager)
            await asyncio.Event().wait()

    def _make_manager(self) -> "StreamableHTTPSessionManager":
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from ..agents.everything import EVERYTHING
        from ..agents.mcp_server import Context, mcp_server

        async def handle(context: Context, name: str, arguments: dict[str, Any]) -> Any:
            request = context.request
            assert isinstance(request, Request)
            game_client = LocalGameClient(self._game.protocol, address_of(request))
            origin = str(request.base_url).rstrip("/")
            caller = Caller(game_client, self._exhibits, origin, context.session.report_progress)
            return await EVERYTHING.call(name, arguments, caller, self._activity)

        # The app's own guard has checked Host and Origin.
        return StreamableHTTPSessionManager(mcp_server(EVERYTHING, handle), max_sessions=_MOST_SESSIONS)
