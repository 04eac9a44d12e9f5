"""The Starlette app: the page, its socket and the HTTP routes, behind the guard."""

import contextlib
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from .api import Api
from .errors import InputError
from .guard import Access, Guard
from .hub import Hub
from .runner import Runner

# Inside the package once installed; beside it in a checkout.
STATIC = next(path for up in Path(__file__).parents[:2] if (path := up / "static").is_dir())

mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse for modules


def create_app(runner: Runner, access: Access) -> Starlette:
    hub, api = Hub(runner), Api(runner, access)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        hub.open()
        runner.start()
        try:
            yield
        finally:
            await run_in_threadpool(runner.stop)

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
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        middleware=[Middleware(Guard, access=access)],
        exception_handlers={InputError: _refused, OSError: _disk_failed},
        lifespan=lifespan,
    )


async def _refused(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error).encode(errors="replace").decode()}, 400)


async def _disk_failed(_: Request, error: Exception) -> Response:
    return JSONResponse({"error": f"The server's disk failed it: {getattr(error, 'strerror', None) or error}."}, 507)
