"""One pupil's place: their running world, and the work that it leaves."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Any

from ..common.errors import InputError
from ..habitats.evolution import EVOLUTION
from ..habitats.evolution.commands import NewWorld
from ..habitats.evolution.recording import Recording
from ..hub import Hub
from ..live.autosaver import Autosaver, cause_of
from ..live.habitat import Builder, Habitat, Kind
from ..live.runner import Runner
from ..live.shares import Cores, Share
from ..live.stage import Arrival, Opening
from ..saves import Save
from ..saves.store import Copy, Store
from ..sim.engine import Simulation
from ..sim.records.provenance import provenance
from .dealing import Deal, chosen, restorer
from .upgrade import with_recording
from .work import Attempt, Work
from .worlds import PupilWorld, Thumbnail

MOST_VIEWERS = 6  # the pupil's tabs, the teacher's and the projector
_AUTOSAVE_EVERY = 60.0  # seconds; an edit is still saved at once

log = logging.getLogger("terrarium")


class _Unhurried(Autosaver):
    """A world that was dealt can be dealt again, so it need not be on disk before it arrives."""

    def save_now(self, copy: Copy) -> None:
        self.touch(edited=True)


class Seat:
    def __init__(self, deal: Deal, cores: Cores, locked: Callable[[], Collection[str]]) -> None:
        """It resumes its saved world only if that is the very attempt that `deal` names."""
        folder = deal.folder / "pupils" / deal.pupil.id
        self.thumbnail: Thumbnail | None = None  # the latest
        self.lost = False  # whether the present world stands in for one that could not be read
        self._deal = deal
        self._locked = locked
        self._trouble = ""
        self._asked: Future[Any] | None = None
        self._store = Store(folder, EVOLUTION.name)
        self._share = Share(cores)
        self.work = Work(folder)
        kind = self._kind()
        self.runner = Runner(kind, self._opening(kind), _Unhurried(self._store, _AUTOSAVE_EVERY), share=self._share)
        self.hub = Hub(self.runner, MOST_VIEWERS)

    @property
    def trouble(self) -> str:
        return self._trouble if self.work.at_risk else self.runner.autosaver.trouble

    def look(self) -> "asyncio.Future[Any]":
        """Bring `thumbnail` and `work` up to date. A busy world is not asked twice."""
        if self._asked is None or self._asked.done():
            self._asked = self.runner.call(self._note)
        return asyncio.wrap_future(self._asked)

    async def measure(self) -> None:
        """Bring `work` right up to date. A world that never opened has nothing to add."""
        with contextlib.suppress(InputError):
            await asyncio.wrap_future(self.runner.call(self._note))

    async def take(self, deal: Deal, sim: Simulation) -> None:
        """It needs no disk, so it is never refused."""
        await self.measure()
        self._deal = deal
        self.lost = False
        with contextlib.suppress(InputError):  # the runner never opened, and its tile says why
            await asyncio.wrap_future(self.runner.admit(Arrival(lambda: self._begun(sim), session=deal.session())))
        await self.measure()

    def close(self) -> None:
        self.runner.stop()
        self._flush()
        self._share.close()
        self._store.close()

    def _opening(self, kind: Kind) -> Opening:
        troubles: list[str] = []
        deal = self._deal
        if last := self._store.resume(kind.opener, troubles.append):
            session = with_recording(last.session, deal.run, deal.pupil.unlabelled)
            recording = session.facts.get("past", {}).get("recording")
            if recording and recording["label"] == deal.run.label:
                return Opening(last.world, session)
            self.lost = not recording
        self.lost |= bool(troubles)
        for trouble in troubles:
            log.warning("%s", trouble)
        return Opening(kind.fresh, deal.session())

    def _kind(self) -> Kind:
        begun = self._begun

        class NewPupilWorld(NewWorld):
            def build(self) -> Habitat:
                return begun(chosen(self))

        def opener(save: Save) -> Builder:
            restore = restorer(save)
            return lambda: PupilWorld(restore(), self._locked, self._note)

        first = self._deal
        commands = [NewPupilWorld if command is NewWorld else command for command in EVOLUTION.commands]
        return Kind(
            EVOLUTION.name, commands, EVOLUTION.encoder, opener, lambda: begun(first.simulation()), needs_audience=True
        )

    def _begun(self, sim: Simulation) -> PupilWorld:
        world = PupilWorld(sim, self._locked, self._note)
        world.recording = Recording.begin(self._deal.run, sim)
        return world

    def _note(self, world: PupilWorld) -> None:
        """On the world's own thread. A finished run goes to disk at once, or as soon as the disk will have it."""
        recording = world.recording
        assert recording
        label, until = recording.run
        finished = recording.finished if until else None
        attempt = Attempt(
            str(label["group"]), provenance(world.sim)["seed"], recording.edits, finished, recording.series()
        )
        self.work.note((int(label["handout"]), int(label["attempt"])), attempt)
        self.thumbnail = world.thumbnail()
        if self.work.at_risk:
            self._flush()

    def _flush(self) -> None:
        try:
            self.work.flush()
        except OSError as error:
            self._trouble = f"The result is not saved yet: {cause_of(error)}."
