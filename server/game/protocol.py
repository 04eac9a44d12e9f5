"""The game's routes and what each does, through whichever door a request comes. The ledger opens at first use."""

import functools
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .board import Replay, on_offer, recent_runs, replay_of
from .briefs import describe
from .catalogue import CHALLENGES, challenge_named
from .refusal import Refusal
from .requests import Watching, parse
from .service import Game
from .story import CONTRACT

REGISTRATIONS = 60  # from one address, within a spell
_SPELL = 600  # seconds


class Asked(NamedTuple):
    """A request, through whichever door it came."""

    token: str
    body: object  # of a GET, its query
    id: str  # in its path
    address: str


class GameProtocol:
    def __init__(self, data: Path, show: Callable[[Replay], object] | None = None) -> None:
        """`show` returns once the terrarium holds that world; a server without a terrarium has none."""
        self._data = data
        self._game: Game | None = None
        self._lock = threading.Lock()
        self._registered, self._spell_ends = Counter[str](), 0.0
        self.handlers: dict[str, Callable[[Asked], object]] = {
            "GET /": lambda _: {"service": "terrarium game", "endpoints": list(self.handlers)},
            "GET /challenges": lambda _: [challenge.summary() for challenge in CHALLENGES.values()],
            "GET /challenges/{id}": lambda asked: describe(challenge_named(asked.id)),
            "POST /register": self._register,
            "GET /me": lambda asked: self.game().me(self._player(asked)),
            "GET /ladder": lambda asked: self.game().ladder(self._player(asked)),
            "POST /attempts": self._playing(Game.start),
            "POST /attempts/abandon": lambda asked: self.game().abandon(self._player(asked)),
            "POST /experiment": self._playing(Game.experiment),
            "POST /score": self._playing(Game.score),
            "POST /guess": self._playing(Game.guess),
            "POST /match": self._playing(Game.match),
            "GET /story": lambda _: CONTRACT,
            "POST /story": self._playing(Game.story),
            "GET /jobs/{id}": lambda asked: self.game().job(asked.id),
            "POST /jobs/{id}/cancel": lambda asked: self.game().cancel(asked.id),
            "GET /leaderboard": lambda asked: self.game().leaderboard(asked.body),
            "GET /runs": lambda _: (
                on_offer() | {"runs": recent_runs(self.game().ledger), "watchable": show is not None}
            ),
        }
        if show:
            self.handlers["POST /runs/{id:int}/watch"] = functools.partial(self._watch, show)

    def game(self) -> Game:
        with self._lock:
            self._game = self._game or Game(self._data)
            return self._game

    def close(self) -> None:
        if self._game:
            self._game.close()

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

    def _watch(self, show: Callable[[Replay], object], asked: Asked) -> object:
        show(replay_of(self.game().ledger, int(asked.id), parse(Watching, asked.body).game))
        return {"watching": int(asked.id)}
