"""The library's tools."""

import asyncio
from typing import Annotated, Literal

from pydantic import Field
from starlette.concurrency import run_in_threadpool

from ..habitats import listing_of, world_of
from ..live.library_commands import Open
from ..live.pace import Pause
from .tool import Caller, Reply, Toolbox
from .world_client import SOURCE, WorldClient

LIBRARY = Toolbox("library_* tools reach every world that was replaced, and every checkpoint.")

_TOLD = ("id", "world", "name", "tick", "population", "hash", "reason", "lastOpen", "pinned")


@LIBRARY.reading
async def library_list(
    caller: Caller,
    world: Literal["terrarium", "life", "forager", "island", "pen"] | None = None,
    limit: Annotated[int, Field(ge=1, le=200)] = 20,
    offset: Annotated[int, Field(ge=0)] = 0,
) -> Reply:
    """The worlds in the library, most recently open first."""
    assert caller.open_worlds
    listing = await run_in_threadpool(listing_of, caller.open_worlds.library)
    cards = [card for card in listing["worlds"] if world in (None, card["world"])]
    return {"total": len(cards), "worlds": [{key: card[key] for key in _TOLD} for card in cards[offset:][:limit]]}


@LIBRARY.changing
async def library_open(caller: Caller, id: Annotated[str, Field(max_length=64)]) -> Reply:
    """Open one of the library's worlds, paused. The world whose place it takes goes to the library."""
    assert caller.open_worlds
    world = world_of(caller.open_worlds.library.card(id).kind)
    runner = (await WorldClient.of(caller, world)).runner
    status = await asyncio.wrap_future(runner.submit(Open(id=id), SOURCE, then=Pause()))
    return {"world": world, **status, "paused": True}
