"""Lessons for one person, on the ordinary page. Each group's world is run in turn."""

import asyncio
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ..common.errors import unknown
from ..habitats import HOME
from ..habitats.evolution.measures import MEASURES
from ..lessons import shelf
from ..lessons.pooling import pooled
from ..live.dispatcher import PERSON
from ..live.habitat import Habitat
from ..live.library_commands import Open
from ..live.open_worlds import OpenWorlds
from ..live.pace import Pace
from ..live.stage import Arrival
from ..saves.session import Session
from .bodies import Body, read_body
from .guard import Access

if TYPE_CHECKING:
    from ..habitats.evolution.habitat import Evolution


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

        runner = (await open_worlds.get(HOME)).runner
        outgoing = await asyncio.wrap_future(runner.call(lambda world: world))

        def build() -> Habitat:
            """On the runner's thread, so the outgoing world is just as the library will have it."""
            from ..habitats.evolution.habitat import Evolution
            from ..habitats.evolution.recording import Recording, Run

            home = _home_of(outgoing) or outgoing.summary().state
            label = {"lesson": name, "group": asked.group, "seed": asked.seed, "home": home}
            world = Evolution(lesson.create(groups[asked.group], asked.seed))
            world.recording = Recording.begin(Run(label, lesson.run.ticks), world.sim)
            return world

        pace = Pace()
        pace.speed = lesson.run.speed
        pace.stop_at = lesson.run.ticks
        arrival = Arrival(build, f"left for the lesson “{lesson.title}”", Session({"pace": pace.setting()}))
        await asyncio.wrap_future(runner.admit(arrival))
        return JSONResponse({})

    async def results(request: Request) -> Response:
        """Of the present world, if it is one of this lesson's."""
        access.insist(request)
        name, measure = request.path_params["name"], request.query_params.get("measure", "")
        if measure not in MEASURES:
            raise unknown("measure", measure, MEASURES)

        def look(world: "Evolution") -> dict[str, Any] | None:
            recording = world.recording
            if not recording or recording.run.label.get("lesson") != name:
                return None
            label = recording.run.label
            facts = {"seed": label["seed"], "finished": recording.finished, "edits": recording.edits}
            return {**pooled(str(label["group"]), [recording.series()], measure), **facts}

        run = await asyncio.wrap_future((await open_worlds.get(HOME)).runner.call(look))
        return JSONResponse({"label": MEASURES[measure].label, "run": run})

    async def leave(request: Request) -> Response:
        """Back to the world that the first run replaced, if a lesson's is still on show."""
        access.insist(request)
        runner = (await open_worlds.get(HOME)).runner
        if home := await asyncio.wrap_future(runner.call(_home_of)):
            cards = await run_in_threadpool(open_worlds.library.cards)
            if not (card := next((card for card in cards if card.state == home), None)):
                return JSONResponse({"missing": True})
            await asyncio.wrap_future(runner.submit(Open(id=card.id), PERSON))
        return JSONResponse({"missing": False})

    return [
        Route("/api/lessons", listing),
        Route("/api/lessons", leave, methods=["DELETE"]),
        Route("/api/lessons/{name}", start, methods=["POST"]),
        Route("/api/lessons/{name}/results", results),
    ]


def _home_of(world: "Evolution") -> int | str | None:
    """For a lesson's world, the hash of the person's own."""
    return world.recording.run.label.get("home") if world.recording else None
