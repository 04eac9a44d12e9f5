"""The lagoon's experiments, each a function of a seed and a length that returns that run's figures."""

from collections.abc import Mapping

import numpy as np

from ..sim.core.constants import GRAZER_BELOW
from ..sim.engine import Simulation
from ..sim.presets import LAGOON
from ..sim.recipe import make_recipe
from .reef.experiments import Figures, means_of, pyramid_figures, samples_of
from .reef.measures import BLINDED, FEARLESS, catch, kinds

SMALL = 0.67  # the scale of a knock-out
WITHOUT: dict[str, dict[str, float]] = {
    "nothing": {},
    "bites": {"creature.biteDamage": 0},
    "half the food": {"food.spawnPerTick": LAGOON["food.spawnPerTick"] * SMALL**2 / 2},
    "half the side": {},
    "sprint": {"sprint.boost": 0},
    "mates": {"mate.range": 0},
    "mirror": {"wires.mirror": 0},
    "allure": {"display.allure": 0},
    "wire cost": {"wires.cost": 0},
}
_SAFE = {"creature.biteDamage": 0, "pop.softCap": 2 * LAGOON["pop.softCap"]}  # with no kills, more live at once
_DISPLAY, _REFUSED = "grazers' display", "births refused by the cap"


def ecology(seed: int, ticks: int) -> Figures:
    figures, safe = _last_third(seed, ticks, 1, {}), _last_third(seed, ticks, 1, _SAFE, trials=0)
    return figures | {f"{name}, without hunters": safe[name] for name in (_DISPLAY, _REFUSED)}


def knockouts(seed: int, ticks: int, without: str) -> Figures:
    return _last_third(seed, ticks, 0.5 if without == "half the side" else SMALL, WITHOUT[without])


def _last_third(seed: int, ticks: int, scale: float, changes: Mapping[str, float], trials: int = 5) -> Figures:
    """`trials` are those of the catch."""
    sim = Simulation.create(make_recipe("lagoon", seed, scale, changes))
    sim.reads_minds = False
    sim.step(ticks * 2 // 3)
    start, levels, rows, catches, most_wires = sim.totals(), [], [], np.zeros(3), 0
    for number, sample in enumerate(samples_of(sim, ticks, ticks // 90)):
        levels.append(sample)
        rows.append(_census(sim))
        most_wires = max(most_wires, sim.creatures()["wires"].max(initial=0))
        if trials and number % (30 // trials) == 0:
            catches += [catch(sim, trial)[1] for trial in ({}, BLINDED, FEARLESS)]
    deaths = {cause: sim.totals()[cause] - start[cause] for cause in ("preyed", "starved", "aged")}
    blinded, fearless = catches[1:] / max(catches[0], 1)
    return {
        **pyramid_figures(levels),
        **means_of(rows),
        "most wires": most_wires,
        "share of deaths that are kills": deaths["preyed"] / max(sum(deaths.values()), 1),
        "meat when blinded": blinded,
        "meat without fear": fearless,
        _REFUSED: sim.totals()["capped"],
    }


def _census(sim: Simulation) -> Figures:
    creatures = sim.creatures()
    grazers, sired = creatures[creatures["diet"] < GRAZER_BELOW], creatures["sire"] > 0
    return {
        "species": len(kinds(sim)),
        "wires": creatures["wires"].sum() / max(len(creatures), 1),
        _DISPLAY: grazers["display"].sum() / max(len(grazers), 1),
        "share with a sire": sired.sum() / max(len(creatures), 1),
        "share of sires of another species": creatures["crossed"].sum() / max(sired.sum(), 1),
    }
