"""The worlds that one server has open. A world that nobody has asked for has no thread, folder or import."""

import asyncio
import logging
import threading
from collections.abc import Callable
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from ..saves.library import Library
from ..saves.store import Store
from .autosaver import Autosaver
from .habitat import Kind
from .runner import Runner
from .stage import Opening

Choice = Callable[[Store, list[str]], Opening]  # picks the first world, and may add notices

log = logging.getLogger("terrarium")


class OpenWorld:
    """One live world, with its runner and its saves."""

    def __init__(self, kind: Kind, data: Path, library: Library, choose: Choice | None, paused: bool) -> None:
        self.store = store = Store(data, kind.name)
        notices: list[str] = []
        if store.folder.name != kind.name:
            notices.append(f"Another server is using the data folder, so this one saves in {store.folder.name}.")
        if choose:
            opening = choose(store, notices)
        else:
            last = store.resume(kind.opener, notices.append)
            opening = Opening(last.world, last.session) if last else Opening(kind.fresh)
        for notice in notices:
            log.warning("%s", notice)
        self.runner = Runner(kind, opening, Autosaver(store), library, paused, " ".join(notices))
        self.advancing = asyncio.Lock()  # held by whoever is counting the ticks that it asked for
        self.runner.start()

    def close(self) -> None:
        self.runner.stop()
        self.store.close()


class OpenWorlds:
    def __init__(
        self, data: Path, kind_of: Callable[[str], Kind], paused: bool = False, library: Library | None = None
    ) -> None:
        self.data = data
        self.library = library or Library(data)
        self._kind_of = kind_of
        self._paused = paused
        self._open: dict[str, OpenWorld] = {}
        self._opening = threading.Lock()

    @property
    def compiling(self) -> bool:
        return not all(open_world.runner.ready for open_world in self._open.values())

    @property
    def unsaved(self) -> dict[str, str]:
        """Why, for each world whose last autosave failed."""
        return {world: why for world, each in self._open.items() if (why := each.runner.autosaver.trouble)}

    def open(self, world: str, choose: Choice | None = None) -> OpenWorld:
        """By default a world resumes its autosave."""
        with self._opening:
            if world not in self._open:
                self._open[world] = OpenWorld(self._kind_of(world), self.data, self.library, choose, self._paused)
            return self._open[world]

    async def get(self, world: str) -> OpenWorld:
        return self._open.get(world) or await run_in_threadpool(self.open, world)

    def close(self) -> None:
        with self._opening:
            for open_world in self._open.values():
                open_world.close()
