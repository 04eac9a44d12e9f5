"""A tool's hold on one live world: the page's own commands, awaited."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import Any, Self, TypeVar

from starlette.concurrency import run_in_threadpool

from ..common.commands import Command
from ..common.errors import InputError
from ..live.open_worlds import OpenWorld
from ..live.pace import Pause, Rate, Step
from .tool import Caller

T = TypeVar("T")

SOURCE = "agent"
_REPORT_EVERY = 0.25  # seconds


class WorldClient:
    def __init__(self, open_world: OpenWorld) -> None:
        self.open_world, self.runner = open_world, open_world.runner

    @classmethod
    async def of(cls, caller: Caller, world: str) -> Self:
        assert caller.open_worlds
        return cls(await caller.open_worlds.get(world))

    async def send(self, command: Command) -> Any:
        return await asyncio.wrap_future(self.runner.submit(command, SOURCE))

    async def read(self, look: Callable[[Any], T]) -> T:
        result: T = await asyncio.wrap_future(self.runner.call(look))
        return result

    async def replace(self, command: Command) -> None:
        """The new world stands still, unless it is refused; then the old one goes on as it was."""
        await asyncio.wrap_future(self.runner.submit(command, SOURCE, then=Pause()))

    async def autorun(self, enabled: bool, rate: float | None) -> None:
        if rate is not None:
            await self.send(Rate(rate=rate))
        await self.send(Pause(paused=not enabled))

    @contextlib.asynccontextmanager
    async def advancing(self) -> AsyncIterator[None]:
        """One advance at a time. The world is paused for it, and stops where it is if the call is cancelled."""
        async with self.open_world.advancing:
            try:
                await asyncio.wrap_future(self.runner.hold(self, Pause(), SOURCE))
                yield
            finally:
                self.runner.let_go(self)

    async def step(self, ticks: int, meter: "Meter") -> None:
        start, done = await self.read(lambda habitat: habitat.tick), meter.done
        if await asyncio.wrap_future(self.runner.hold(self, Step(ticks=ticks), SOURCE)):
            rested = asyncio.wrap_future(self.runner.rested())
            while not (await asyncio.wait([rested], timeout=_REPORT_EVERY))[0]:
                await meter.reach(done + await self.read(lambda habitat: habitat.tick) - start)
        held, tick = await self.read(lambda habitat: (self.runner.holder is self, habitat.tick))
        if not held or tick != start + ticks:
            cause = self.runner.trouble or "Someone paused, stepped or replaced the world meanwhile."
            raise InputError(f"The advance stopped at {meter.unit} {tick:,}. {cause} Check its status before going on.")
        await meter.reach(done + ticks)


class Meter:
    """A long call's progress, reported a few times a second and never backwards."""

    def __init__(self, caller: Caller, total: int, unit: str) -> None:
        self.done, self.unit = 0, unit
        self._caller, self._total, self._due = caller, total, 0.0

    async def reach(self, done: int) -> None:
        if done > self.done:
            self.done = min(done, self._total)
            if time.monotonic() >= self._due or done == self._total:
                self._due = time.monotonic() + _REPORT_EVERY
                await self._caller.progress(self.done, self._total, f"{self.done:,} of {self._total:,} {self.unit}s")

    async def work(self, step: Callable[[int], T], ticks: int, batch: int) -> list[T]:
        """Step a copy on a worker thread, in batches between which the call can be cancelled."""
        results = []
        for part in legs(ticks, batch):
            results.append(await run_in_threadpool(step, part))
            await self.reach(self.done + part)
        return results


def legs(total: int, each: int) -> list[int]:
    return [min(each, total - done) for done in range(0, total, each)]
