"""The game alone, at the root: nothing here reaches the terrarium or its saves."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Mount

from ..agents.activity import Activity
from .a2a import a2a_routes
from .game_routes import GameRoutes
from .guard import Access, middleware_for
from .pages import static_files


def create_game_app(data: Path, public: bool, public_url: str | None = None) -> Starlette:
    routes = GameRoutes(data)
    routes.protocol.game()  # a ledger that cannot be used is reported now, not to the first player

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await run_in_threadpool(routes.protocol.close)

    # In public it has whatever name it is given, and only a header's token proves anything, so any site may call it.
    cors = Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"])
    activity = Activity()
    app = Starlette(
        routes=[static_files(), *a2a_routes(routes, activity), Mount("", routes.app)],
        middleware=middleware_for(Access.for_host("localhost", public_url), cors if public else None),
        lifespan=lifespan,
    )
    app.state.on_stop = activity.stop
    return app
