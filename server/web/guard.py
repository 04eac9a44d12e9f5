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
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..common.addresses import as_address, is_loopback
from ..common.errors import InputError
from .proxy import AtPublicUrl, PublicUrl

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::\d{1,5})?")
_HEADERS = {
    "content-security-policy": "frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # an upgraded server must not meet yesterday's scripts
}
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


class Forbidden(InputError):
    status = 403


@dataclass(frozen=True)
class Access:
    names: frozenset[str] = frozenset()  # of this machine, beyond loopback; with any, it is open to the network
    token: str | None = None  # None when only this machine can connect
    public: PublicUrl | None = None
    any_host: bool = False  # behind JupyterHub, whose public name no notebook is told

    @classmethod
    def behind_hub(cls) -> Self:
        return cls(token=secrets.token_urlsafe(18), any_host=True)

    @classmethod
    def for_host(cls, host: str, public_url: str | None = None) -> Self:
        """Behind a proxy everyone comes from this machine, so there the owner needs a token too."""
        public = None if public_url is None else PublicUrl.parse(public_url)
        if is_loopback(host):
            return cls(token=secrets.token_urlsafe(18) if public else None, public=public)
        machine = socket.gethostname().lower()
        return cls(frozenset({host.lower(), machine, f"{machine}.local"}), secrets.token_urlsafe(18), public)

    def refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        match = _HOST.fullmatch(host)
        name = match["v6"] or match["name"] if match else ""
        origins = [self.public.origin] if self.public else []
        # Nobody can rebind a bare address, so a server open to the network answers to any.
        if self.any_host or is_loopback(name) or name in self.names or (self.names and as_address(name)):
            origins += [f"http://{host}", f"https://{host}"]
        elif not (self.public and name == self.public.name):
            return "This server does not answer to that Host; use the link that it printed, or give it --public-url."
        if headers.get("origin", origins[0]).lower() not in origins:
            return "Requests from another site's Origin are refused."
        return None

    def in_control(self, connection: HTTPConnection) -> bool:
        if self.token is None:
            return not any(header in connection.headers for header in _FORWARDED)  # a proxy that nobody told it of
        return secrets.compare_digest(token_of(connection).encode(errors="replace"), self.token.encode())

    def insist(self, connection: HTTPConnection) -> None:
        if not self.in_control(connection):
            raise Forbidden("This takes the link with a token, which the server printed as it started.")


def token_of(connection: HTTPConnection) -> str:
    return connection.query_params.get("token") or connection.headers.get("authorization", "").removeprefix("Bearer ")


def middleware_for(access: Access, guard: Middleware | None = None) -> list[Middleware]:
    """`guard` takes the usual one's place."""
    behind_proxy = [Middleware(AtPublicUrl, public=access.public)] if access.public else []
    return [guard or Middleware(Guard, access=access), *behind_proxy]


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
