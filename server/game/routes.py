"""The game over HTTP, wherever it is mounted. The ledger opens at first use, off the event loop."""

import functools
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..errors import InputError
from ..jsonfile import parse_json
from ..pages import page
from .board import Replay, recent_runs, replay_of
from .challenges import CHALLENGES, challenge_named
from .refusal import Refusal
from .requests import MAX_BODY, Watching, parse
from .service import Game
from .worlds import describe

REGISTRATIONS = 60  # from one address, within a spell
_SPELL = 600  # seconds


class Host(NamedTuple):
    """What the main server adds."""

    may_post: Callable[[Request], str | None]  # a refusal, or None
    show: Callable[[Replay], object]  # returns once the terrarium holds that world


class GameRoutes:
    def __init__(self, data: Path, host: Host | None = None) -> None:
        self._data, self._host = data, host
        self._game: Game | None = None
        self._lock = threading.Lock()
        self._registered, self._spell_ends = Counter[str](), 0.0
        self._handlers: dict[tuple[str, str], Callable[[Request, Any], object]] = {
            ("GET", "/"): lambda *_: {
                "service": "terrarium game",
                "endpoints": [" ".join(key) for key in self._handlers],
            },
            ("GET", "/challenges"): lambda *_: [challenge.summary() for challenge in CHALLENGES.values()],
            ("GET", "/challenges/{id}"): lambda request, _: describe(challenge_named(request.path_params["id"])),
            ("POST", "/register"): self._register,
            ("GET", "/me"): lambda request, _: self.game().me(self._player(request)),
            ("POST", "/attempts"): self._playing(Game.start),
            ("POST", "/attempts/abandon"): lambda request, _: self.game().abandon(self._player(request)),
            ("POST", "/experiment"): self._playing(Game.experiment),
            ("POST", "/score"): self._playing(Game.score),
            ("POST", "/guess"): self._playing(Game.guess),
            ("POST", "/match"): self._playing(Game.match),
            ("GET", "/jobs/{id}"): lambda request, _: self.game().job(request.path_params["id"]),
            ("POST", "/jobs/{id}/cancel"): lambda request, _: self.game().cancel(request.path_params["id"]),
            ("GET", "/leaderboard"): lambda *_: self.game().leaderboard(),
            ("GET", "/runs"): lambda *_: {"runs": recent_runs(self.game().ledger), "watchable": host is not None},
        }
        if host:
            self._handlers["POST", "/runs/{number:int}/watch"] = functools.partial(self._watch, host)
        routes = [
            Route(path, functools.partial(self._answer, handler), methods=[method])
            for (method, path), handler in self._handlers.items()
        ]
        board = Route("/board", lambda _: page("board", alone=host is None))
        self.app = Starlette(routes=[*routes, board], exception_handlers={HTTPException: _no_route})

    def game(self) -> Game:
        with self._lock:
            self._game = self._game or Game(self._data)
            return self._game

    def close(self) -> None:
        if self._game:
            self._game.close()

    async def _answer(self, handler: Callable[[Request, Any], object], request: Request) -> Response:
        try:
            body = None
            if request.method == "POST":
                if self._host and (refusal := self._host.may_post(request)):
                    raise Refusal(403, refusal)
                body = await _body_of(request)
            return JSONResponse(await run_in_threadpool(handler, request, body))
        except InputError as error:
            status = error.status if isinstance(error, Refusal) else 400
            return JSONResponse({"error": str(error).encode(errors="replace").decode()}, status)

    def _player(self, request: Request) -> str:
        return self.game().player_with(request.headers.get("x-agent-token"))

    def _playing(self, move: Callable[[Game, str, object], object]) -> Callable[[Request, Any], object]:
        return lambda request, body: move(self.game(), self._player(request), body)

    def _register(self, request: Request, body: object) -> object:
        address = request.client.host if request.client else ""
        with self._lock:
            if time.monotonic() > self._spell_ends:
                self._registered, self._spell_ends = Counter(), time.monotonic() + _SPELL
            if self._registered[address] >= REGISTRATIONS:
                raise Refusal(429, f"One address may register {REGISTRATIONS} times in {_SPELL // 60} minutes.")
            self._registered[address] += 1
        return self.game().register(body)

    def _watch(self, host: Host, request: Request, body: object) -> object:
        host.show(replay_of(self.game().ledger, request.path_params["number"], parse(Watching, body).game))
        return {"watching": request.path_params["number"]}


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
