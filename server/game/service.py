"""The game behind every door. Each method takes a request's JSON body and returns the reply, or raises `InputError`."""

import hashlib
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..common.errors import InputError, unknown
from ..common.names import checked_name, name_key
from . import economy, jobs, plans, requests
from .challenges import CANDIDATES, PRACTICE_SEEDS, TOLERANCE, Challenge, challenge_named
from .hidden import Hidden
from .judge import Work
from .ledger import Db, Ledger, Row
from .refusal import NO_TOKEN, Refusal
from .workshop import Workshop
from .worlds import describe

Reply = dict[str, Any]

MAX_PLAYERS = 20_000
LOCAL = "local"  # the command line's player, who has no token


class Game:
    def __init__(self, data: Path) -> None:
        folder = data / "game"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._hidden = Hidden(folder)
        except OSError as error:
            raise Refusal(503, f"The game's folder cannot be used: {error.strerror}.") from error
        self.ledger = Ledger(folder / "ledger.sqlite")
        self._workshop = Workshop(self.ledger, folder)

    def close(self) -> None:
        self._workshop.close()

    def register(self, body: object) -> Reply:
        name = checked_name(requests.parse(requests.Registration, body).name)
        if name_key(name) == LOCAL:
            raise InputError(f"The name {LOCAL} is kept for the command line's player; choose another.")
        token, player = secrets.token_urlsafe(24), f"agent_{secrets.token_hex(6)}"
        with self.ledger.changing() as db:
            if db.execute("SELECT COUNT(*) FROM players").fetchone()[0] >= MAX_PLAYERS:
                raise Refusal(429, f"This game has its limit of {MAX_PLAYERS} players.")
            db.execute("INSERT INTO players VALUES (?, ?, ?, ?)", (player, name, _hashed(token), time.time()))
        return {"agentToken": token, "id": player, "name": name}

    def player_with(self, token: str | None) -> str:
        with self.ledger.reading() as db:
            found = db.execute("SELECT id FROM players WHERE token_hash = ?", (_hashed(token or ""),)).fetchone()
        if not found:
            raise Refusal(401, NO_TOKEN)
        return str(found["id"])

    def local_player(self) -> str:
        with self.ledger.changing() as db:
            db.execute("INSERT OR IGNORE INTO players VALUES (?, ?, NULL, ?)", (LOCAL, LOCAL, time.time()))
        return LOCAL

    def me(self, player: str) -> Reply:
        self._workshop.end_stranded()
        with self.ledger.reading() as db:
            attempt, job = economy.open_attempt(db, player), jobs.open_job(db, player)
            return {
                **db.execute("SELECT id, name FROM players WHERE id = ?", (player,)).fetchone(),
                "wallet": economy.wallet_of(db, player),
                "attempt": attempt
                and {"challenge": attempt["challenge"], "budget": attempt["budget"]} | economy.budget_of(attempt),
                "job": job and jobs.wire(job),
            }

    def leaderboard(self) -> Reply:
        with self.ledger.reading() as db:
            return {"leaderboard": economy.leaderboard(db)}

    def start(self, player: str, body: object) -> Reply:
        challenge = challenge_named(requests.parse(requests.Opening, body).challenge)
        self._when_idle(player, lambda db, _: economy.begin_attempt(db, player, challenge))
        return {"started": challenge.id} | describe(challenge)

    def abandon(self, player: str) -> Reply:
        def drop(db: Db, attempt: Row | None) -> Reply:
            if attempt:
                economy.drop_attempt(db, attempt)
            return {"abandoned": attempt and attempt["challenge"]}

        return dict(self._when_idle(player, drop))

    def guess(self, player: str, body: object) -> Reply:
        guess = requests.parse(requests.Guess, body)
        if guess.knob not in CANDIDATES:
            raise unknown("candidate", guess.knob, CANDIDATES)

        def grade(db: Db, attempt: Row | None) -> Reply:
            knob, value = self._alteration(attempt)
            assert attempt is not None
            error = min(abs(guess.value - value) / value, 1e9)
            passed = guess.knob == knob and error <= TOLERANCE
            reply = {"pass": passed, "knobCorrect": guess.knob == knob, "relErr": round(error, 4)}
            return reply | {"trueKnob": knob, "trueValue": value} | economy.settle(db, attempt, passed)

        return dict(self._when_idle(player, grade))

    def experiment(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.ExperimentRequest, body)

        def plan(challenge: Challenge | None, attempt: Row | None) -> Work:
            if challenge and challenge.type == "inference":
                return plans.plan_comparison(challenge, request, *self._alteration(attempt))
            return plans.plan_trial(challenge, request)

        return self._queue(player, "experiment", request, request.challenge, plan)

    def score(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.ScoreRequest, body)

        def plan(challenge: Challenge | None, attempt: Row | None) -> Work:
            if challenge is None:
                raise InputError("Name the challenge to score.")
            seeds = self._hidden.seeds(economy.key_of(attempt), challenge.seeds) if attempt else list(PRACTICE_SEEDS)
            return plans.plan_scoring(challenge, request, seeds)

        return self._queue(player, "score", request, request.challenge, plan)

    def match(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.MatchRequest, body)
        return self._queue(player, "match", request, None, lambda *_: plans.plan_match(request))

    def job(self, job_id: str) -> Reply:
        self._workshop.end_stranded()
        with self.ledger.reading() as db:
            return jobs.wire(jobs.find(db, job_id))

    def cancel(self, job_id: str) -> Reply:
        """How fast a job runs says something about its world, so once it has started it stays paid for."""
        self._workshop.end_stranded()
        with self.ledger.changing() as db:
            jobs.fail(db, job_id, "The job was cancelled.", refund=jobs.find(db, job_id)["status"] == "queued")
            return jobs.wire(jobs.find(db, job_id))

    def _alteration(self, attempt: Row | None) -> tuple[str, float]:
        if attempt is None or attempt["challenge"] != "inference":
            raise Refusal(409, "That needs an open attempt at inference: start one first.")
        return self._hidden.alteration(economy.key_of(attempt))

    def _when_idle(self, player: str, change: Callable[[Db, Row | None], Any]) -> Any:
        """One transaction, given the player's open attempt, in which the player has no job under way."""
        self._workshop.end_stranded()
        with self.ledger.changing() as db:
            jobs.require_idle(db, player)
            return change(db, economy.open_attempt(db, player))

    def _queue(
        self,
        player: str,
        kind: str,
        request: BaseModel,
        named: str | None,
        plan: Callable[[Challenge | None, Row | None], Work],
    ) -> Reply:
        def add(db: Db, attempt: Row | None) -> tuple[Reply, Work]:
            attempt = None if kind == "match" else attempt
            name = named or (attempt["challenge"] if attempt else None)
            challenge = challenge_named(name) if name else None
            if attempt and name != attempt["challenge"]:
                raise Refusal(409, f"Your attempt at {attempt['challenge']} is open: finish or abandon it first.")
            work, text = plan(challenge, attempt), request.model_dump_json(exclude_defaults=True)
            job_id = jobs.add(db, player, kind, name, attempt, work.ticks, text, self._workshop.name)
            self._workshop.book(job_id)
            return jobs.wire(jobs.find(db, job_id)), work

        reply, work = self._when_idle(player, add)
        self._workshop.start(reply["jobId"], work)
        return dict(reply)


def _hashed(token: str) -> str:
    """A token is 192 random bits, so a plain hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
