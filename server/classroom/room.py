"""A class in session: its register, its pupils' seats, and all that a teacher or a pupil can do to them.

Only the event loop calls it. A change is made to a draft of the register, and happens in the one moment at which
that draft reaches the disk. Whatever can be refused comes before that, so a refusal leaves everything as it was.
"""

import asyncio
import base64
import contextlib
import math
import re
import shutil
import time
from collections.abc import AsyncIterator, Collection
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool

from .. import saves
from ..common.commands import Command, Query
from ..common.errors import InputError, unknown
from ..common.names import checked_name, name_key
from ..common.numbers import chosen_seed
from ..habitats.evolution.measures import MEASURES
from ..habitats.evolution.served_laws import served
from ..habitats.evolution.trials import LiveQuery
from ..lessons.lesson import Group, Lesson
from ..lessons.pooling import pooled
from ..live.habitat import Replacement
from ..live.pace import Pause, RunTo, Step
from ..live.shares import Cores
from ..saves.files import discard
from ..sim.control.inquiries import Experiment
from .dealing import Deal, file_of, simulation_of
from .guesses import Guesses
from .register import EVERYONE, FORMAT, Handout, Pupil, Register, matches, new_code, new_token
from .results import Sheet, sheets_of
from .seat import Seat
from .upgrade import upgrade
from .work import PREDICTION, Answer, Clock, Key, counted

MOST_ATTEMPTS = 50  # of one pupil at one hand-out
_PAUSED = "Your teacher has paused the class."
_FRESH = 0.9  # seconds for which the last look at the worlds will do


