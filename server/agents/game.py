"""The science game's tools."""

import asyncio
import contextlib
import time
from typing import Annotated, Any, Literal

import anyio
from pydantic import Field
from pydantic_core import to_jsonable_python

from ..common.errors import InputError
from ..game.refusal import NO_TOKEN
from ..game.requests import Counterfactual, FounderGroup, Invader, KeystoneAnswer, Side, StoryRecipe, TriggerRequest
from .tool import Caller, Reply, Toolbox

GAME = Toolbox(
    "game_* tools play a science game: change a world's rules, experiment, and submit a recipe that is judged on "
    "hidden seeds. Begin with game_list and game_show; game_register gives the token that the rest take. "
    "game_ladder offers rated puzzles, whose refs go wherever a challenge's name does."
)

Token = Annotated[str, Field(max_length=200, description="The agentToken from game_register.")]
Name = Annotated[str, Field(min_length=1, max_length=100)]
Config = Annotated[dict[str, float] | None, Field(description="Knobs by name; game_show lists those allowed.")]
Founders = Annotated[list[FounderGroup] | None, Field(description="They replace the default population.")]
Trigger = Annotated[TriggerRequest | None, Field(description="For the hinge challenges.")]
Cull = Annotated[int | None, Field(description="In a reef challenge, the species to remove.")]
Forecast = Annotated[list[list[float]] | None, Field(description="For forecast: [low, high] for each species.")]
Difficulty = Annotated[float | None, Field(description="From 0.15 to 0.95: the ranked puzzle of that family.")]
Fields = Annotated[
    list[str] | None,
    Field(description='Only these of each sample, such as ["pop"]. The census then comes only if "census" is one.'),
]
Every = Annotated[int | None, Field(description="Ticks between samples; by default there are 12 in all.")]
Wait = Annotated[float, Field(ge=0, le=900, description="Seconds; after them, follow the job with game_job.")]

_WAIT = 50  # under the minute after which many clients give up


@GAME.reading
async def game_list(caller: Caller) -> Reply:
    """The challenges, with their goals, budgets and bounties."""
    return {"challenges": await _ask(caller, "GET /challenges")}


@GAME.reading
async def game_show(caller: Caller, challenge: Name) -> Reply:
    """One challenge in full: its brief, the knobs that may be tuned, and what a recipe looks like."""
    return dict(await _ask(caller, "GET /challenges/{id}", id=challenge))


@GAME.changing
async def game_register(caller: Caller, name: str = "anonymous") -> Reply:
    """Become a player. Keep the agentToken: it is shown once, and the other tools take it as `token`."""
    return dict(await _ask(caller, "POST /register", name=name))


@GAME.reading
async def game_status(caller: Caller, token: Token) -> Reply:
    """Your rating and wallet, your open attempt with its budget, and any job under way."""
    return dict(await _ask(caller, "GET /me", token))


@GAME.reading
async def game_ladder(caller: Caller, token: Token) -> Reply:
    """Puzzles that suit your rating. Pass one's ref as `challenge`. Passing raises your rating and failing costs it."""
    return dict(await _ask(caller, "GET /ladder", token))


@GAME.changing
async def game_start(caller: Caller, token: Token, challenge: Name, difficulty: Difficulty = None) -> Reply:
    """Open a graded attempt, with fresh hidden seeds and a budget of ticks. Without one, play is free practice."""
    body: dict[str, Any] = {"challenge" if difficulty is None else "ladder": challenge, "difficulty": difficulty}
    return dict(await _ask(caller, "POST /attempts", token, **body))


@GAME.changing
async def game_abandon(caller: Caller, token: Token) -> Reply:
    """Give up the open attempt. A ranked one costs rating."""
    return dict(await _ask(caller, "POST /attempts/abandon", token))


@GAME.changing
async def game_experiment(
    caller: Caller,
    token: Token,
    challenge: Name | None = None,
    config: Config = None,
    founders: Founders = None,
    trigger: Trigger = None,
    ticks: int | None = None,
    seed: int | None = None,
    fields: Fields = None,
    every: Every = None,
    cull: Cull = None,
    invader: Invader | None = None,
    wait: Wait = _WAIT,
) -> Reply:
    """Run a recipe on one practice seed and see its trajectory. In an attempt it costs its ticks."""
    recipe: dict[str, Any] = {"config": config, "founders": founders, "trigger": trigger, "ticks": ticks, "seed": seed}
    sampled = fields and ([name for name in fields if name != "census"] or ["tick"])
    recipe |= {"fields": sampled, "every": every, "cull": cull, "invader": invader}
    reply = await _follow(caller, await _ask(caller, "POST /experiment", token, challenge=challenge, **recipe), wait)
    return {key: value for key, value in reply.items() if key != "census" or not fields or "census" in fields}


