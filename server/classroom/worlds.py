"""A pupil's world: the whole terrarium, within bounds that keep it from costing the others anything."""

import logging
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from ..common.commands import Change
from ..common.errors import InputError
from ..habitats.evolution import EVOLUTION
from ..habitats.evolution.commands import NewWorld
from ..lessons.charted import Series
from ..lessons.measures import Measured
from ..live.habitat import Builder, Habitat, Kind
from ..live.runner import PERSON
from ..saves import Save
from ..saves.session import Session
from ..saves.worldfile import from_save
from ..sim.control.commands import Clone, Edit, Found, Release, SetRules, Sow
from ..sim.engine import Simulation
from ..sim.knobs import KNOBS
from ..sim.presets import PRESETS
from ..sim.recipe import make_recipe
from ..sim.rules import changed

REWIND_BUDGET = 24 * 2**20
_MOST_DOTS = 700  # in a thumbnail

# No more of anything that costs memory than the largest preset has. The food slider goes to three times the usual.
CEILINGS = {
    name: max(preset.rules[name] for preset in PRESETS.values()) * (3 if name == "food.spawnPerTick" else 1)
    for name, knob in KNOBS.items()
    if knob.scaling or name == "brain.hidden"
}

log = logging.getLogger("terrarium")


def check_size(rules: Mapping[str, float], pop: int = 0, plants: int = 0) -> None:
    if rules["world.width"] > CEILINGS["world.width"] or rules["world.height"] > CEILINGS["world.height"]:
        raise InputError("That world is too large for a class: choose size 1 or less.")
    for name, most in CEILINGS.items():
        if rules[name] > most:
            raise InputError(f"In a class, {name} can be at most {most:,g}.")
    for count, what, most in ((pop, "creatures", CEILINGS["pop.softCap"]), (plants, "plants", CEILINGS["food.max"])):
        if count > most:
            raise InputError(f"In a class, a world can hold at most {most:,g} {what}.")


class Report(NamedTuple):
    """A world as the teacher sees it."""

    tick: int
    pop: int
    seed: int
    aspect: float
    dots: bytes  # a byte each for x, then for y, then for diet
    series: Series
    edits: int  # by hand, since it was handed out


class PupilWorld(Measured):
    def __init__(self, sim: Simulation, locked: Callable[[], Collection[str]]) -> None:
        super().__init__(sim)
        self.timeline.budget = REWIND_BUDGET
        self.timeline.spill = None
        self._locked = locked
        self._edits = 0

    def apply(self, change: Change, source: str) -> object:
        sim = self.sim
        if isinstance(change, SetRules):
            rules = changed(sim.rules, change.rules)
            check_size(rules)
            held = [name for name in self._locked() if rules[name] != sim.rules[name]]
            if held and source == PERSON:
                raise InputError(f"Your teacher has locked {held[0]}.")
        elif isinstance(change, Release | Found | Clone):
            check_size(sim.rules, pop=sim.pop + getattr(change, "count", 1))
        elif isinstance(change, Sow):
            check_size(sim.rules, plants=int(sim.tally["food"]) + change.count)
        result = super().apply(change, source)
        self._edits += isinstance(change, Edit)
        return result

    def past(self) -> Session:
        past = super().past()
        return Session(past.facts | {"byHand": self._edits}, past.pieces)

    def recall(self, past: Session) -> None:
        super().recall(past)
        self._edits = past.facts.get("byHand", 0)

    def report(self) -> Report:
        sim = self.sim
        creatures = sim.creatures()[:: sim.pop // _MOST_DOTS + 1]
        width, height = sim.rules["world.width"], sim.rules["world.height"]
        dots = np.stack([creatures["x"] / width, creatures["y"] / height, creatures["diet"]]) * 255
        return Report(
            tick=sim.tick,
            pop=sim.pop,
            seed=int(sim.tally["seed"]),
            aspect=width / height,
            dots=dots.astype(np.uint8).tobytes(),
            series=self.series(),
            edits=self._edits,
        )


def pupils_kind(locked: Callable[[], Collection[str]]) -> Kind:
    class NewPupilWorld(NewWorld):
        def build(self) -> Habitat:
            recipe = make_recipe(self.preset, self.seed, self.scale, self.rules)
            check_size(recipe.rules)
            return PupilWorld(Simulation.create(recipe), locked)

    def opener(save: Save) -> Builder:
        return partial(lambda parts: PupilWorld(Simulation(parts), locked), from_save(save, log.warning))

    commands = [NewPupilWorld if command is NewWorld else command for command in EVOLUTION.commands]
    fresh = NewPupilWorld(scale=0.6).build
    return Kind(EVOLUTION.name, commands, EVOLUTION.encoder, opener, fresh, needs_audience=True)
