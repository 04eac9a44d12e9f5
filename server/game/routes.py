"""The game over HTTP, wherever it is mounted. The ledger opens at first use, off the event loop."""

import functools
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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


class Asked(NamedTuple):
    """A request, through whichever door it came."""

    token: str
    body: object
    id: str  # in its path
    address: str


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
        self.handlers: dict[str, Callable[[Asked], object]] = {
            "GET /": lambda _: {"service": "terrarium game", "endpoints": list(self.handlers)},
            "GET /challenges": lambda _: [challenge.summary() for challenge in CHALLENGES.values()],
            "GET /challenges/{id}": lambda asked: describe(challenge_named(asked.id)),
            "POST /register": self._register,
            "GET /me": lambda asked: self.game().me(self._player(asked)),
            "POST /attempts": self._playing(Game.start),
            "POST /attempts/abandon": lambda asked: self.game().abandon(self._player(asked)),
            "POST /experiment": self._playing(Game.experiment),
            "POST /score": self._playing(Game.score),
            "POST /guess": self._playing(Game.guess),
            "POST /match": self._playing(Game.match),
            "GET /jobs/{id}": lambda asked: self.game().job(asked.id),
            "POST /jobs/{id}/cancel": lambda asked: self.game().cancel(asked.id),
            "GET /leaderboard": lambda _: self.game().leaderboard(),
            "GET /runs": lambda _: {"runs": recent_runs(self.game().ledger), "watchable": host is not None},
        }
        if host:
            self.handlers["POST /runs/{id:int}/watch"] = functools.partial(self._watch, host)
        routes = [
            Route(route.split()[1], functools.partial(self._answer, handler), methods=route.split()[:1])
            for route, handler in self.handlers.items()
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

    async def body_of(self, request: Request) -> object:
        """Of a POST, if its sender may make one."""
        if self._host and (refusal := self._host.may_post(request)):
            raise Refusal(403, refusal)
        return await _body_of(request)

    async def _answer(self, handler: Callable[[Asked], object], request: Request) -> Response:
        try:
            body = await self.body_of(request) if request.method == "POST" else None
            token, id = request.headers.get("x-agent-token", ""), str(request.path_params.get("id", ""))
            return JSONResponse(await run_in_threadpool(handler, Asked(token, body, id, address_of(request))))
        except InputError as error:
            status = error.status if isinstance(error, Refusal) else 400
            return JSONResponse({"error": str(error).encode(errors="replace").decode()}, status)

    def _player(self, asked: Asked) -> str:
        return self.game().player_with(asked.token)

    def _playing(self, move: Callable[[Game, str, object], object]) -> Callable[[Asked], object]:
        return lambda asked: move(self.game(), self._player(asked), asked.body)

    def _register(self, asked: Asked) -> object:
        with self._lock:
            if time.monotonic() > self._spell_ends:
                self._registered, self._spell_ends = Counter(), time.monotonic() + _SPELL
            if self._registered[asked.address] >= REGISTRATIONS:
                raise Refusal(429, f"One address may register {REGISTRATIONS} times in {_SPELL // 60} minutes.")
            self._registered[asked.address] += 1
        return self.game().register(asked.body)

    def _watch(self, host: Host, asked: Asked) -> object:
        host.show(replay_of(self.game().ledger, int(asked.id), parse(Watching, asked.body).game))
        return {"watching": int(asked.id)}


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
