"""Going back. Any tick within reach is a keyframe plus the logged edits after it, replayed exactly."""

import copy
import json
import secrets
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...common.errors import InputError
from ..archive import pack, packed_size, unpack
from ..engine import Simulation
from .commands import Edit

BUDGET = 256 * 2**20  # bytes, for keyframes and the log together
DISK_BUDGET = 6 * 2**30  # instead, for a world whose keyframes are over an eighth of that
KEYFRAME_EVERY = 1000  # ticks
_MOST_REPLAY = 10_000_000  # creature-ticks between keyframes, once thinned: a few seconds

Spill = Callable[[dict[str, Any], int], dict[str, Any] | None]  # moves a body of this size to disk, if it can


@dataclass(frozen=True, eq=False)
class Keyframe:
    tick: int
    edits: int  # how many had been made by then
    body: dict[str, Any]
    size: int
    name: str = field(default_factory=lambda: secrets.token_hex(8))  # on disk

    @property
    def last_event(self) -> int:
        return int(self.body["events"][-1]["number"]) if self.body["events"] else 0


class Logged(NamedTuple):
    tick: int
    command: Edit
    source: str
    line: str  # all that, as JSON

    @classmethod
    def of(cls, tick: int, command: Edit, source: str) -> "Logged":
        message = {"type": command.name} | command.model_dump(mode="json")
        return cls(tick, command, source, json.dumps({"tick": tick, "command": message, "source": source}))

    @property
    def size(self) -> int:
        return 1000 + 2 * len(self.line)


class Ghost(NamedTuple):
    """A future that was left for another."""

    forked: int
    history: dict[str, Any]


