"""The app of `terrarium class`. A pupil's token reaches that pupil's world, and nothing else that is here."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Annotated, Protocol

import segno
from pydantic import Field
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from ..classroom.dealing import TEACHER
from ..classroom.register import MOST_PUPILS, Pupil
from ..classroom.results import Sheet, as_csv, as_workbook
from ..classroom.room import Room
from ..common.errors import InputError
from ..habitats import HOME
from ..habitats.evolution.measures import MEASURES
from ..habitats.evolution.served_laws import served
from ..hub import Hub, Sender
from ..lessons import shelf
from ..lessons.lesson import MOST_GROUPS, Group
from ..live.open_worlds import OpenWorlds
from .bodies import Body, read_body
from .errors import HANDLERS
from .game_routes import address_of
from .guard import Access, Forbidden, middleware_for, token_of
from .library_api import library_routes
from .pages import page, static_files
from .text_api import decoded
from .world_api import WorldApi

Handler = Callable[[Request], Awaitable[object]]
_Short = Annotated[str, Field(max_length=200)]
_Number = Annotated[int, Field(ge=0, lt=2**31)]
_Secret = Annotated[str, Field(min_length=16, max_length=40)]
_NOT_IN_CLASS = "You are not in this class; join it again."
_FAREWELLS = {
    None: "Your teacher has stopped the class. It goes on here if they start it again.",
    False: "The class has ended, and your work is kept.",
    True: "The class has ended, and its data is deleted.",
}
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class _Join(Body):
    code: _Short = ""
    key: _Short = ""
    name: _Short = ""
    ticket: _Secret | None = None


class _Answer(Body):
    handout: _Number
    question: _Number
    writer: _Secret
    clock: Annotated[dict[Annotated[str, Field(max_length=40)], _Number], Field(max_length=300)]
    text: Annotated[str, Field(max_length=8000)]


class _Arrangement(Body):
    joining: bool | None = None
    paused: bool | None = None
    locked: list[str] | None = None
    address: _Short | None = None


class _Handout(Body):
    lesson: str | None = None  # with none, it is the teacher's world
    groups: Annotated[list[Group], Field(max_length=MOST_GROUPS)] = Field([])
    same_luck: bool = False


class _PupilEdit(Body):
    name: _Short | None = None
    group: Annotated[int, Field(ge=0)] | None = None


class _Ending(Body):
    delete: bool


class Venue(Protocol):
    """The server that a class is held on."""

    deleting: bool | None  # what the teacher chose on ending it

    def addresses(self) -> dict[str, str]:
        """At which pupils may reach it, the likeliest first, each with the name of its network adapter."""

    def end(self, delete: bool) -> None: ...


def pupils_address(room: Room, venue: Venue) -> str:
    """The teacher's choice, for as long as this machine has that address."""
    addresses = venue.addresses()
    return next((each for each in addresses if each == room.register.address), next(iter(addresses)))


def join_link(address: str, room: Room, with_key: bool = False) -> str:
    return f"{address}?code={room.register.code}" + f"&key={room.register.key}" * with_key


def create_class_app(room: Room, own: OpenWorlds, access: Access, venue: Venue) -> Starlette:
    """`own` holds the teacher's world, and the library."""
    runner = own.open(HOME).runner
    hub, api = Hub(runner), WorldApi(runner)

    def pupil_of(connection: HTTPConnection) -> Pupil:
        """Whoever asks or, for the teacher, whoever they are looking in on."""
        if access.in_control(connection) and "pupil" in connection.query_params:
            return room.register.pupil(connection.query_params["pupil"])
        if (pupil := room.pupil_with(token_of(connection))) is None:
            raise Forbidden(_NOT_IN_CLASS)
        return pupil

    async def socket(websocket: WebSocket) -> None:
        teacher = access.in_control(websocket)
        if teacher and "pupil" not in websocket.query_params:
            await hub.serve(websocket, Sender(in_control=True))
            return
        try:
            id = pupil_of(websocket).id
        except InputError:
            await websocket.accept()
            await websocket.close(1008, _NOT_IN_CLASS)
            return
        sender = Sender(True, TEACHER) if teacher else Sender(True, permit=partial(room.permit, id))
        await room.seats[id].hub.serve(websocket, sender)

    async def join(request: Request) -> object:
        asked = await read_body(request, _Join)
        pupil = await room.join(asked.code, asked.key, asked.name, asked.ticket, address_of(request))
        return {"token": pupil.token, "name": pupil.name}

    async def me(request: Request) -> object:
        if access.in_control(request) and "pupil" not in request.query_params:
            return {"teacher": True}
        return room.view_of(pupil_of(request).id) | {"teacher": access.in_control(request)}

    async def answer(request: Request) -> object:
        if access.in_control(request):
            raise Forbidden("Only a pupil can write their answers.")
        id, asked = pupil_of(request).id, await read_body(request, _Answer)
        kept = await room.answer(id, (asked.handout, asked.question), asked.writer, asked.clock, asked.text)
        return {"text": kept.text, "clock": kept.clock}

    async def start_again(request: Request) -> object:
        await room.start_again(pupil_of(request).id)
        return {}

    async def results(request: Request) -> object:
        if not access.in_control(request):
            room.insist_on_prediction(pupil_of(request).id)
        return await room.results(request.query_params.get("measure"))

    async def text(request: Request) -> object:
        """For a creature file."""
        if not access.in_control(request):
            pupil_of(request)
        return await decoded(request, 2**20)

    def for_teacher(handler: Handler) -> Handler:
        async def checked(request: Request) -> object:
            access.insist(request)
            return await handler(request)

        return checked

    teachers = {**_teachers_handlers(room, own, venue), "GET /api/world": api.download, "PUT /api/world": api.upload}
    handlers: dict[str, Handler] = {
        "POST /api/class/join": join,
        "GET /api/class/me": me,
        "POST /api/class/answers": answer,
        "POST /api/class/again": start_again,
        "GET /api/class/results": results,
        "POST /api/text": text,
        **{route: for_teacher(handler) for route, handler in teachers.items()},
    }

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        await room.open()
        yield

    async def bid_farewell() -> None:
        hubs = [hub, *(seat.hub for seat in room.seats.values())]
        await asyncio.gather(*(each.dismiss_and_wait(_FAREWELLS[venue.deleting]) for each in hubs))

    app = Starlette(
        routes=[
            Route("/", lambda _: page("join")),
            Route("/teacher", lambda _: page("teacher")),
            Route("/world", lambda _: page(HOME, alone=True, extra="pupil")),
            WebSocketRoute("/ws", socket),
            *(_route(name, handler) for name, handler in handlers.items()),
            *library_routes(own, access),
            static_files(),
        ],
        middleware=middleware_for(access),
        exception_handlers=HANDLERS,
        lifespan=lifespan,
    )
    app.state.on_stop = bid_farewell
    return app