@GAME.changing
async def game_score(
    caller: Caller,
    token: Token,
    challenge: Name | None = None,
    config: Config = None,
    founders: Founders = None,
    trigger: Trigger = None,
    settleTicks: int | None = None,
    cull: Cull = None,
    invader: Invader | None = None,
    keystone: KeystoneAnswer | None = None,
    forecast: Forecast = None,
    wait: Wait = _WAIT,
) -> Reply:
    """Have a recipe judged. In an attempt this is on hidden seeds, ends it, and pays if it passes."""
    recipe: dict[str, Any] = {"config": config, "founders": founders, "trigger": trigger, "settleTicks": settleTicks}
    recipe |= {"cull": cull, "invader": invader, "keystone": keystone, "forecast": forecast}
    return await _follow(caller, await _ask(caller, "POST /score", token, challenge=challenge, **recipe), wait)


@GAME.changing
async def game_guess(caller: Caller, token: Token, knob: Name, value: float) -> Reply:
    """Answer an open attempt at `inference` or `law`: which knob was altered, and to what. One guess ends it."""
    return dict(await _ask(caller, "POST /guess", token, knob=knob, value=value))


@GAME.changing
async def game_match(caller: Caller, token: Token, a: Side, b: Side, wait: Wait = _WAIT) -> Reply:
    """Set two clans of up to 120 founders against each other, on five seeds from both sides. It is free."""
    return await _follow(caller, await _ask(caller, "POST /match", token, a=a, b=b), wait)


@GAME.changing
async def game_story(
    caller: Caller,
    token: Token,
    recipe: StoryRecipe | None = None,
    seed: int | None = None,
    ticks: int | None = None,
    counterfactual: Counterfactual | None = None,
    wait: Wait = _WAIT,
) -> Reply:
    """Run one world and read its history; with a counterfactual, also what one knob changed. It is free."""
    asked: dict[str, Any] = {"recipe": recipe, "seed": seed, "ticks": ticks, "counterfactual": counterfactual}
    return await _follow(caller, await _ask(caller, "POST /story", token, **asked), wait)


@GAME.reading
async def game_job(caller: Caller, jobId: Name, wait: Wait = _WAIT) -> Reply:
    """Wait again for an experiment, score, match or story that had not finished."""
    return await _follow(caller, await _ask(caller, "GET /jobs/{id}", id=jobId), wait, own=False)


@GAME.changing
async def game_cancel(caller: Caller, jobId: Name) -> Reply:
    """Stop a job. Its ticks are refunded only if it had not started."""
    job = await _ask(caller, "POST /jobs/{id}/cancel", id=jobId)
    return {"status": job["status"], "outcome": job.get("error", "It had finished; game_job has its result.")}


@GAME.reading
async def game_leaderboard(caller: Caller, by: Literal["tokens", "rating"] = "tokens") -> Reply:
    """The players with the most tokens, or the highest ratings."""
    return dict(await _ask(caller, "GET /leaderboard", by=by))


async def _ask(caller: Caller, route: str, token: str = "", id: str = "", **body: object) -> Any:
    try:
        return await caller.game_client.ask(route, token, to_jsonable_python(body, exclude_none=True), id)
    except InputError as error:
        if str(error) == NO_TOKEN:
            raise InputError("That token is not known here; pass the agentToken that game_register gives.") from None
        raise


async def _follow(caller: Caller, job: Reply, wait: float, own: bool = True) -> Reply:
    """A job's result, or where it has got to. Cancelling the call that began a job cancels the job."""
    deadline, reported = time.monotonic() + wait, -1
    try:
        while job["status"] in ("queued", "running"):
            done, total = job["progress"]["done"], job["progress"]["total"]
            if time.monotonic() >= deadline:
                progress = {key: job[key] for key in ("jobId", "status", "progress")}
                return progress | {"next": "Call game_job with this jobId."}
            if done > reported:
                await caller.progress(reported := done, total, f"{done:,} of {total:,} ticks")
            await asyncio.sleep(0.2)
            job = await _ask(caller, "GET /jobs/{id}", id=job["jobId"])
    except asyncio.CancelledError:
        with anyio.move_on_after(5, shield=True), contextlib.suppress(InputError):
            if own and not caller.stopping():  # a server that stops refunds its jobs itself
                await _ask(caller, "POST /jobs/{id}/cancel", id=job["jobId"])
        raise
    if "error" in job:
        raise InputError(job["error"])
    return dict(job["result"])
