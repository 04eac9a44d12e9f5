"""Worlds checked now and built later, on the runner's thread, so that the page is up while kernels compile."""

import logging
from collections.abc import Mapping

from ...habitat import Builder, Habitat
from ...saves import Save
from ...sim.archive import Parts
from ...sim.recipe import Recipe
from ...sim.rules import changed
from ...worldfile import from_save

log = logging.getLogger("terrarium")


def label_of(preset: str, seed: int) -> str:
    return f"{preset}-seed-{seed}"


def maker(recipe: Recipe) -> Builder:
    def build() -> Habitat:
        from ...sim.engine import Simulation
        from .habitat import Evolution

        return Evolution(Simulation.create(recipe, threads=None))

    return build


def opener(save: Save) -> Builder:
    return restorer(from_save(save, log.warning), {})


def restorer(parts: Parts, changes: Mapping[str, float]) -> Builder:
    changed(parts.rules, changes)

    def build() -> Habitat:
        from ...sim.engine import Simulation
        from .habitat import Evolution

        sim = Simulation(parts, threads=None)
        sim.set_rules(changes, "command line")
        return Evolution(sim)

    return build
