"""The Starlette app: the pages, their sockets and the HTTP routes, behind the guard."""

import contextlib
import functools
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..agents.activity import Activity
from ..common.errors import InputError
from ..common.installation import version
from ..game.board import Replay
from ..habitats import HOME, WORLDS
from ..habitats.evolution.saving import replayer
from ..hub import VISITORS_ONLY_WATCH, Hub, Sender
from ..live.open_worlds import OpenWorlds
from .a2a import a2a_routes
from .errors import HANDLERS
from .game_routes import GameRoutes, Host
from .guard import Access, middleware_for
from .lesson_api import lesson_routes
from .library_api import library_routes
from .link_api import link_routes
from .mcp_endpoint import McpEndpoint
from .pages import page, static_files
from .text_api import decoded
from .world_api import WorldApi


def create_app(open_worlds: OpenWorlds, access: Access) -> Starlette:
    def show(replay: Replay) -> None:
        changes = {replay.trigger.knob: replay.trigger.value} if replay.trigger else {}
        open_worlds.open(HOME).runner.visit(
            replayer(replay.recipe, replay.fired, changes), "a run of the game"
        ).result()

    activity = Activity()
    game = GameRoutes(
        open_worlds.data, Host(lambda request: None if access.in_control(request) else VISITORS_ONLY_WATCH, show)
    )
    mcp = McpEndpoint(open_worlds, game, activity, access)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await mcp.close()
            await run_in_threadpool(open_worlds.close)
            await run_in_threadpool(game.protocol.close)

    app = Starlette(
        routes=[
            *(route for world in WORLDS for route in _world_routes(world, open_worlds, access)),
            WebSocketRoute("/ws/activity", activity.serve),
            Route("/api", lambda _: JSONResponse({"service": "terrarium", "version": version(), "worlds": [*WORLDS]})),
            *library_routes(open_worlds, access),
            *lesson_routes(open_worlds, access),
            *link_routes(open_worlds, access),
            Route("/api/text", decoded, methods=["POST"]),
            Route("/mcp", mcp),
            *a2a_routes(game, activity, needs_token=access.token is not None),
            Mount("/game", game.app),
            static_files(),
        ],
        middleware=middleware_for(access),
        exception_handlers=HANDLERS,
        lifespan=lifespan,
    )
    app.state.on_stop = activity.stop
    return app


def _world_routes(world: str, open_worlds: OpenWorlds, access: Access) -> list[BaseRoute]:
    hub = functools.cache(Hub)  # one for each runner
    api = functools.cache(WorldApi)

    async def api_of_world() -> WorldApi:
        return api((await open_worlds.get(world)).runner)

    async def socket(websocket: WebSocket) -> None:
        try:
            open_world = await open_worlds.get(world)
        except InputError as error:
            await websocket.accept()
            await websocket.close(1011, str(error).encode(errors="replace")[:120].decode(errors="ignore"))
            return
        await hub(open_world.runner).serve(websocket, Sender(access.in_control(websocket)))

    async def status(request: Request) -> Response:
        return await (await api_of_world()).status(request)

    async def download(request: Request) -> Response:
        return await (await api_of_world()).download(request)

    async def upload(request: Request) -> Response:
        if not access.in_control(request):
            return JSONResponse({"error": VISITORS_ONLY_WATCH}, 403)
        return await (await api_of_world()).upload(request)

    name = "" if world == HOME else f"/{world}"
    return [
        Route(name or "/", lambda _: page(world, extra="invitations" if world == HOME else "")),
        WebSocketRoute(f"/ws{name}", socket),
        Route(f"/api{name}/status", status),
        Route(f"/api{name}/world", download, methods=["GET"]),
        Route(f"/api{name}/world", upload, methods=["PUT"]),
    ]
