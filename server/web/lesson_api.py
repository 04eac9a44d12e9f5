"""Lessons for one person, on the ordinary page. Each group's world is run in turn."""

import asyncio
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..common.errors import InputError, unknown
from ..habitats import HOME
from ..lessons import shelf
from ..lessons.charted import MEASURES, pooled
from ..live.habitat import Habitat
from ..live.open_worlds import OpenWorlds
from ..live.pace import Pace
from ..live.stage import Arrival
from ..saves.session import Session
from .bodies import Body, read_body
from .guard import Access


class _Trial(Body):
    group: str
    seed: int


def lesson_routes(open_worlds: OpenWorlds, access: Access) -> list[Route]:
    async def listing(request: Request) -> Response:
        access.insist(request)
        return JSONResponse({"lessons": await run_in_threadpool(shelf.listing, open_worlds.data)})

    async def start(request: Request) -> Response:
        access.insist(request)
        name, asked = request.path_params["name"], await read_body(request, _Trial)
        lesson = await run_in_threadpool(shelf.lesson_named, open_worlds.data, name)
        if asked.group not in (groups := {group.name: group for group in lesson.groups}):
            raise unknown("group", asked.group, groups)

        def build() -> Habitat:
            from ..lessons.measures import Measured

            world = Measured(lesson.create(groups[asked.group], asked.seed))
            world.trial = name, asked.group, asked.seed
            return world

        pace = Pace()
        pace.speed = lesson.run.speed
        pace.stop_at = lesson.run.ticks
        arrival = Arrival(build, f"left for the lesson “{lesson.title}”", Session({"pace": pace.setting()}))
        await asyncio.wrap_future((await open_worlds.get(HOME)).runner.admit(arrival))
        return JSONResponse({})

    async def results(request: Request) -> Response:
        """Of the present world, if it is one of this lesson's."""
        access.insist(request)
        name, measure = request.path_params["name"], request.query_params.get("measure", "")
        if measure not in MEASURES:
            raise InputError("Name a measure.")

        def look(world: Any) -> dict[str, Any]:
            lesson, group, seed = getattr(world, "trial", None) or (None, "", 0)
            groups = [pooled(group, [world.series()], measure) | {"seed": seed}] if lesson == name else []
            return {"label": MEASURES[measure].label, "groups": groups}

        return JSONResponse(await asyncio.wrap_future((await open_worlds.get(HOME)).runner.call(look)))

    return [
        Route("/api/lessons", listing),
        Route("/api/lessons/{name}", start, methods=["POST"]),
        Route("/api/lessons/{name}/results", results),
    ]
