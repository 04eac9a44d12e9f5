"""The pen as its runner and its viewers see it."""

import secrets
from collections.abc import Hashable, Set
from typing import Any, NamedTuple

from ...live.habitat import Builder, FrameEncoder, Habitat, Halt
from ...saves import Save
from .body import EFFECTS, HIGH
from .brain import Brain
from .catalogue import BUILT_IN, SPECIES
from .history import Entry, History
from .jev import BUDGET, MAX_BUDGET
from .mock import Mock
from .request import CONTROL_MEANINGS, INTEREST, MOOD, THREAT
from .saving import Parts, from_save, to_save
from .trial import Trial, Unchosen
from .world import DAY, DUSK, FULL, HEIGHT, MAX_OBJECTS, REACH, WIDTH, Pen

_ABOUT = {
    "width": WIDTH,
    "height": HEIGHT,
    "reach": REACH,
    "full": FULL,
    "high": HIGH,
    "day": DAY,
    "dusk": DUSK,
    "maxObjects": MAX_OBJECTS,
    "budget": BUDGET,
    "maxBudget": MAX_BUDGET,
    "species": {name: species._asdict() for name, species in SPECIES.items()},
    "builtIn": list(BUILT_IN),
    "drives": EFFECTS,
    "controls": CONTROL_MEANINGS,
    "levels": {"threat": THREAT, "interest": INTEREST, "mood": MOOD},
}


class View(NamedTuple):
    world: str
    parts: dict[str, Any]  # each is sent when it changes
    entries: tuple[Entry, ...]


class PenHabitat(Habitat):
    def __init__(self, parts: Parts) -> None:
        self.history = parts.history
        self.trial = Trial(parts.pen, Mock(parts.pen.seed) if parts.brain == "mock" else Unchosen(), self.history.add)
        self.trial.edits = list(parts.edits)
        # Only those in control are told the ticket, and a viewer shows it as its interest. So it marks their watching.
        self.ticket = secrets.token_hex(8)
        self._world = secrets.token_hex(4)  # lets a page tell a new pen from a reconnection
        self._seen = False  # by someone in control, since the last request
        self._halted = self.trial.brain.refusal()

    @property
    def tick(self) -> int:
        return self.trial.pen.step

    @property
    def label(self) -> str:
        return f"{self.trial.pen.species}-seed-{self.trial.pen.seed}"

    def step(self, ticks: int) -> None:
        self._halted = None
        try:
            for _ in range(ticks):
                if not self._try_step():
                    break
        except Halt as halt:
            self._halted = str(halt)
            raise

    def _try_step(self) -> bool:
        """A view is made only for a page that is painting, so each paid request follows a look of its own."""
        idle = not self.trial.thinking
        stepped = self.trial.step(may_ask=self._seen or self.trial.brain.name == "mock")
        if idle and (stepped or self.trial.thinking):
            self._seen = False
        return stepped

    def change_brain(self, brain: Brain) -> None:
        self.trial.change_brain(brain)
        self._halted = None

    def view(self, interests: Set[Hashable]) -> View:
        self._seen = self.ticket in interests
        trial = self.trial
        mind = self._mind() | {
            "attended": self._seen,
            "arriving": [arrival.text for arrival in trial.arrivals],
            "turnedAway": list(trial.turned_away),
        }
        parts = {"pen": trial.pen.model_dump(by_alias=True), "decision": self.history.latest, "mind": mind}
        return View(self._world, parts, tuple(self.history.entries))

    def status(self) -> dict[str, Any]:
        return summary(self.trial.pen) | self._mind()

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(Parts(self.trial.pen, self.trial.brain.name, self.trial.edits, self.history))

    def close(self) -> None:
        self.trial.brain.close()

    def _mind(self) -> dict[str, Any]:
        return self.trial.brain.status() | {"halted": self._halted}


class PenEncoder(FrameEncoder):
    def __init__(self) -> None:
        self._world = ""
        self._sent: dict[str, Any] = {}
        self._next_row = 0

    def frame(self, view: View) -> dict[str, Any]:
        frame: dict[str, Any] = {}
        if view.world != self._world:
            self._world, self._sent, self._next_row = view.world, {}, 0
            frame["about"] = _ABOUT | {"world": view.world}
        frame |= {name: part for name, part in view.parts.items() if self._sent.get(name, ...) != part}
        self._sent = view.parts
        if view.entries and view.entries[-1].row[0] >= self._next_row:
            first = view.entries[0].row[0]
            frame |= {"first": first, "rows": [entry.row for entry in view.entries[max(self._next_row - first, 0) :]]}
            self._next_row = view.entries[-1].row[0] + 1
        return frame


def summary(pen: Pen) -> dict[str, Any]:
    return {
        "tick": pen.step,
        "species": pen.species,
        "seed": pen.seed,
        "alive": pen.alive,
        "diedOf": pen.creature.died_of,
        "health": pen.creature.health / FULL,
        "drives": {drive: level / FULL for drive, level in pen.creature.drives.items()},
        "objects": len(pen.things),
        "hash": pen.hash,
    }


def fresh(pen: Pen) -> PenHabitat:
    return PenHabitat(Parts(pen, "mock", [], History()))


def opener(save: Save) -> Builder:
    parts = from_save(save)
    return lambda: PenHabitat(parts)
