"""Going back. Any tick within reach is a keyframe plus the logged edits after it, replayed exactly."""

import copy
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..common.errors import InputError
from .archive import Parts, pack, packed_size, unpack
from .commands import Edit
from .engine import Simulation

BUDGET = 256 * 2**20  # bytes, for keyframes and the log together
KEYFRAME_EVERY = 1000  # ticks
_MOST_REPLAY = 10_000_000  # creature-ticks between keyframes, once thinned: a few seconds


@dataclass(frozen=True, eq=False)
class Keyframe:
    tick: int
    edits: int  # how many had been made by then
    body: dict[str, Any]
    size: int


class _Logged(NamedTuple):
    tick: int
    command: Edit
    source: str
    size: int


class Ghost(NamedTuple):
    """A future that was left for another."""

    forked: int
    history: dict[str, Any]


class Timeline:
    """Step and edit the simulation only through this."""

    def __init__(self, sim: Simulation, budget: int = BUDGET) -> None:
        self.sim = sim
        self.end: Keyframe | None = None  # the furthest that the world has been, while it is not there
        self.ghost: Ghost | None = None
        self._budget = budget
        self._keyframes: list[Keyframe] = []
        self._log: list[_Logged] = []
        self._log_size = 0
        self._forgotten = self._made = 0  # edits before the log's first, and before the present
        self._mark()

    @property
    def earliest(self) -> int:
        return self._keyframes[0].tick if self._keyframes else self.sim.tick

    @property
    def latest(self) -> int:
        return self.end.tick if self.end else self.sim.tick

    @property
    def size(self) -> int:
        return sum(keyframe.size for keyframe in self._keyframes) + self._log_size

    def step(self, ticks: int) -> None:
        sim, goal = self.sim, self.sim.tick + ticks
        while sim.tick < goal:
            stops = [goal, sim.tick - sim.tick % KEYFRAME_EVERY + KEYFRAME_EVERY]
            if self.end:
                stops.append((self._next_edit() or self.end).tick)
            sim.step(min(stops) - sim.tick)
            self._replay()
            if not self.end and sim.tick % KEYFRAME_EVERY == 0:
                self._mark()

    def edit(self, command: Edit, source: str) -> object:
        """Do something that a replay must do again. In the past, that forks the future."""
        changed, result = command.apply(self.sim, source)
        if not changed:
            return result
        self.fork()
        if self._keyframes:
            size = 1000 + 2 * len(repr(command))
            self._log.append(_Logged(self.sim.tick, command, source, size))
            self._log_size += size
            self._made += 1
            if self._log_size > self._budget / 8:
                self._mark()
        return result

    def rehearsal(self) -> "Timeline":
        """A copy with the same future, edits to come included, that keeps no past."""
        twin = copy.copy(self)
        twin.sim, twin._log, twin._keyframes, twin._budget = self.sim.copy(), self._log.copy(), [], 0
        return twin

    def fork(self) -> None:
        """Give up what has happened after the present."""
        if self.end:
            self.ghost, self.end = Ghost(self.sim.tick, self.end.body["history"]), None
            self._keyframes = [
                each for each in self._keyframes if (each.tick, each.edits) <= (self.sim.tick, self._made)
            ]
            del self._log[self._made - self._forgotten :]
            self._log_size = sum(edit.size for edit in self._log)

    def seek(self, tick: int) -> None:
        """Go to a tick, as it was after that tick's edits."""
        if not self._keyframes:
            raise InputError("This world is too large to rewind.")
        if not self.earliest <= tick <= self.latest:
            raise InputError(f"The timeline reaches from tick {self.earliest} to {self.latest}, not to {tick}.")
        if tick == self.sim.tick:
            return
        self.end = self.end or self._keyframe()
        keyframes = [*self._keyframes, self.end]
        keyframe = keyframes[bisect_right(keyframes, tick, key=lambda each: each.tick) - 1]
        if not keyframe.tick <= self.sim.tick <= tick:
            self.sim.adopt(unpack(keyframe.body))
            self._made = keyframe.edits
            self._replay()
        self.step(tick - self.sim.tick)

    def _next_edit(self) -> _Logged | None:
        place = self._made - self._forgotten
        return self._log[place] if place < len(self._log) else None

    def _replay(self) -> None:
        while (edit := self._next_edit()) and edit.tick == self.sim.tick:
            edit.command.apply(self.sim, edit.source)
            self._made += 1
        if self.end and self.sim.tick == self.end.tick:
            self.end = None

    def _keyframe_size(self) -> int:
        sim = self.sim
        return packed_size(Parts(sim.preset, sim.rules, sim.state, sim.event_log, sim.taxonomy))

    def _keyframe(self) -> Keyframe:
        body = pack(self.sim.parts())
        return Keyframe(self.sim.tick, self._made, body, self._keyframe_size())

    def _mark(self) -> None:
        keyframes = self._keyframes
        if self._keyframe_size() > self._budget / 4:
            keyframes.clear()
        else:
            keyframes.append(self._keyframe())
        # One keyframe's room stays free, for `end`.
        while len(keyframes) > 1 and self.size + keyframes[-1].size > self._budget:
            del keyframes[self._least_missed()]
            self._trim_log()
        while len(keyframes) > 1 and self._log_size > self._budget / 8:
            del keyframes[0]
            self._trim_log()
        self._trim_log()

    def _least_missed(self) -> int:
        """The past thins out with its distance, until replays would take too long; then the oldest goes."""
        ticks = [keyframe.tick for keyframe in self._keyframes]
        gaps = {place: ticks[place + 1] - ticks[place - 1] for place in range(1, len(ticks) - 1)}
        bearable = [place for place, gap in gaps.items() if gap * (self.sim.pop + 100) <= _MOST_REPLAY]
        return min(bearable, key=lambda place: gaps[place] / (ticks[-1] - ticks[place] + 1), default=0)

    def _trim_log(self) -> None:
        first = self._keyframes[0].edits if self._keyframes else self._made
        self._log_size -= sum(edit.size for edit in self._log[: first - self._forgotten])
        del self._log[: first - self._forgotten]
        self._forgotten = first