class Room:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.register = Register.read(folder)
        if self.register.format > FORMAT:
            raise InputError("This class was last held with a newer Terrarium; upgrade, or use another --name.")
        if self.register.format < FORMAT:
            upgrade(self.register, folder)
        self.seats: dict[str, Seat] = {}
        self._cores = Cores()
        self._guesses = Guesses()
        self._changing = asyncio.Lock()
        self._looked = 0.0
        self._results: dict[str, dict[str, Any]] = {}  # by measure, since the last look

    async def open(self) -> None:
        for pupil in self.register.pupils.values():
            self._start(pupil, await self._seat_for(pupil))

    def close(self) -> None:
        for seat in self.seats.values():
            seat.close()

    @property
    def unsaved(self) -> dict[str, str]:
        troubles = ((self.register.pupils[id].name, seat.trouble) for id, seat in self.seats.items())
        return {f"{name}'s world": trouble for name, trouble in troubles if trouble}

    # A pupil.

    async def join(self, code: str, key: str, name: str, ticket: str | None, address: str) -> Pupil:
        """With the class's code or key, as someone new. With a reunion code, as whoever it was made for."""
        code = re.sub(r"[\s-]", "", code).upper()
        async with self._draft() as draft:
            if pupil := next((each for each in draft.pupils.values() if matches(ticket or "", each.ticket)), None):
                return pupil
            if not matches(key, draft.key):
                self._guesses.allow(address)
                if pupil := next((each for each in draft.pupils.values() if matches(code, each.reunion)), None):
                    pupil.token = new_token()
                    pupil.ticket = ticket
                    pupil.reunion = None
                    await self._commit(draft)
                    self.seats[pupil.id].hub.dismiss("This world has moved to another device.")
                    return pupil
                if not matches(code, draft.code):
                    self._guesses.note_wrong(address, code)
                    raise InputError("That is not this class's code. Check it against your teacher's screen.")
            pupil = draft.enrol(name)
            pupil.ticket = ticket
            with contextlib.ExitStack() as refusal:
                refusal.callback(shutil.rmtree, self.folder / "pupils" / pupil.id, ignore_errors=True)
                seat = await self._seat_for(pupil)
                refusal.callback(seat.close)
                await self._commit(draft)
                refusal.pop_all()
            self._start(pupil, seat)
            return pupil

    def pupil_with(self, token: str) -> Pupil | None:
        return next((pupil for pupil in self.register.pupils.values() if matches(token, pupil.token)), None)

    def permit(self, id: str, command: Command) -> None:
        """What a pupil may send to their own world."""
        if self.register.paused and not isinstance(command, Query):
            raise InputError(_PAUSED)
        if isinstance(command, LiveQuery | Experiment):
            raise InputError("In a class, only the teacher can run trials on copies: they would slow everyone's world.")
        if isinstance(command, Replacement) and (self.register.handout.number or self.register.locked):
            raise InputError("Your teacher chose this world, so it stays. “Start again” gives it to you afresh.")
        if isinstance(command, Step | RunTo) or (isinstance(command, Pause) and not command.paused):
            self.insist_on_prediction(id)

    def insist_on_prediction(self, id: str) -> None:
        handout = self.register.handout
        if handout.lesson and not self._seat(id).work.text(handout.number, PREDICTION):
            raise InputError("Make your prediction first, and confirm it.")

    async def answer(self, id: str, key: Key, writer: str, clock: Clock, text: str) -> Answer:
        """To this hand-out or an earlier one, since an answer may have waited out a break in the network."""
        number, question = key
        handouts = self.register.handouts
        lesson = handouts[number].lesson if number < len(handouts) else None
        if not lesson or question > len(lesson.explain.questions):
            raise InputError("There is no such question.")
        if question == PREDICTION and lesson.predict.choices and text not in lesson.predict.choices:
            raise InputError("That is not one of the choices.")
        return await run_in_threadpool(self._seat(id).work.answer, key, writer, clock, text)

    async def start_again(self, id: str) -> None:
        await asyncio.sleep(self._seat(id).runner.command_delay())
        async with self._draft() as draft:
            pupil = draft.pupil(id)
            if draft.paused:
                raise InputError(_PAUSED)
            if pupil.attempt >= MOST_ATTEMPTS:
                raise InputError(f"You have had {MOST_ATTEMPTS} attempts at this world, which is the limit.")
            pupil.attempt += 1
            pupil.moved = False
            await self._deal(draft, [pupil])

    def view_of(self, id: str) -> dict[str, Any]:
        register, seat = self.register, self._seat(id)
        pupil, handout = register.pupils[id], register.handout
        group = handout.groups[pupil.group].name
        if seat.work.at_risk:
            seat.look()  # which tries the disk again
        answers = (seat.work.answers.get((handout.number, each), Answer()) for each in range(len(handout.questions)))
        news = f"Your teacher moved you to “{group}”, so your world started again." if pupil.moved else ""
        return {
            "id": id,
            "name": pupil.name,
            "group": group,
            "handout": handout.number,
            "attempt": pupil.attempt,
            "news": "Your saved world could not be read, so it started again." if seat.lost else news,
            "lesson": handout.lesson and handout.lesson.told(with_notes=False),
            "paused": register.paused,
            "locked": register.locked,
            "answers": [{"text": answer.text, "clock": answer.clock} for answer in answers],
            "finished": seat.work.is_finished((handout.number, pupil.attempt)),
        }

    # The teacher.

    async def arrange(
        self, joining: bool | None, paused: bool | None, locked: list[str] | None, address: str | None
    ) -> None:
        if strangers := [knob for knob in locked or [] if knob not in served().knobs]:
            raise unknown("knob", strangers[0], served().knobs)
        async with self._draft() as draft:
            draft.joining = draft.joining if joining is None else joining
            draft.paused = draft.paused if paused is None else paused
            draft.locked = draft.locked if locked is None else sorted(set(locked))
            draft.address = address or draft.address
            await self._commit(draft)
            for seat in self.seats.values():
                seat.runner.freeze(draft.paused)

    async def hand_out_lesson(self, lesson: Lesson, title: str, same_luck: bool) -> None:
        await self._hand_out(Handout(title=title, lesson=lesson, groups=lesson.groups, same_luck=same_luck), None)

    async def hand_out_world(self, save: saves.Save, title: str, groups: list[Group], same_luck: bool) -> None:
        groups = [group.model_copy(update={"name": checked_name(group.name, "A group's name")}) for group in groups]
        if len({name_key(group.name) for group in groups}) < len(groups):
            raise InputError("Two groups have the same name.")
        await self._hand_out(Handout(title=title, groups=groups or [EVERYONE], same_luck=same_luck), save)

    async def edit_pupil(self, id: str, name: str | None, group: int | None) -> None:
        """A pupil who changes group starts again, under that group's treatment."""
        async with self._draft() as draft:
            pupil = draft.pupil(id)
            if group is not None and group >= len(draft.handout.groups):
                raise InputError("There is no such group.")
            pupil.name = pupil.name if name is None else draft.free_name(name, of=pupil)
            if group is None or group == pupil.group:
                await self._commit(draft)
                return
            pupil.group = group
            pupil.attempt += 1
            pupil.moved = True
            await self._deal(draft, [pupil])

    async def reunite(self, id: str) -> str:
        async with self._draft() as draft:
            pupil = draft.pupil(id)
            pupil.reunion = code = pupil.reunion or new_code()
            await self._commit(draft)
            return code

    async def remove(self, id: str) -> None:
        """With their world, their answers and their results."""
        async with self._draft() as draft:
            del draft.pupils[draft.pupil(id).id]
            await self._commit(draft)
            seat = self.seats.pop(id)
            seat.hub.dismiss("Your teacher has removed you from the class.")
        await run_in_threadpool(seat.close)
        await run_in_threadpool(shutil.rmtree, seat.work.folder, ignore_errors=True)

    async def wall(self) -> list[dict[str, Any]]:
        await self._look()
        handout, tiles = self.register.handout, []
        for id, seat in self.seats.items():
            pupil, work = self.register.pupils[id], seat.work
            attempt = work.attempts.get((handout.number, pupil.attempt))
            tile = pupil.model_dump(include={"id", "name", "group"}) | {
                "words": [work.text(handout.number, question) for question in range(len(handout.questions))],
                "finished": work.is_finished((handout.number, pupil.attempt)),
                "edits": attempt.edits if attempt else 0,
                "here": seat.hub.watched,
                "paused": seat.runner.pace.paused,
                "trouble": seat.trouble or seat.runner.scene.run["trouble"],
                "damaged": work.damaged,
            }
            if thumbnail := seat.thumbnail:
                tile |= thumbnail._asdict() | {"dots": base64.b64encode(thumbnail.dots).decode()}
            tiles.append(tile)
        return tiles

    async def results(self, measure: str | None) -> dict[str, Any]:
        await self._look()
        handout = self.register.handout
        measure = measure or handout.measure
        if measure not in MEASURES:
            raise unknown("measure", measure, MEASURES)
        if measure not in self._results:
            standing = [counted(seat.work.attempts_at(handout.number)) for seat in self.seats.values()]
            until = handout.until or math.inf
            groups = [
                pooled(name, (each[name].series.up_to(until) for each in standing if name in each), measure)
                for name in (group.name for group in handout.groups)
            ]
            self._results[measure] = {"measure": measure, "label": MEASURES[measure].label, "groups": groups}
        return self._results[measure]

    async def sheets(self) -> list[Sheet]:
        await asyncio.gather(*(seat.measure() for seat in self.seats.values()))
        return sheets_of(self.register, {id: seat.work for id, seat in self.seats.items()})

    # Within.

    @contextlib.asynccontextmanager
    async def _draft(self) -> AsyncIterator[Register]:
        async with self._changing:
            yield self.register.model_copy(deep=True)

    async def _commit(self, draft: Register) -> None:
        await run_in_threadpool(draft.write, self.folder)
        self.register = draft
        self._results = {}

    async def _hand_out(self, handout: Handout, save: saves.Save | None) -> None:
        async with self._draft() as draft:
            before = draft.handout
            handout = handout.model_copy(update={"number": before.number + 1, "seed": chosen_seed()})
            draft.move_on(handout)
            try:
                if save:
                    await run_in_threadpool(saves.write, save, file_of(self.folder, handout))
                for group in handout.groups:  # which a latecomer may be the first to need
                    await run_in_threadpool(simulation_of, self.folder, handout, group, 0)
                await self._deal(draft, draft.pupils.values())
            finally:
                discard(file_of(self.folder, before if self.register is draft else handout))

    async def _deal(self, draft: Register, pupils: Collection[Pupil]) -> None:
        """Commit a draft in which these pupils have new worlds, once their old ones' results are on disk."""
        deals = [Deal(self.folder, draft.handout, pupil) for pupil in pupils]
        sims = [await run_in_threadpool(deal.simulation) for deal in deals]
        seats = [self.seats[pupil.id] for pupil in pupils]
        await asyncio.gather(*(seat.measure() for seat in seats))
        for seat in seats:
            await run_in_threadpool(seat.work.flush)
        await self._commit(draft)
        await asyncio.gather(*map(Seat.take, seats, deals, sims))
        self._results = {}

    def _seat(self, id: str) -> Seat:
        return self.seats[self.register.pupil(id).id]

    async def _seat_for(self, pupil: Pupil) -> Seat:
        deal = Deal(self.folder, self.register.handout, pupil)
        return await run_in_threadpool(Seat, deal, self._cores, lambda: self.register.locked)

    def _start(self, pupil: Pupil, seat: Seat) -> None:
        self.seats[pupil.id] = seat
        seat.runner.freeze(self.register.paused)
        seat.runner.start()
        seat.look()

    async def _look(self, patience: float = 0.3) -> None:
        """A world that is busy keeps its last thumbnail, and holds up nobody."""
        if time.monotonic() - self._looked > _FRESH and self.seats:
            self._looked = time.monotonic()
            await asyncio.wait([seat.look() for seat in self.seats.values()], timeout=patience)
            self._results = {}