def _teachers_handlers(room: Room, own: OpenWorlds, venue: Venue) -> dict[str, Handler]:
    data = own.library.data

    async def overview(request: Request) -> object:
        pupils = await room.wall()
        results = await room.results(request.query_params.get("measure"))
        register = room.register
        handout = register.handout
        return register.model_dump(include={"code", "joining", "paused", "locked"}) | {
            "pupils": pupils,
            "results": results,
            "handout": handout.number,
            "title": handout.title,
            "groups": [group.name for group in handout.groups],
            "lesson": handout.lesson and handout.lesson.told(with_notes=True),
        }

    async def choices(_: Request) -> object:
        address = await run_in_threadpool(pupils_address, room, venue)
        return {
            "address": address,
            "addresses": await run_in_threadpool(venue.addresses),
            "qr": _qr(join_link(address, room, with_key=True)),
            "mostPupils": MOST_PUPILS,
            "lessons": await run_in_threadpool(shelf.listing, data),
            "measures": {name: measure.label for name, measure in MEASURES.items()},
            "knobs": {name: knob.meaning for name, knob in served().knobs.items() if not knob.fixed},
        }

    async def arrange(request: Request) -> object:
        asked = await read_body(request, _Arrangement)
        await room.arrange(asked.joining, asked.paused, asked.locked, asked.address)
        return {}

    async def hand_out(request: Request) -> object:
        asked = await read_body(request, _Handout)
        if asked.lesson is not None:
            lesson = await run_in_threadpool(shelf.lesson_named, data, asked.lesson)
            await room.hand_out_lesson(lesson, shelf.title_of(data, asked.lesson, lesson), asked.same_luck)
        else:
            copy = own.open(HOME).runner.call(
                lambda world: (world.dump(), f"{world.summary().title}, tick {world.tick:,}")
            )
            save, title = await asyncio.wrap_future(copy)
            await room.hand_out_world(save, title, asked.groups, asked.same_luck)
        return {}

    async def edit_pupil(request: Request) -> object:
        asked = await read_body(request, _PupilEdit)
        await room.edit_pupil(request.path_params["id"], asked.name, asked.group)
        return {}

    async def remove(request: Request) -> object:
        await room.remove(request.path_params["id"])
        return {}

    async def reunite(request: Request) -> object:
        code = await room.reunite(request.path_params["id"])
        address = await run_in_threadpool(pupils_address, room, venue)
        return {"address": address, "code": code, "qr": _qr(f"{address}?code={code}&again")}

    def download(write: Callable[[list[Sheet]], bytes], suffix: str, media_type: str) -> Handler:
        async def handler(_: Request) -> object:
            headers = {"content-disposition": f'attachment; filename="class-results.{suffix}"'}
            return Response(await run_in_threadpool(write, await room.sheets()), headers=headers, media_type=media_type)

        return handler

    async def end(request: Request) -> object:
        venue.end((await read_body(request, _Ending)).delete)
        return {}

    return {
        "GET /api/class": overview,
        "PATCH /api/class": arrange,
        "GET /api/class/choices": choices,
        "POST /api/class/handout": hand_out,
        "PATCH /api/class/pupils/{id}": edit_pupil,
        "DELETE /api/class/pupils/{id}": remove,
        "POST /api/class/pupils/{id}/reunite": reunite,
        "GET /api/class/results.csv": download(as_csv, "csv", "text/csv"),
        "GET /api/class/results.xlsx": download(as_workbook, "xlsx", _WORKBOOK),
        "POST /api/class/end": end,
    }


def _route(name: str, handler: Handler) -> Route:
    async def answer(request: Request) -> Response:
        reply = await handler(request)
        return reply if isinstance(reply, Response) else JSONResponse(reply)

    method, path = name.split()
    return Route(path, answer, methods=[method])


def _qr(link: str) -> str:
    return str(segno.make_qr(link).svg_data_uri(scale=8, border=3, light="white"))
