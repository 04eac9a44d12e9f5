"""A class in session: its register, its pupils' worlds, and all that a teacher or a pupil can do to them.

Only the event loop calls it. Whatever changes the register holds `_changing`, and has written it before it returns.
"""

import asyncio
import base64
import contextlib
import json
import math
import re
import shutil
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool

from .. import saves
from ..common.commands import Command, Query
from ..common.errors import InputError, unknown
from ..common.names import checked_name, name_key
from ..common.numbers import MAX_SEED, chosen_seed
from ..habitats.evolution.commands import StartContest, StartReplay
from ..lessons.charted import MEASURES, pooled
from ..lessons.lesson import Group, Lesson
from ..live.habitat import Habitat, Replacement
from ..live.pace import Pace
from ..live.shares import Cores
from ..live.stage import Arrival, Opening
from ..saves.files import discard, write_bytes
from ..saves.session import Session
from ..saves.worldfile import from_save
from ..sim.engine import Simulation
from ..sim.knobs import KNOBS
from ..sim.recipe import make_recipe
from .guesses import Guesses
from .register import EVERYONE, Handout, Pupil, Register, matches, new_code, new_token
from .results import Sheet, as_csv, sheet_of
from .seat import Seat
from .worlds import PupilWorld, check_size, log, pupils_kind

TEACHER = "teacher"  # as the source of a command
_FIRST_SCALE = 0.6  # of the worlds that pupils have until something is handed out
_FRESH = 0.9  # seconds for which the pupils' reports will do


