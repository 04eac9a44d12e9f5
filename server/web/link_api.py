"""Links to worlds, over HTTP. A link's own query is passed on as `?link=`, apart from any token."""

import asyncio
import json
from collections.abc import AsyncIterator

from starlette.concurrency import iterate_in_threadpool, run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from ..common.errors import InputError
from ..habitats import HOME
from ..habitats.evolution.links import Link, link_of
from ..habitats.evolution.saving import maker
from ..live.dispatcher import PERSON
from ..live.open_worlds import OpenWorlds
from .guard import Access


def link_routes(open_worlds: OpenWorlds, access: Access) -> list[Route]:
    async def describe(request: Request) -> Response:
        """The link that is given or, with none, the one to the present world."""
        if "link" in request.query_params:
            link = Link.parse(request.query_params["link"])
        else:
            access.insist(request)
            link = await asyncio.wrap_future((await open_worlds.get(HOME)).runner.call(link_of))
        return JSONResponse(link._asdict() | {"query": link.query()})

    async def follow(request: Request) -> Response:
        access.insist(request)
        return StreamingResponse(grow(Link.parse(request.query_params.get("link", ""))), media_type="application/jsonl")

    async def grow(link: Link) -> AsyncIterator[str]:
        """Beside the present world, which goes on until this is ready. It is given up if the page stops listening."""
        world = await run_in_threadpool(maker(link.recipe()))
        async for tick in iterate_in_threadpool(link.grow(world)):  # type: ignore[arg-type]
            yield json.dumps({"tick": tick}) + "\n"
        runner = (await open_worlds.get(HOME)).runner
        try:
            status = await asyncio.wrap_future(runner.load(lambda: world, PERSON, reason="left for a shared link"))
        except InputError as error:
            yield json.dumps({"error": str(error)}) + "\n"
        else:
            yield json.dumps({"hash": status["hash"]}) + "\n"

    return [Route("/api/link", describe), Route("/api/link", follow, methods=["POST"])]
