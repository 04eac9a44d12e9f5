"""A restless user on a real server, who checks that no world is ever lost: the property test, and the kills."""

import contextlib
import itertools
import random
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any

import httpx2
from websockets.exceptions import WebSocketException

from ...habitats import HOME, WORLDS
from ..live import serving, wait_for
from .trial import Figures, Trial

EDITS_LAST_WITHIN = 2.0  # seconds
_NEW: dict[str, dict[str, Any]] = {HOME: {"preset": "classic", "scale": 0.6}, "life": {"random_fill": 0.3}}


@dataclass(frozen=True)
class State:
    world: str
    tick: int = field(compare=False)
    hash: str
    listed: int  # the tick that the library gives, which for the island is its step


class Wanderer:
    """Every world stays paused, so that it is known to the bit."""

    def __init__(self, data: Path, seed: int) -> None:
        self.chance = random.Random(seed)
        self.left: set[State] = set()  # and not deleted
        self.faults: list[str] = []
        self.acts = 0
        self._data = data
        self._running = contextlib.ExitStack()
        self._lives: dict[str, list[tuple[float, State]]] = {}  # each world's answered states since it arrived
        self._unanswered = ""  # the world that an act is under way on
        self._run: int | None = None
        self.start()

    def start(self) -> None:
        self.server = self._running.enter_context(serving(self._data, "--paused")).ready()
        self.http = self._running.enter_context(httpx2.Client(base_url=self.server.url, trust_env=False, timeout=120))

    def close(self) -> None:
        self._running.close()

    def state(self, world: str) -> State:
        status = self.server.ready(_suffix(world)[1:]).status(_suffix(world)[1:])
        tick, digest = ("generation", "state_hash") if world == "life" else ("tick", "hash")
        return State(world, status[tick], status[digest], status["step" if world == "island" else tick])

    def library(self) -> dict[str, State]:
        cards = self.http.get("/api/library").raise_for_status().json()["worlds"]
        return {card["id"]: State(card["world"], card["tick"], card["hash"], card["tick"]) for card in cards}

    def act(self) -> None:
        acts: list[Callable[[str], object]] = [*[self.step, self.new] * 2, self.load, self.open, self.delete]
        world = self.chance.choice([HOME, HOME, *WORLDS])
        acts += [self.fork, self.refused_edits, self.fork, self.watch, self.edit] if world == HOME else []
        self._lives.setdefault(world, [(0, self.state(world))])
        self._unanswered = world
        self.chance.choice(acts)(world)
        self._lives[world].append((time.monotonic(), self.state(world)))
        self._unanswered = ""
        self.acts += 1

    def step(self, world: str) -> None:
        self._step_to(world, self.state(world).tick + self.chance.randint(1, 40 if world == HOME else 4))

    def _step_to(self, world: str, tick: int) -> None:
        self.command(world, "step", ticks=tick - self.state(world).tick)
        with contextlib.suppress(TimeoutError):  # the bug or the rabbit may have died
            wait_for(lambda: self.state(world).tick == tick, 30 if world == HOME else 3)

    def edit(self, world: str) -> None:
        self.command(world, "set", rules={"food.energy": self.chance.randint(30, 50)})

    def new(self, world: str) -> None:
        seed = self.chance.randrange(6)
        self._replace(world, lambda: self.command(world, "new", seed=seed, **_NEW.get(world, {})))

    def load(self, world: str) -> None:
        if id := self._some_entry(world):
            save = self.http.get(f"/api/library/{id}/world").content
            self._replace(world, lambda: self.http.put(f"/api{_suffix(world)}/world", content=save).raise_for_status())

    def open(self, world: str) -> None:
        if id := self._some_entry(world):
            self._open(id, self.library()[id])

    def delete(self, world: str) -> None:
        if id := self._some_entry(world):
            self.left.discard(self.library()[id])
            self.http.delete(f"/api/library/{id}").raise_for_status()

    def fork(self, world: str) -> None:
        if (before := self.state(world)).tick:
            self.command(world, "rewind", tick=before.tick - 1)
            rewound = self.state(world) != before  # a loaded save has no past
            self.command(world, "sow", x=9, y=9)
            self.left |= {before} if rewound else set()

    def refused_edits(self, world: str) -> None:
        before, shelved = self.state(world), self.library()
        self.command(world, "rewind", tick=0)
        for _ in range(6):
            self.command(world, "set", refused=True, rules={"food.spawnPerTick": -1})
        self.command(world, "set", rules={})
        self.command(world, "rewind")
        self._expect((self.state(world), self.library()) == (before, shelved), "A refused edit changed something.")

    def watch(self, world: str) -> None:
        before, shelved = self.state(world), self.library()
        for _ in range(self.chance.randint(1, 6)):
            self.http.post(f"/game/runs/{self._practice_run()}/watch", json={}).raise_for_status()
        self.command(world, "endVisit")
        self._expect((self.state(world), self.library()) == (before, shelved), "Watching displaced a world.")

    def restart(self) -> None:
        self.close()
        self.start()
        for world, states in self._lives.items():
            self._expect(self.state(world) == states[-1][1], f"{world} did not resume as it was left.")

    def be_killed(self) -> None:
        """At some moment of some act, or of a rest after one."""
        killer = threading.Timer(self.chance.uniform(0.05, 3), self.server.process.kill)
        killer.start()
        resting = self.chance.random() < 0.2
        with contextlib.suppress(OSError, HTTPException, WebSocketException, httpx2.TransportError):
            for _ in range(2 if resting else 10_000):
                self.act()
        killer.join()
        due = time.monotonic() - EDITS_LAST_WITHIN
        self.close()
        self.start()
        for world, states in self._lives.items():
            oldest = max((place for place, (when, _) in enumerate(states) if when < due), default=0)
            allowed, found = [state for _, state in states[oldest:]], self.state(world)
            if found not in allowed:
                found = self._finish_step(found, allowed)
            # An act that was never answered may have happened: then it went on from the last state, or shelved it.
            went_on = found.tick >= states[-1][1].tick or states[-1][1] in self.library().values()
            self._expect(found in allowed or (world == self._unanswered and went_on), f"Not in {allowed}: {found}")
            self._lives[world] = [(0, found)]
        self._unanswered = ""
        self.check_library()
        self._expect(not list(self._data.glob("*/unreadable-*")), "An autosave was unreadable.")

    def check_library(self) -> None:
        shelved = list(self.library().values())
        self._expect(not self.left - set(shelved), f"Lost: {self.left - set(shelved)}")
        self._expect(len(shelved) == len(set(shelved)), "A state was shelved twice.")

    def open_everything(self) -> None:
        self.check_library()
        for id, state in self.library().items():
            self._lives.setdefault(state.world, [])
            self._open(id, state)

    def _finish_step(self, found: State, allowed: list[State]) -> State:
        """It may have been saved partway through a recent step. Then the rest of that step must give the same state."""
        for earlier, later in itertools.pairwise(allowed):
            if earlier.tick < found.tick < later.tick:
                self._step_to(found.world, later.tick)
                time.sleep(EDITS_LAST_WITHIN)  # after which this state too must outlast a kill
                return self.state(found.world)
        return found

    def _open(self, id: str, state: State) -> None:
        self._replace(state.world, lambda: self.http.post(f"/api/library/{id}/open").raise_for_status())
        self._expect(self.state(state.world) == state, f"{state} opened as {self.state(state.world)}.")

    def _replace(self, world: str, act: Callable[[], object]) -> None:
        before = self.state(world)
        act()
        after = self.state(world)
        self.left |= {before} - {after}
        self._lives[world] = [(0, after)]

    def _some_entry(self, world: str) -> str | None:
        ids = [id for id, state in self.library().items() if state.world == world]
        return self.chance.choice(ids) if ids else None

    def _practice_run(self) -> int:
        if self._run is None:
            token = self.http.post("/game/register").json()["agentToken"]
            self.http.post(
                "/game/experiment", json={"challenge": "bloom", "ticks": 50}, headers={"x-agent-token": token}
            )
            self._run = wait_for(lambda: self.http.get("/game/runs").json()["runs"])[0]["number"]
        return self._run

    def command(self, world: str, kind: str, refused: bool = False, **details: object) -> None:
        with self.server.viewer(_suffix(world)) as viewer:
            reply = viewer.command(kind, **details)
        self._expect(("error" in reply) == refused, f"{kind} on {world} answered {reply}.")

    def _expect(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self.faults.append(otherwise)


def _suffix(world: str) -> str:
    return "" if world == HOME else f"/{world}"


def measure_kills(trial: Trial) -> Figures:
    kills = 2 if trial.quick else 50
    with contextlib.closing(Wanderer(trial.folder / "kills", trial.seed)) as user:
        user.watch(HOME)  # whatever must be compiled is compiled first, or no kill would let it finish
        for world in WORLDS:
            user.state(world)
        for _ in range(kills):
            user.be_killed()
        user.open_everything()
        for fault in user.faults:
            print(fault, file=sys.stderr)
        yield "kill -9 at a random moment", "kills", kills
        yield "Acts answered meanwhile", "acts", user.acts
        yield "Worlds left, and opened at the end", "worlds", len(user.left)
        yield "Worlds or answered edits lost, and other faults", "faults", len(user.faults)


def measure(trial: Trial) -> Figures:
    """Listing a large library, from a server that has only just started."""
    entries = 50 if trial.quick else 1000
    with contextlib.closing(Wanderer(trial.folder / "listing", trial.seed)) as user:
        for seed in range(entries):
            user.command("forager", "new", seed=seed)
        user.restart()
        for name in ("for the first time", "again"):
            started = time.perf_counter()
            count = len(user.library())
            yield f"Listing {count:,} worlds {name}", "ms", 1000 * (time.perf_counter() - started)
