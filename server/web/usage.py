"""Whether anyone is still using a server that `terrarium mcp` started, and which stops once nobody is."""

import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from ..agents.lease import RELAY

FIRST_USE = 60.0  # seconds for whoever started it to arrive
RELOAD = 5.0  # for a page to come back
BETWEEN_CALLS = 600.0  # for a client over HTTP, which never says that it has left
_CALLS = ("/mcp", "/a2a", "/game/", "/api/")


class Usage:
    """Middleware. A page or a relay holds a socket for as long as it stays."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open = 0
        self._expected_until = time.monotonic() + FIRST_USE
        self._wanted_until = 0.0

    @property
    def ended(self) -> bool:
        return not self._open and time.monotonic() > max(self._expected_until, self._wanted_until)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] == "websocket":
            self._expected_until = 0
        self._open += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._open -= 1
            self._wanted_until = max(self._wanted_until, time.monotonic() + _grace(scope))


def _grace(scope: Scope) -> float:
    if Headers(scope=scope).get("user-agent") == RELAY or scope["path"] == "/api":
        return 0
    return BETWEEN_CALLS if scope["path"].startswith(_CALLS) else RELOAD