class Room:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.register = Register.read(folder)
        self.register.write(folder)
        self.seats: dict[str, Seat] = {}
        self._kind = pupils_kind(lambda: self.register.locked)
        self._cores = Cores()
        self._guesses = Guesses()
        self._changing = asyncio.Lock()
        self._looked = 0.0
        self._results: dict[str, dict[str, Any]] = {}  # by measure, since the last look

    async def open(self) -> None:
        """A hand-out that a crash cut short is finished."""
        async with self._change():
            for pupil in self.register.pupils.values():
                await self._seat(pupil)
            await self._deal()

    def close(self) -> None:
        for seat in self.seats.values():
            seat.close()

    @property
    def unsaved(self) -> dict[str, str]:
        troubles = ((self.register.pupils[id].name, seat.runner.autosaver.trouble) for id, seat in self.seats.items())
        return {f"{name}'s world": trouble for name, trouble in troubles if trouble}

    # A pupil.

    async def join(self, code: str, key: str, name: str, address: str) -> Pupil:
        """With the class's code or key, as someone new. With a reunion code, as whoever it was made for."""
        code = re.sub(r"[\s-]", "", code).upper()
        async with self._change() as register:
            if not matches(key, register.key):
                self._guesses.allow(address)
                if pupil := next((each for each in register.pupils.values() if matches(code, each.reunion)), None):
                    pupil.token = new_token()
                    pupil.reunion = None
                    self.seats[pupil.id].hub.dismiss("This world has moved to another device.")
                    return pupil
                if not matches(code, register.code):
                    self._guesses.note_wrong(address, code)
                    raise InputError("That is not this class's code. Check it against your teacher's screen.")
            pupil = register.enrol(name)
            try:
                await self._seat(pupil)
            except InputError:
                del register.pupils[pupil.id]
                raise
            return pupil

    def pupil_with(self, token: str) -> Pupil | None:
        return next((pupil for pupil in self.register.pupils.values() if matches(token, pupil.token)), None)

    def permit(self, command: Command) -> None:
        """What a pupil may send to their own world."""
        if self.register.paused and not isinstance(command, Query):
            raise InputError("Your teacher has paused the class.")
        if isinstance(command, StartContest | StartReplay):
            raise InputError("In a class, only the teacher can run trials on copies: they would slow everyone's world.")
        if isinstance(command, Replacement) and (self.register.handout.number or self.register.locked):
            raise InputError("Your teacher chose this world, so it stays. “Start again” gives it to you afresh.")

    async def answer(self, pupil: Pupil, handout: int, prediction: str | None, answers: list[str] | None) -> None:
        async with self._change() as register:
            if handout != register.handout.number:
                raise InputError("Your teacher has moved on to something else.")
            pupil.prediction = pupil.prediction if prediction is None else prediction
            pupil.answers = pupil.answers if answers is None else answers

    async def start_again(self, pupil: Pupil) -> None:
        async with self._change():
            pupil.dealt = -1
            await self._deal()

    def view_of(self, pupil: Pupil) -> dict[str, Any]:
        handout = self.register.handout
        return {
            "name": pupil.name,
            "group": handout.groups[pupil.group].name,
            "handout": handout.number,
            "lesson": handout.lesson and handout.lesson.told(with_notes=False),
            "paused": self.register.paused,
            "locked": self.register.locked,
            "prediction": pupil.prediction,
            "answers": pupil.answers,
        }

    # The teacher.

    async def arrange(self, joining: bool | None, paused: bool | None, locked: list[str] | None) -> None:
        if strangers := [knob for knob in locked or [] if knob not in KNOBS]:
            raise unknown("knob", strangers[0], KNOBS)
        async with self._change() as register:
            register.joining = register.joining if joining is None else joining
            register.paused = register.paused if paused is None else paused
            register.locked = register.locked if locked is None else sorted(set(locked))
            for seat in self.seats.values():
                seat.runner.freeze(register.paused)

    async def hand_out_lesson(self, lesson: Lesson, same_luck: bool) -> None:
        handout = Handout(title=lesson.title, lesson=lesson, groups=lesson.groups, same_luck=same_luck)
        await self._hand_out(handout, None, lesson.locked())

    async def hand_out_world(self, save: saves.Save, title: str, groups: list[Group], same_luck: bool) -> None:
        groups = [group.model_copy(update={"name": checked_name(group.name, "A group's name")}) for group in groups]
        if len({name_key(group.name) for group in groups}) < len(groups):
            raise InputError("Two groups have the same name.")
        handout = Handout(title=title, groups=groups or [EVERYONE], same_luck=same_luck)
        await self._hand_out(handout, save, sorted({knob for group in groups for knob in group.knobs}))

    async def edit_pupil(self, id: str, name: str | None, group: int | None) -> None:
        """A pupil who changes group starts again, under that group's treatment."""
        async with self._change() as register:
            pupil = register.pupil(id)
            if group is not None and group >= len(register.handout.groups):
                raise InputError("There is no such group.")
            pupil.name = pupil.name if name is None else register.free_name(name, of=pupil)
            if group is not None and group != pupil.group:
                pupil.group = group
                pupil.dealt = -1
                await self._deal()

    async def reunite(self, id: str) -> str:
        async with self._change() as register:
            pupil = register.pupil(id)
            pupil.reunion = code = pupil.reunion or new_code()
            return code

    async def remove(self, id: str) -> None:
        """With their world, their answers and their results."""
        async with self._change() as register:
            del register.pupils[register.pupil(id).id]
            seat = self.seats.pop(id)
            seat.hub.dismiss("Your teacher has removed you from the class.")
        await run_in_threadpool(seat.close)
        await run_in_threadpool(shutil.rmtree, seat.folder, ignore_errors=True)

    async def wall(self) -> list[dict[str, Any]]:
        await self._look()
        tiles = []
        for id, seat in self.seats.items():
            tile = self.register.pupils[id].model_dump(include={"id", "name", "group", "prediction", "answers"})
            tile |= {
                "here": seat.hub.watched,
                "trouble": seat.runner.scene.run["trouble"] or seat.runner.autosaver.trouble,
            }
            if report := seat.report:
                tile |= {"tick": report.tick, "pop": report.pop, "edits": report.edits, "aspect": report.aspect}
                tile["dots"] = base64.b64encode(report.dots).decode()
            tiles.append(tile | {"paused": seat.runner.pace.paused})
        return tiles

    async def results(self, measure: str | None) -> dict[str, Any]:
        await self._look()
        handout, pupils = self.register.handout, self.register.pupils
        measure = measure or (handout.lesson.look.measure if handout.lesson else "creatures")
        if measure not in MEASURES:
            raise unknown("measure", measure, MEASURES)
        if measure not in self._results:
            until = handout.lesson.run.ticks if handout.lesson else math.inf
            worlds = [(pupils[id].group, seat.report.series) for id, seat in self.seats.items() if seat.report]
            groups = [
                pooled(group.name, [series for its, series in worlds if its == number], measure, until)
                for number, group in enumerate(handout.groups)
            ]
            self._results[measure] = {"measure": measure, "label": MEASURES[measure].label, "groups": groups}
        return self._results[measure]

    async def csv(self) -> str:
        async with self._changing:
            present = await self._sheets()
            paths = [path for seat in self.seats.values() for path in seat.folder.glob("results-*.json")]
            earlier = await run_in_threadpool(lambda: [json.loads(path.read_bytes()) for path in paths])
            sheets = [sheet for sheet in earlier if sheet["handout"] < self.register.handout.number] + present
            return await run_in_threadpool(as_csv, sorted(sheets, key=lambda sheet: sheet["handout"]), self.register)

    # Within.

    @contextlib.asynccontextmanager
    async def _change(self) -> AsyncIterator[Register]:
        async with self._changing:
            yield self.register
            await run_in_threadpool(self.register.write, self.folder)

    async def _hand_out(self, handout: Handout, save: saves.Save | None, locked: list[str]) -> None:
        async with self._change() as register:
            before = register.handout
            handout = handout.model_copy(update={"number": before.number + 1, "seed": chosen_seed()})
            if save:
                await run_in_threadpool(saves.write, save, self._file_of(handout))
            for group in handout.groups:  # any refusal comes before anyone's world has gone
                await run_in_threadpool(self._world_for, handout, group, 0)
            for sheet in await self._sheets() if before.number else ():  # what came before the first was only play
                path = self.seats[sheet["pupil"]].folder / f"results-{before.number}.json"
                await run_in_threadpool(write_bytes, json.dumps(sheet).encode(), path)

            regrouped = [group.name for group in handout.groups] != [group.name for group in before.groups]
            for place, pupil in enumerate(register.pupils.values()):
                pupil.group = place % len(handout.groups) if regrouped else pupil.group
                pupil.prediction = ""
                pupil.answers = []
            treatments = before.lesson.locked() if before.lesson else [k for each in before.groups for k in each.knobs]
            register.locked = sorted(set(register.locked) - set(treatments) | set(locked))
            register.handout = handout
            await run_in_threadpool(register.write, self.folder)
            await self._deal()
            discard(self._file_of(before))

    async def _seat(self, pupil: Pupil) -> None:
        arrival = self._arrival_for(pupil)
        first = Opening(arrival.build, arrival.session)
        seat = await run_in_threadpool(Seat, self._kind, self.folder / "pupils" / pupil.id, self._cores, first)
        seat.runner.freeze(self.register.paused)
        seat.runner.start()
        pupil.dealt = pupil.dealt if seat.resumed else self.register.handout.number
        self.seats[pupil.id] = seat

    async def _deal(self) -> None:
        """Give the present hand-out to whoever does not have it."""
        number = self.register.handout.number
        for pupil in self.register.pupils.values():
            if pupil.dealt != number:
                seat = self.seats[pupil.id]
                await asyncio.wrap_future(seat.runner.admit(self._arrival_for(pupil)))
                seat.report = None
                pupil.dealt = number
        self._looked = 0

    def _arrival_for(self, pupil: Pupil) -> Arrival:
        handout = self.register.handout
        group, luck = handout.groups[pupil.group], 0 if handout.same_luck and handout.number else pupil.number
        pace = Pace(paused=handout.number > 0)
        pace.chosen = True
        if lesson := handout.lesson:
            pace.speed = lesson.run.speed
            pace.stop_at = lesson.run.ticks
        return Arrival(lambda: self._world_for(handout, group, luck), session=Session({"pace": pace.setting()}))

    def _world_for(self, handout: Handout, group: Group, luck: int) -> Habitat:
        """Luck 0 is the same for all. For the teacher's world, it is that world's own future."""
        seed = (handout.seed + luck) % (MAX_SEED + 1)
        if handout.lesson:
            check_size(handout.lesson.recipe(group, seed).rules)
            sim = handout.lesson.create(group, seed)
        elif handout.number:
            sim = Simulation(from_save(saves.read(self._file_of(handout)), log.warning))
            sim.set_rules(group.knobs, TEACHER)
            sim.tally["seed"] = seed if luck else sim.tally["seed"]
        else:
            sim = Simulation.create(make_recipe(seed=seed, scale=_FIRST_SCALE))
        check_size(sim.rules, sim.pop)
        return PupilWorld(sim, lambda: self.register.locked)

    def _file_of(self, handout: Handout) -> Path:
        return self.folder / f"handout-{handout.number}.terrarium"

    async def _look(self, patience: float = 0.3) -> None:
        """A world that is busy keeps its last report, and holds up nobody."""
        if time.monotonic() - self._looked > _FRESH and self.seats:
            self._looked = time.monotonic()
            await asyncio.wait([seat.look() for seat in self.seats.values()], timeout=patience)
            self._results = {}

    async def _sheets(self) -> list[Sheet]:
        self._looked = 0
        await self._look(patience=60)
        handout, pupils = self.register.handout, self.register.pupils
        return [sheet_of(pupils[id], handout, seat.report) for id, seat in self.seats.items() if seat.report]
