"""Recent runs, as anyone may see them, and the worlds of those that can be watched."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from ..lab.experiment import Trigger
from ..sim.recipe import Recipe
from . import plans, requests
from .catalogue import FAMILIES, MIDDLE, challenge_named, puzzle
from .challenges import PRACTICE_SEEDS
from .economy import PLAYERS
from .hidden import PRACTICE
from .ledger import Ledger
from .refusal import Refusal
from .tutorial import TUTORIAL

_SHOWN = 30


class Replay(NamedTuple):
    recipe: Recipe
    trigger: Trigger | None
    fired: int | None


def on_offer() -> dict[str, Any]:
    return {
        "tutorial": [challenge.summary() for challenge in TUTORIAL.values()],
        "ladder": [puzzle(family, MIDDLE).summary() for family in FAMILIES],
    }


def recent_runs(ledger: Ledger) -> list[dict[str, Any]]:
    """Never a job's id, which would open its whole result; nor a recipe, nor more of an inference than its end."""
    query = f"""SELECT number, name, namesake, kind, challenge, attempt, shown FROM jobs JOIN {PLAYERS}
        ON player = players.id WHERE shown IS NOT NULL ORDER BY number DESC LIMIT ?"""
    with ledger.reading() as db:
        rows = [(row, json.loads(row["shown"])) for row in db.execute(query, (_SHOWN,))]
    return [
        {name: row[name] for name in ("number", "name", "namesake", "kind", "challenge")}
        | {"graded": bool(row["attempt"]), "summary": shown["summary"], "curves": shown["curves"]}
        | {"story": shown.get("story")}
        | {"worlds": 0 if row["attempt"] else len(shown["fired"])}
        for row, shown in rows
    ]


def replay_of(ledger: Ledger, number: int, world: int) -> Replay:
    """One world, counted from 1, of a practice run, a match or a story."""
    with ledger.reading() as db:
        query = "SELECT * FROM jobs WHERE number = ? AND attempt IS NULL AND shown IS NOT NULL"
        job = db.execute(query, (min(number, 2**62),)).fetchone()
    fired = json.loads(job["shown"])["fired"] if job else []
    if not 1 <= world <= len(fired):
        raise Refusal(404, "There is no such practice run or match to watch.")
    body = json.loads(job["request"])
    challenge = challenge_named(job["challenge"]) if job["challenge"] else None
    if job["kind"] == "story":
        return Replay(plans.plan_story(requests.parse(requests.StoryRequest, body)).recipe, None, None)
    if job["kind"] == "match":
        return Replay(plans.plan_match(requests.parse(requests.MatchRequest, body)).arenas[world - 1], None, None)
    if job["kind"] == "score" and challenge:
        scoring = plans.plan_scoring(challenge, requests.parse(requests.ScoreRequest, body), PRACTICE)
        return Replay(replace(scoring.recipe, seed=PRACTICE_SEEDS[world - 1]), scoring.trigger, fired[world - 1])
    trial = plans.plan_trial(challenge, requests.parse(requests.ExperimentRequest, body), PRACTICE)
    return Replay(trial.recipe, trial.trigger, fired[0])
