"""The library over HTTP. It is the owner's alone."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from ..habitats import listing_of, world_of
from ..live.library_commands import Open
from ..live.open_worlds import OpenWorlds
from ..saves.library import PICTURE, WORLD, NoSuchWorld
from .bodies import Body, read_body
from .guard import Access


class _Edit(Body):
    name: str | None = None
    pinned: bool | None = None


def library_routes(open_worlds: OpenWorlds, access: Access) -> list[Route]:
    library = open_worlds.library

    async def listing(request: Request) -> object:
        return await run_in_threadpool(listing_of, library)

    async def open_entry(request: Request) -> object:
        card = library.card(request.path_params["id"])
        runner = (await open_worlds.get(world_of(card.kind))).runner
        return await asyncio.wrap_future(runner.submit(Open(id=card.id), "HTTP"))

    async def edit(request: Request) -> object:
        asked = await read_body(request, _Edit)
        return (await run_in_threadpool(library.edit, request.path_params["id"], asked.name, asked.pinned)).public()

    async def duplicate(request: Request) -> object:
        card, removed = await run_in_threadpool(library.duplicate, request.path_params["id"])
        return card.public() | {"removed": [each.public() for each in removed]}

    async def delete(request: Request) -> object:
        return (await run_in_threadpool(library.delete, request.path_params["id"])).public()

    async def restore(request: Request) -> object:
        return (await run_in_threadpool(library.restore, request.path_params["id"])).public()

    async def empty(request: Request) -> object:
        await run_in_threadpool(library.empty)
        return {"deleted": []}

    async def picture(request: Request) -> object:
        if not (path := library.path(request.path_params["id"], PICTURE)).is_file():
            raise NoSuchWorld(request.path_params["id"])
        return FileResponse(path)

    async def download(request: Request) -> object:
        card = library.card(request.path_params["id"])
        if not (path := library.path(card.id, WORLD)).is_file():
            raise NoSuchWorld(card.id)
        stem = card.label if card.name == card.title else card.name
        return FileResponse(path, filename=f"{stem}-tick-{card.tick}.terrarium", media_type="application/octet-stream")

    def route(method: str, path: str, handler: Callable[[Request], Awaitable[Any]]) -> Route:
        async def answer(request: Request) -> Response:
            access.insist(request)
            reply = await handler(request)
            return reply if isinstance(reply, Response) else JSONResponse(reply)

        return Route(f"/api/library{path}", answer, methods=[method])

    return [
        route("GET", "", listing),
        route("DELETE", "/deleted", empty),
        route("PATCH", "/{id}", edit),
        route("DELETE", "/{id}", delete),
        route("POST", "/{id}/open", open_entry),
        route("POST", "/{id}/duplicate", duplicate),
        route("POST", "/{id}/restore", restore),
        route("GET", "/{id}/picture", picture),
        route("GET", "/{id}/world", download),
    ]
