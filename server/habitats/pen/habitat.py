"""The pen as its runner sees it."""

import secrets
from collections.abc import Hashable, Set
from typing import Any

from ...live.habitat import Builder, Habitat, Halt
from ...live.sketch import AMBER, BLUE, GREEN, GREY, RED, Dot, sketch
from ...saves import Save
from ...saves.cards import Summary
from .brain import Brain
from .decision import truth_of
from .frames import View
from .history import History
from .mock import Mock
from .saving import Parts, from_save, to_save
from .trial import Trial, Unchosen
from .world import FULL, HEIGHT, WIDTH, Pen, Properties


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
            "asking": trial.thinking or bool(trial.arrivals),
            "arriving": [arrival.text for arrival in trial.arrivals],
            "turnedAway": list(trial.turned_away),
        }
        parts = {"pen": trial.pen.model_dump(by_alias=True), "decision": self.history.latest, "mind": mind}
        parts["truth"] = {key: truth.model_dump() for key, truth in truth_of(trial.pen).items()}
        return View(self._world, parts, tuple(self.history.entries))

    def status(self) -> dict[str, Any]:
        return summary(self.trial.pen) | self._mind()

    def dump(self, at_horizon: bool = False) -> Save:
        return to_save(Parts(self.trial.pen, self.trial.brain.name, self.trial.edits, self.history))

    def summary(self) -> Summary:
        pen = self.trial.pen
        dots = [Dot(thing.x, thing.y, 55, _colour_of(thing.properties)) for thing in pen.things]
        dots.append(Dot(pen.creature.x, pen.creature.y, 85, AMBER if pen.alive else GREY))
        title = f"{pen.species}, seed {pen.seed}, {self.trial.brain.name}"
        return Summary(self.label, title, self.tick, int(pen.alive), pen.hash, lambda: sketch(WIDTH, HEIGHT, dots))

    def close(self) -> None:
        self.trial.brain.close()

    def _mind(self) -> dict[str, Any]:
        return self.trial.brain.status() | {"halted": self._halted}


def _colour_of(thing: Properties) -> str:
    if thing.predator or thing.poison or thing.heat == "burning":
        return RED
    return BLUE if thing.water else GREEN if thing.food != "none" else GREY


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
