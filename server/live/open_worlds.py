"""The worlds that one server has open. A world that nobody has asked for has no thread, folder or import."""

import asyncio
import logging
import threading
from collections.abc import Callable
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from ..saves.store import Store
from .autosaver import Autosaver
from .habitat import Builder, Kind
from .runner import Runner

Choice = Callable[[Store, list[str]], Builder]  # picks the first world, and may add notices

log = logging.getLogger("terrarium")


class OpenWorld:
    """One live world, with its runner and its saves."""

    def __init__(self, kind: Kind, data: Path, choose: Choice | None, paused: bool) -> None:
        self.store = store = Store(data, kind.name)
        notices: list[str] = []
        if store.folder.name != kind.name:
            notices.append(f"Another server is using the data folder, so this one saves in {store.folder.name}.")
        build = choose(store, notices) if choose else store.resume(kind.opener, notices.append) or kind.fresh
        for notice in notices:
            log.warning("%s", notice)
        self.runner = Runner(kind, build, Autosaver(store), paused, " ".join(notices))
        self.advancing = asyncio.Lock()  # held by whoever is counting the ticks that it asked for
        self.runner.start()

    def close(self) -> None:
        self.runner.stop()
        self.store.close()


class OpenWorlds:
    def __init__(self, data: Path, kind_of: Callable[[str], Kind]) -> None:
        self.data = data
        self._kind_of = kind_of
        self._open: dict[str, OpenWorld] = {}
        self._opening = threading.Lock()

    @property
    def compiling(self) -> bool:
        return not all(open_world.runner.ready for open_world in self._open.values())

    def open(self, world: str, choose: Choice | None = None, paused: bool = False) -> OpenWorld:
        """By default a world resumes its autosave."""
        with self._opening:
            if world not in self._open:
                self._open[world] = OpenWorld(self._kind_of(world), self.data, choose, paused)
            return self._open[world]

    async def get(self, world: str) -> OpenWorld:
        return self._open.get(world) or await run_in_threadpool(self.open, world)

    def close(self) -> None:
        with self._opening:
            for open_world in self._open.values():
                open_world.close()
