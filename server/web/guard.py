"""Who may come in, and who may change things.

Any web page can aim requests and sockets at localhost, and one that rebinds its own name to this
machine sends a Host and an Origin that agree. So the Host must be one of ours, and the Origin must be it.
"""

import re
import secrets
import socket
from dataclasses import dataclass
from typing import Self

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..common.addresses import as_address, is_loopback

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_HEADERS = {
    "content-security-policy": "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # an upgraded server must not meet yesterday's scripts
}


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset()  # of this machine, beyond loopback
    token: str | None = None  # None when only this machine can connect

    @classmethod
    def for_host(cls, host: str) -> Self:
        if is_loopback(host):
            return cls()
        machine = socket.gethostname().lower()
        return cls(frozenset({host.lower(), machine, f"{machine}.local"}), secrets.token_urlsafe(18))

    def refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        name = match["v6"] or match["name"] if match else ""
        # Nobody can rebind a bare address, so a server open to the network answers to any.
        if not (is_loopback(name) or name in self.names or (self.token and as_address(name))):
            return "This server does not answer to that Host; use the link that it printed."
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return "Requests from another site's Origin are refused."
        return None

    def in_control(self, connection: HTTPConnection) -> bool:
        if self.token is None:
            return True
        bearer = connection.headers.get("authorization", "").removeprefix("Bearer ")
        offered = connection.query_params.get("token") or bearer
        return secrets.compare_digest(offered.encode(errors="replace"), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._access.refusal(Headers(scope=scope))
        if refusal is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})  # before the handshake, this is a 403
        else:
            await JSONResponse({"error": refusal}, 403)(scope, receive, send)
