"""The Starlette app: the page, its socket and the HTTP routes, behind the guard."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket

from .api import Api
from .errors import InputError
from .game.board import Replay
from .game.routes import GameRoutes, Host
from .guard import Access, Guard
from .habitats.evolution.builders import replayer
from .hub import VISITORS_ONLY_WATCH, Hub
from .pages import STATIC, static_files
from .runner import Runner


def create_app(runner: Runner, access: Access, data: Path) -> Starlette:
    hub, api = Hub(runner), Api(runner, access)

    def show(replay: Replay) -> None:
        changes = {replay.trigger.knob: replay.trigger.value} if replay.trigger else {}
        runner.load(replayer(replay.recipe, replay.fired, changes), "game").result()

    game = GameRoutes(data, Host(lambda request: None if access.in_control(request) else VISITORS_ONLY_WATCH, show))

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        hub.open()
        runner.start()
        try:
            yield
        finally:
            await run_in_threadpool(runner.stop)
            await run_in_threadpool(game.close)

    async def page(_: Request) -> Response:
        return FileResponse(STATIC / "index.html")

    async def socket(websocket: WebSocket) -> None:
        await hub.serve(websocket, access.in_control(websocket))

    return Starlette(
        routes=[
            Route("/", page),
            WebSocketRoute("/ws", socket),
            Route("/api/status", api.status),
            Route("/api/world", api.download, methods=["GET"]),
            Route("/api/world", api.upload, methods=["PUT"]),
            Mount("/game", game.app),
            static_files(),
        ],
        middleware=[Middleware(Guard, access=access)],
        exception_handlers={InputError: _refused, OSError: _disk_failed},
        lifespan=lifespan,
    )


async def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 400)


async def _disk_failed(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": f"The server's disk failed it: {getattr(error, 'strerror', None) or error}."}, 507)
