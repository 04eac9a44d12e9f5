"""One pupil's world, running."""

import asyncio
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from ..hub import Hub
from ..live.autosaver import Autosaver
from ..live.habitat import Kind
from ..live.runner import Runner
from ..live.shares import Cores, Share
from ..live.stage import Opening
from ..saves.store import Store
from .worlds import PupilWorld, Report, log

MOST_VIEWERS = 6  # the pupil's tabs, the teacher's and the projector
_AUTOSAVE_EVERY = 60.0  # seconds; an edit is still saved at once


class Seat:
    def __init__(self, kind: Kind, folder: Path, cores: Cores, first: Opening) -> None:
        """`first` is for a pupil who has no world yet."""
        self.folder = folder
        self.report: Report | None = None  # the latest
        self._store = Store(folder, kind.name)
        self._share = Share(cores)
        self._asked: Future[Any] | None = None
        last = self._store.resume(kind.opener, log.warning)
        self.resumed = last is not None
        opening = Opening(last.world, last.session) if last else first
        self.runner = Runner(kind, opening, Autosaver(self._store, _AUTOSAVE_EVERY), share=self._share)
        self.hub = Hub(self.runner, MOST_VIEWERS)

    def look(self) -> "asyncio.Future[Any]":
        """Bring `report` up to date. A busy world is not asked twice."""

        def report(world: Any) -> None:
            assert isinstance(world, PupilWorld)
            self.report = world.report()

        if self._asked is None or self._asked.done():
            self._asked = self.runner.call(report)
        return asyncio.wrap_future(self._asked)

    def close(self) -> None:
        self.runner.stop()
        self._share.close()
        self._store.close()
