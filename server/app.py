"""The Starlette app: the pages, their sockets and the HTTP routes, behind the guard."""

import contextlib
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from .activity import Activity
from .agents.a2a import a2a_routes
from .agents.endpoint import McpEndpoint
from .errors import InputError
from .exhibits import Exhibits
from .game.board import Replay
from .game.routes import GameRoutes, Host
from .guard import Access, Guard
from .habitats import HOME, WORLDS
from .habitats.evolution.builders import replayer
from .hub import VISITORS_ONLY_WATCH
from .installation import version
from .pages import page, static_files


def create_app(exhibits: Exhibits, access: Access) -> Starlette:
    def show(replay: Replay) -> None:
        changes = {replay.trigger.knob: replay.trigger.value} if replay.trigger else {}
        exhibits.open(HOME).runner.load(replayer(replay.recipe, replay.fired, changes), "game").result()

    activity = Activity()
    game = GameRoutes(
        exhibits.data, Host(lambda request: None if access.in_control(request) else VISITORS_ONLY_WATCH, show)
    )
    mcp = McpEndpoint(exhibits, game, activity, access)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await mcp.close()
            await run_in_threadpool(exhibits.close)
            await run_in_threadpool(game.close)

    app = Starlette(
        routes=[
            *(route for world in WORLDS for route in _world_routes(world, exhibits, access)),
            WebSocketRoute("/ws/activity", activity.serve),
            Route("/api", lambda _: JSONResponse({"service": "terrarium", "version": version(), "worlds": [*WORLDS]})),
            Route("/mcp", mcp),
            *a2a_routes(game, activity),
            Mount("/game", game.app),
            static_files(),
        ],
        middleware=[Middleware(Guard, access=access)],
        exception_handlers={InputError: _refused, OSError: _disk_failed},
        lifespan=lifespan,
    )
    app.state.on_stop = activity.stop
    return app


def _world_routes(world: str, exhibits: Exhibits, access: Access) -> list[BaseRoute]:
    async def socket(websocket: WebSocket) -> None:
        try:
            exhibit = await exhibits.get(world)
        except InputError as error:
            await websocket.accept()
            await websocket.close(1011, str(error).encode(errors="replace")[:120].decode(errors="ignore"))
            return
        await exhibit.hub.serve(websocket, access.in_control(websocket))

    async def status(request: Request) -> Response:
        return await (await exhibits.get(world)).api.status(request)

    async def download(request: Request) -> Response:
        return await (await exhibits.get(world)).api.download(request)

    async def upload(request: Request) -> Response:
        if not access.in_control(request):
            return JSONResponse({"error": VISITORS_ONLY_WATCH}, 403)
        return await (await exhibits.get(world)).api.upload(request)

    name = "" if world == HOME else f"/{world}"
    return [
        Route(name or "/", lambda _: page(world)),
        WebSocketRoute(f"/ws{name}", socket),
        Route(f"/api{name}/status", status),
        Route(f"/api{name}/world", download, methods=["GET"]),
        Route(f"/api{name}/world", upload, methods=["PUT"]),
    ]


async def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 400)


async def _disk_failed(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": f"The server's disk failed it: {getattr(error, 'strerror', None) or error}."}, 507)
