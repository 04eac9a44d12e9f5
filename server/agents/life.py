"""The Game of Life's tools."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import reduce
from typing import Annotated

from pydantic import Field
from starlette.concurrency import run_in_threadpool

from ..habitats.life import description
from ..habitats.life.board import Board, Totals
from ..habitats.life.commands import Clear, Coordinate, NewBoard, Place, SetCells
from ..habitats.life.habitat import Life
from ..habitats.life.objects import Search
from ..live.pace import TICKS_A_SECOND
from .tool import Caller, Reply, Toolbox
from .world_client import Meter, WorldClient, legs

LIFE = Toolbox(
    "The tools with no prefix play the Game of Life on one shared board, which people watch at /life. "
    "(x, y) counts from the top left, from 0."
)

MOST_SAMPLES = 500
MOST_GENERATIONS = 1_000_000
MOST_WORK = 2 * 10**11  # cells times generations, in one call
_USUAL_SAMPLES = 20
_FRAME = 1 / 25  # seconds for which `advance` shows each generation

Count = Annotated[int, Field(ge=1, description="Generations to run.")]
Every = Annotated[int | None, Field(ge=1, description=f"By default, for about {_USUAL_SAMPLES} samples.")]
Length = Annotated[int | None, Field(ge=1, description="By default, to the board's edge.")]


@LIFE.reading
async def get_world_status(caller: Caller) -> Reply:
    """The Life board's size, rule, generation, population, bounding box, dynamics and autorun state."""
    return await _status(await _client(caller)) | {"page": f"{caller.origin}/life"}


@LIFE.reading
async def observe_world(
    caller: Caller, x: Coordinate = 0, y: Coordinate = 0, width: Length = None, height: Length = None
) -> Reply:
    """Part of the Life board, or all of it, as # and . under rulers that read downwards. At most 20,000 cells."""
    return await (await _client(caller)).read(lambda life: description.drawing(life.board, x, y, width, height))


@LIFE.changing
async def create_world(caller: Caller, command: NewBoard) -> Reply:
    """Replace the Life board with a new one, paused at generation 0. A `seed` repeats a random fill."""
    client = await _client(caller)
    await client.replace(command)
    return await _status(client) | ({"seed": command.seed} if command.random_fill else {})


@LIFE.changing
async def clear_world(caller: Caller) -> Reply:
    """Empty the Life board and pause it at generation 0."""
    client = await _client(caller)
    await client.replace(Clear())
    return await _status(client)


@LIFE.changing
async def set_cells(caller: Caller, command: SetCells) -> Reply:
    """Bring Life cells to life, or kill them. If any is off the board, none changes."""
    client = await _client(caller)
    await client.send(command)
    return await client.read(lambda life: description.sample(life.board, shape=False))


@LIFE.changing
async def place_pattern(
    caller: Caller,
    rle: Annotated[str, Field(description="Such as bob$2bo$3o! (a glider). Plaintext and Life 1.0x work too.")],
    x: Coordinate = 0,
    y: Coordinate = 0,
    clear_rect: Annotated[bool, Field(description="Whether the pattern's dead cells kill what is there.")] = False,
) -> Reply:
    """Stamp a pattern on the Life board, with its top left corner at (x, y)."""
    client = await _client(caller)
    placed: Reply = await client.send(Place(rle=rle, x=x, y=y, clear_rect=clear_rect))
    return placed | await client.read(lambda life: description.sample(life.board, shape=False))


@LIFE.changing
async def advance(
    caller: Caller,
    generations: Annotated[int, Field(ge=1, le=100, description="For more, use advance_generations.")] = 1,
) -> Reply:
    """Step the Life board slowly enough for a person to watch."""
    client, meter = await _client(caller), Meter(caller, generations, "generation")
    async with client.advancing():
        for done in range(generations):
            await asyncio.sleep(_FRAME if done and client.runner.watched else 0)
            await client.step(1, meter)
        return await _status(client)


