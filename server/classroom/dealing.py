"""What world a pupil is given. Every world of a class is made here, and follows from the register alone."""

import contextlib
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .. import saves
from ..common.errors import InputError
from ..common.numbers import MAX_SEED
from ..habitats.evolution.commands import NewWorld
from ..habitats.evolution.recording import Run
from ..habitats.evolution.served_laws import SERVED
from ..lessons.lesson import Group
from ..lessons.size import check_lesson, check_size
from ..live.pace import Pace
from ..saves.session import Session
from ..saves.worldfile import from_save
from ..sim.control.commands import Reseed, SetRules
from ..sim.engine import Simulation
from ..sim.recipe import make_recipe
from .register import Handout, Pupil

TEACHER = "teacher"  # as the source of a command
_FIRST_SCALE = 0.6  # of the worlds that pupils have until something is handed out
_OTHER_LUCK = range(0, 10_000, 1000)

log = logging.getLogger("terrarium")


class Deal(NamedTuple):
    """A pupil's present attempt at a hand-out."""

    folder: Path  # the class's
    handout: Handout
    pupil: Pupil

    @property
    def group(self) -> Group:
        return self.handout.groups[self.pupil.group]

    @property
    def run(self) -> Run:
        label = {"handout": self.handout.number, "attempt": self.pupil.attempt}
        return Run({**label, "group": self.group.name}, self.handout.until)

    def session(self) -> Session:
        """A world that is handed out waits for its pupil."""
        pace = Pace(paused=self.handout.number > 0)
        pace.chosen = True
        pace.stop_at = self.handout.until
        if self.handout.lesson:
            pace.speed = self.handout.lesson.run.speed
        return Session({"pace": pace.setting()})

    def simulation(self) -> Simulation:
        """A lesson can fail on one seed, as when nobody lives to be cloned. Its pupil then gets another."""
        handout = self.handout
        if not (handout.same_luck and handout.number):
            for other in _OTHER_LUCK:
                with contextlib.suppress(InputError):
                    return simulation_of(self.folder, handout, self.group, self.pupil.number + other)
        return simulation_of(self.folder, handout, self.group, 0)


def simulation_of(folder: Path, handout: Handout, group: Group, luck: int) -> Simulation:
    """Luck 0 is the same for all. For the teacher's world, it is that world's own future."""
    seed = (handout.seed + luck) % (MAX_SEED + 1)
    if handout.lesson:
        check_lesson(handout.lesson)
        sim = handout.lesson.create(group, seed)
    elif handout.number:
        sim = restorer(saves.read(file_of(folder, handout)))()
        SetRules(rules=group.knobs).apply(sim, TEACHER)
        if luck:
            Reseed(seed=seed).apply(sim, TEACHER)
    else:
        sim = chosen(NewWorld(seed=seed, scale=_FIRST_SCALE))
    check_size(sim.rules, sim.pop)
    return sim


def chosen(asked: NewWorld) -> Simulation:
    recipe = make_recipe(asked.preset, asked.seed, asked.scale, asked.rules, laws=SERVED)
    check_size(recipe.rules)
    return Simulation.create(recipe)


def restorer(save: saves.Save) -> Callable[[], Simulation]:
    """Checked now, and built when it is called, which may compile kernels."""
    return partial(Simulation, from_save(save, log.warning, SERVED, adding=False))


def file_of(folder: Path, handout: Handout) -> Path:
    return folder / f"handout-{handout.number}.terrarium"
