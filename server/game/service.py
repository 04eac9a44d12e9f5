"""The game behind every door. Each method takes a request's JSON body and returns the reply, or raises `InputError`."""

import hashlib
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..common.errors import InputError
from ..common.names import checked_name, name_key
from . import catalogue, economy, guessing, jobs, plans, requests
from .briefs import describe
from .catalogue import challenge_named
from .challenges import Challenge
from .hidden import PRACTICE, Draws, Hidden
from .judge import Work
from .ledger import Db, Ledger, Row
from .reef.families import REEF_FAMILIES
from .refusal import NO_TOKEN, Refusal
from .tutorial import TUTORIAL
from .workshop import Workshop

Reply = dict[str, Any]

MAX_PLAYERS = 20_000
LOCAL = "local"  # the command line's player, who has no token

_PLAYER = "INTO players (id, name, token_hash, joined) VALUES (?, ?, ?, ?)"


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
            db.execute(f"INSERT {_PLAYER}", (player, name, _hashed(token), time.time()))
        return {"agentToken": token, "id": player, "name": name}

    def player_with(self, token: str | None) -> str:
        with self.ledger.reading() as db:
            found = db.execute("SELECT id FROM players WHERE token_hash = ?", (_hashed(token or ""),)).fetchone()
        if not found:
            raise Refusal(401, NO_TOKEN)
        return str(found["id"])

    def local_player(self) -> str:
        with self.ledger.changing() as db:
            db.execute(f"INSERT OR IGNORE {_PLAYER}", (LOCAL, LOCAL, None, time.time()))
        return LOCAL

    def me(self, player: str) -> Reply:
        self._workshop.end_stranded()
        with self.ledger.reading() as db:
            attempt, job = economy.open_attempt(db, player), jobs.open_job(db, player)
            row = economy.player_row(db, player)
            return {
                "id": player,
                "name": row["name"],
                **economy.standing_of(row),
                "wallet": economy.wallet_of(db, player),
                "attempt": attempt
                and {"challenge": attempt["challenge"], "budget": attempt["budget"]} | economy.budget_of(attempt),
                "job": job and jobs.wire(job),
            }

    def leaderboard(self, query: object = None) -> Reply:
        by = requests.parse(requests.Ranking, query or {}).by
        with self.ledger.reading() as db:
            return {"leaderboard": economy.leaderboard(db, by)}

    def ladder(self, player: str) -> Reply:
        with self.ledger.reading() as db:
            row = economy.player_row(db, player)
        rating = economy.rating_in(row)
        offered = catalogue.frontier(rating, row["ranked"])
        return rating.wire() | {
            "season": catalogue.season(),
            "frontier": [{"role": role} | describe(puzzle) for role, puzzle in offered.items()],
            "inference": {"challenge": "inference"} | describe(catalogue.suited("inference", rating)),
            "reef": [catalogue.suited(family, rating).summary() for family in REEF_FAMILIES],
        }

    def start(self, player: str, body: object) -> Reply:
        opening = requests.parse(requests.Opening, body)
        if not (name := opening.named()):
            raise InputError("Name a challenge, or a ladder ref.")
        # The tutorial has always ignored a difficulty. Only its inference now takes one, as Vivarium's does.
        scalable = opening.ladder or name == "inference" or name not in TUTORIAL
        if opening.difficulty is not None and scalable and ":" not in name:
            if not 0 <= opening.difficulty <= 1:
                raise InputError(f"The difficulty must be from 0 to 1, not {opening.difficulty:g}.")
            challenge = catalogue.puzzle(name, catalogue.clamped(opening.difficulty))
        else:
            challenge = challenge_named(name)
        self._when_idle(player, lambda db, _: economy.begin_attempt(db, player, challenge))
        return {"started": challenge.id} | describe(challenge)

    def abandon(self, player: str) -> Reply:
        def drop(db: Db, attempt: Row | None) -> Reply:
            if attempt is None:
                return {"abandoned": None}
            return {"abandoned": attempt["challenge"]} | economy.close_attempt(db, attempt)

        return dict(self._when_idle(player, drop))

    def guess(self, player: str, body: object) -> Reply:
        guess = requests.parse(requests.Guess, body)

        def grade(db: Db, attempt: Row | None) -> Reply:
            if attempt is None or not (challenge := challenge_named(attempt["challenge"])).guessed:
                raise Refusal(409, "That needs an open attempt at inference or law: start one first.")
            reply = guessing.grade(challenge, guess, self._draws(attempt))
            jobs.note_guess(db, attempt, reply["pass"], reply["knobCorrect"])
            return reply | economy.settle(db, attempt, reply["pass"], reply["score"])

        return dict(self._when_idle(player, grade))

    def experiment(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.ExperimentRequest, body)

        def plan(challenge: Challenge | None, draws: Draws) -> Work:
            if challenge and challenge.type == "inference" and not draws.graded:
                raise Refusal(409, "That needs an open attempt at inference: start one first.")
            return plans.plan_experiment(challenge, request, draws)

        return self._queue(player, "experiment", request, request.named(), plan)

    def score(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.ScoreRequest, body)

        def plan(challenge: Challenge | None, draws: Draws) -> Work:
            if challenge is None:
                raise InputError("Name the challenge to score.")
            return plans.plan_judging(challenge, request, draws)

        return self._queue(player, "score", request, request.named(), plan)

    def match(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.MatchRequest, body)
        return self._queue(player, "match", request, None, lambda *_: plans.plan_match(request))

    def story(self, player: str, body: object) -> Reply:
        request = requests.parse(requests.StoryRequest, body)
        return self._queue(player, "story", request, None, lambda *_: plans.plan_story(request))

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

    def _draws(self, attempt: Row | None) -> Draws:
        return self._hidden.draws(economy.key_of(attempt)) if attempt else PRACTICE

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
        plan: Callable[[Challenge | None, Draws], Work],
    ) -> Reply:
        def add(db: Db, attempt: Row | None) -> tuple[Reply, Work]:
            attempt = None if kind in ("match", "story") else attempt
            challenge = _meant(named, attempt)
            name = challenge.id if challenge else None
            work, text = plan(challenge, self._draws(attempt)), request.model_dump_json(exclude_unset=True)
            job_id = jobs.add(db, player, kind, name, attempt, work.ticks, text, self._workshop.name)
            self._workshop.book(job_id)
            return jobs.wire(jobs.find(db, job_id)), work

        reply, work = self._when_idle(player, add)
        self._workshop.start(reply["jobId"], work)
        return dict(reply)


def _meant(named: str | None, attempt: Row | None) -> Challenge | None:
    """While an attempt is open every request is for it, and may name it by its family alone."""
    asked = challenge_named(named) if named else None
    if attempt is None:
        return asked
    challenge = challenge_named(attempt["challenge"])
    if asked and asked.id not in (challenge.id, challenge.family):
        raise Refusal(409, f"Your attempt at {challenge.id} is open: finish or abandon it first.")
    return challenge


def _hashed(token: str) -> str:
    """A token is 192 random bits, so a plain hash is enough."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