class Timeline:
    """Step and edit the simulation only through this."""

    def __init__(self, sim: Simulation, budget: int = BUDGET, spill: Spill | None = None) -> None:
        self.sim = sim
        self.spill = spill
        self.end: Keyframe | None = None  # the furthest that the world has been, while it is not there
        self.ghost: Ghost | None = None
        self.budget = budget
        self.keyframes: list[Keyframe] = []
        self.log: list[Logged] = []
        self._log_size = 0
        self._forgotten = self._made = 0  # edits before the log's first, and before the present
        self._mark()

    @property
    def earliest(self) -> int:
        return self.keyframes[0].tick if self.keyframes else self.sim.tick

    @property
    def latest(self) -> int:
        return self.end.tick if self.end else self.sim.tick

    @property
    def size(self) -> int:
        return sum(keyframe.size for keyframe in self.keyframes) + self._log_size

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
        if self.keyframes:
            self.log.append(Logged.of(self.sim.tick, command, source))
            self._log_size += self.log[-1].size
            self._made += 1
            if self._log_size > self.budget / 8:
                self._mark()
        return result

    def remember(self, keyframes: list[Keyframe], log: list[Logged]) -> None:
        """Give a world that has just been opened its past: keyframes, and every edit since the first of them."""
        self._forgotten = keyframes[0].edits
        self._made = self._forgotten + len(log)
        self.log = log
        self._log_size = sum(edit.size for edit in log)
        present = [replace(each, edits=self._made) for each in self.keyframes if each.tick > keyframes[-1].tick]
        self.keyframes = keyframes + present

    def rehearsal(self) -> "Timeline":
        """A copy with the same future, edits to come included, that keeps no past."""
        twin = self.copy(self.sim.copy())
        twin.spill, twin.keyframes, twin.budget = None, [], 0
        return twin

    def copy(self, sim: Simulation) -> "Timeline":
        """The same past, for a copy of its world."""
        twin = copy.copy(self)
        twin.sim, twin.log, twin.keyframes = sim, self.log.copy(), self.keyframes.copy()
        return twin

    def fork(self) -> None:
        """Give up what has happened after the present."""
        if self.end:
            self.ghost, self.end = Ghost(self.sim.tick, self.end.body["history"]), None
            self.keyframes = [each for each in self.keyframes if (each.tick, each.edits) <= (self.sim.tick, self._made)]
            del self.log[self._made - self._forgotten :]
            self._log_size = sum(edit.size for edit in self.log)

    def seek(self, tick: int) -> None:
        """Go to a tick, as it was after that tick's edits."""
        self.step(self.approach(tick))

    def approach(self, tick: int) -> int:
        """Go as near as takes no replay. Returns how many ticks are then left to step."""
        if not self.keyframes:
            raise InputError("This world is too large to rewind in the room that there is.")
        if not self.earliest <= tick <= self.latest:
            raise InputError(f"The timeline reaches from tick {self.earliest} to {self.latest}, not to {tick}.")
        if tick == self.sim.tick:
            self._replay()
            return 0
        self.end = self.end or self._keyframe()
        keyframes = [*self.keyframes, self.end]
        keyframe = keyframes[bisect_right(keyframes, tick, key=lambda each: each.tick) - 1]
        if not keyframe.tick <= self.sim.tick <= tick:
            self.sim.adopt(unpack(keyframe.body, self.sim.laws))
            self._made = keyframe.edits
            self._replay()
        return tick - self.sim.tick

    def seek_start(self) -> None:
        """Go to the earliest tick, as it was before that tick's edits."""
        self.seek(self.earliest)
        first = self.keyframes[0]
        if self._made > first.edits:
            self.end = self.end or self._keyframe()
            self.sim.adopt(unpack(first.body, self.sim.laws))
            self._made = first.edits

    def before(self, tick: int, since: int) -> tuple[Keyframe | None, list[Logged]]:
        """The last keyframe from before a tick and before every edit `since`, or else the earliest; and its edits."""
        made = self.log[: self._made - self._forgotten]
        first = self._forgotten + sum(edit.tick < since for edit in made)
        earlier = [each for each in self.keyframes if each.tick <= tick and each.edits <= first] or self.keyframes[:1]
        return (earlier[-1], made[earlier[-1].edits - self._forgotten :]) if earlier else (None, [])

    def _next_edit(self) -> Logged | None:
        place = self._made - self._forgotten
        return self.log[place] if place < len(self.log) else None

    def _replay(self) -> None:
        while (edit := self._next_edit()) and edit.tick == self.sim.tick:
            edit.command.apply(self.sim, edit.source)
            self._made += 1
        if self.end and self.sim.tick == self.end.tick:
            self.end = None

    def _keyframe_size(self) -> int:
        return packed_size(self.sim.parts(tidy=False))

    def _keyframe(self) -> Keyframe:
        body = pack(self.sim.parts())
        return Keyframe(self.sim.tick, self._made, body, self._keyframe_size())

    def _mark(self) -> None:
        keyframes = self.keyframes
        budget = self.budget
        if self._keyframe_size() <= budget / (8 if self.spill else 4):
            keyframes.append(self._keyframe())
        elif self.spill:
            budget = DISK_BUDGET
            keyframe = self._keyframe()
            if body := self.spill(keyframe.body, keyframe.size):
                keyframes.append(replace(keyframe, body=body))
            else:
                del keyframes[:1]  # which makes room for the next
        else:
            keyframes.clear()
        # One keyframe's room stays free, for `end`.
        while len(keyframes) > 1 and self.size + keyframes[-1].size > budget:
            del keyframes[self._least_missed()]
            self._trim_log()
        while len(keyframes) > 1 and self._log_size > self.budget / 8:
            del keyframes[0]
            self._trim_log()
        self._trim_log()

    def _least_missed(self) -> int:
        """The past thins out with its distance, until replays would take too long; then the oldest goes."""
        ticks = [keyframe.tick for keyframe in self.keyframes]
        gaps = {place: ticks[place + 1] - ticks[place - 1] for place in range(1, len(ticks) - 1)}
        bearable = [place for place, gap in gaps.items() if gap * (self.sim.pop + 100) <= _MOST_REPLAY]
        return min(bearable, key=lambda place: gaps[place] / (ticks[-1] - ticks[place] + 1), default=0)

    def _trim_log(self) -> None:
        first = self.keyframes[0].edits if self.keyframes else self._made
        self._log_size -= sum(edit.size for edit in self.log[: first - self._forgotten])
        del self.log[: first - self._forgotten]
        self._forgotten = first
