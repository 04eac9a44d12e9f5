"""The game over HTTP, wherever it is mounted."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..common.errors import InputError
from ..common.jsonfile import parse_json
from ..game.board import Replay
from ..game.protocol import Asked, GameProtocol
from ..game.refusal import Refusal
from ..game.requests import MAX_BODY
from .pages import page


class Host(NamedTuple):
    """What the main server adds."""

    may_post: Callable[[Request], str | None]  # a refusal, or None
    show: Callable[[Replay], object]  # returns once the terrarium holds that world


class GameRoutes:
    def __init__(self, data: Path, host: Host | None = None) -> None:
        self._host = host
        self.protocol = GameProtocol(data, host.show if host else None)
        routes = [
            Route(route.split()[1], functools.partial(self._answer, handler), methods=route.split()[:1])
            for route, handler in self.protocol.handlers.items()
        ]
        board = Route("/board", lambda _: page("board", alone=host is None, root="../" if host else "./"))
        self.app = Starlette(routes=[*routes, board], exception_handlers={HTTPException: _no_route})

    async def body_of(self, request: Request) -> object:
        """Of a POST, if its sender may make one."""
        if self._host and (refusal := self._host.may_post(request)):
            raise Refusal(403, refusal)
        return await _body_of(request)

    async def _answer(self, handler: Callable[[Asked], object], request: Request) -> Response:
        try:
            body = await self.body_of(request) if request.method == "POST" else {"by": request.query_params.get("by")}
            token, id = request.headers.get("x-agent-token", ""), str(request.path_params.get("id", ""))
            return JSONResponse(await run_in_threadpool(handler, Asked(token, body, id, address_of(request))))
        except InputError as error:
            status = error.status if isinstance(error, Refusal) else 400
            return JSONResponse({"error": str(error).encode(errors="replace").decode()}, status)


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


async def _body_of(request: Request) -> object:
    """Whatever its content type, since `curl -d` calls JSON a form."""
    too_large, data = Refusal(413, f"A request can be {MAX_BODY:,} bytes at most."), bytearray()
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BODY:
                raise too_large
    except ClientDisconnect:
        raise InputError("The request was cut short.") from None
    return parse_json(bytes(data), "The request") if data.strip() else {}


async def _no_route(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 404
    return JSONResponse(
        {"error": f"The game has no such route for {request.method}; GET its root to list them."}, status
    )
