"""Worlds checked now and built later, on the runner's thread, so that the page is up while kernels compile."""

import logging
from collections.abc import Mapping

from ...live.habitat import Builder, Habitat
from ...saves import Save
from ...saves.worldfile import from_save
from ...sim.archive import Parts
from ...sim.control.commands import SetRules
from ...sim.recipe import Recipe
from ...sim.rules import changed
from .served_laws import SERVED

log = logging.getLogger("terrarium")


def maker(recipe: Recipe) -> Builder:
    return replayer(recipe, None, {})


def replayer(recipe: Recipe, tick: int | None, changes: Mapping[str, float]) -> Builder:
    """A new world whose timeline already holds a change of rules at `tick`, if one is given."""

    def build() -> Habitat:
        from ...sim.engine import Simulation
        from .habitat import Evolution

        habitat = Evolution(Simulation.create(recipe, threads=None))
        if tick:
            habitat.step(tick)
            habitat.timeline.edit(SetRules(rules=dict(changes)), "trigger")
            habitat.seek(0)
        return habitat

    return build


def opener(save: Save) -> Builder:
    return restorer(from_save(save, log.warning, SERVED, adding=False), {})


def restorer(parts: Parts, changes: Mapping[str, float]) -> Builder:
    changed(parts.rules, changes, parts.declared)

    def build() -> Habitat:
        from ...sim.engine import Simulation
        from .habitat import Evolution

        sim = Simulation(parts, threads=None)
        SetRules(rules=dict(changes)).apply(sim, "command line")
        return Evolution(sim)

    return build