@LIFE.changing
async def advance_generations(caller: Caller, count: Count, sample_every: Every = None) -> Reply:
    """Run the Life board for thousands of generations, and leave it paused. Returns at most 500 samples, and a
    summary that says whether it died out or repeats. shape_hash ignores position, so it shows what travels."""
    client, meter = await _client(caller), Meter(caller, count, "generation")
    if refusal := await client.read(lambda life: _refusal(life.board, count, sample_every)):
        return refusal

    async def leg(generations: int) -> tuple[Board, Totals]:
        await client.step(generations, meter)
        return await client.read(Life.lap)

    async with client.advancing():
        start, _ = await client.read(Life.lap)
        return _refusal(start, count, sample_every) or await _sampled(start, count, sample_every, leg)


@LIFE.reading
async def preview_generations(caller: Caller, count: Count, sample_every: Every = None) -> Reply:
    """Exactly what advance_generations would return, worked out on a copy of the Life board."""
    board: Board = await (await _client(caller)).read(lambda life: life.board.copy())
    meter = Meter(caller, count, "generation")

    async def leg(generations: int) -> tuple[Board, Totals]:
        return board, reduce(Totals.then, await meter.work(board.run, generations, 10 * board.batch))

    return _refusal(board, count, sample_every) or await _sampled(board, count, sample_every, leg)


@LIFE.changing
async def set_autorun(
    caller: Caller,
    enabled: bool,
    fps: Annotated[
        float | None, Field(ge=1, le=1000, description="Generations a second; by default, as it is.")
    ] = None,
) -> Reply:
    """Let the Life board run by itself, or stop it."""
    client = await _client(caller)
    await client.autorun(enabled, fps)
    return await _status(client)


@LIFE.reading
async def find_objects(caller: Caller) -> Reply:
    """The still lifes, oscillators and spaceships on the Life board, with place, period, velocity and common name.
    All are counted, and up to 200 listed. Cells that do not repeat within 128 generations count as unsettled."""
    board: Board = await (await _client(caller)).read(lambda life: life.board.copy())
    search, meter = Search(board), Meter(caller, board.population, "cell")
    work = search.work()
    while (placed := await run_in_threadpool(next, work, None)) is not None:
        await meter.reach(placed)
    return await run_in_threadpool(search.report)


async def _client(caller: Caller) -> WorldClient:
    return await WorldClient.of(caller, "life")


async def _status(client: WorldClient) -> Reply:
    status: Reply = await client.read(Life.status)
    pace = client.runner.pace
    status["saveError"] = client.runner.pulse()["saveError"]
    return status | {"autorun": {"enabled": not pace.paused, "fps": round(min(pace.speed * TICKS_A_SECOND, 1e6), 2)}}


def _refusal(board: Board, count: int, every: int | None) -> Reply | None:
    width, height, _ = board.grid
    most, finest = min(MOST_WORK // (width * height), MOST_GENERATIONS), -(-count // MOST_SAMPLES)
    reasons, hints = [], {}
    if count > most:
        reasons.append(f"That is too much work for one call on a {width}x{height} board: the largest count is {most}.")
        hints["max_count"] = most
    if every and every < finest < 2**53:
        reasons.append(f"That makes over {MOST_SAMPLES} samples: the smallest sample_every that fits is {finest}.")
        hints["min_sample_every"] = finest
    return {"error": " ".join(reasons), **hints} if reasons else None


async def _sampled(
    board: Board, count: int, every: int | None, leg: Callable[[int], Awaitable[tuple[Board, Totals]]]
) -> Reply:
    samples, start, whole = [], board.generation, board.run(0)
    for generations in legs(count, every or -(-count // _USUAL_SAMPLES)):
        board, totals = await leg(generations)
        whole = whole.then(totals)
        sample = await run_in_threadpool(description.sample, board)
        samples.append(sample | {"births": totals.births, "deaths": totals.deaths})
    dynamics = board.dynamics()
    summary = {
        "start_generation": start,
        "end_generation": board.generation,
        "min_population": whole.least,
        "max_population": whole.most,
        "outcome": dynamics["state"],
        "period": dynamics["period"],
        "since": dynamics["since"],
    }
    return {"samples": samples, "summary": summary}
