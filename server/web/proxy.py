"""Standing behind a proxy, which serves the app at a public address and takes that address's path off each request."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..common.errors import InputError, brief

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class PublicUrl:
    scheme: str
    name: str
    host: str  # with its port, unless that is the usual one
    path: str  # empty, or with a slash at its start and none at its end

    @classmethod
    def parse(cls, text: str) -> Self:
        refusal = InputError(
            f"--public-url takes an address such as https://school.example/terrarium/, not {brief(text)}."
        )
        try:
            parts = urlsplit(text.strip())
            name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            raise refusal from None
        plain = not (parts.query or parts.fragment or "@" in parts.netloc)
        if parts.scheme not in _USUAL_PORTS or not re.fullmatch(r"[a-z0-9._:-]+", name) or not plain:
            raise refusal
        host = f"[{name}]" if ":" in name else name
        host += "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
        return cls(parts.scheme, name, host, quote(unquote(parts.path)).rstrip("/"))

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"

    def __str__(self) -> str:
        return f"{self.origin}{self.path}/"


class AtPublicUrl:
    """Middleware. Every address that the app gives out is then the public one, whatever a request's headers say."""

    def __init__(self, app: ASGIApp, public: PublicUrl) -> None:
        self._app = app
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        public = self._public

        async def send_with_path(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if (location := headers.get("location", "")).startswith(f"{public.origin}/"):
                    headers["location"] = location.replace(public.origin, public.origin + public.path, 1)
            await send(message)

        if scope["type"] == "http":
            scope = {**scope, "scheme": public.scheme, "app_root_path": public.path}
            MutableHeaders(scope=scope)["host"] = public.host
        await self._app(scope, receive, send_with_path)
