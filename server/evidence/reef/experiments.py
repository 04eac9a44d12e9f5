"""Each experiment as a function of a seed and a length, which returns that run's figures."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...sim.control.commands import Cull, Paint
from ...sim.core.constants import HUNTER_ABOVE, LEVEL_CUTS
from ...sim.engine import Simulation
from ...sim.presets import REEF
from ...sim.recipe import make_recipe
from ...sim.rules import levels_of
from . import activity
from .measures import BLINDED, FEARLESS, catch, gene_spread, kinds, ways_of_life

Figures = dict[str, float]

EVERY = 500  # ticks between samples
LAWS_OFF: dict[str, dict[str, float]] = {
    "none": {},
    "plant sizes": {"grazing.niche": 0},
    "flavour": {"grazing.tolerance": 0},
    "fins": {"fins.speed": 0},
    "armour": {"armour.shield": 0},
    "camouflage": {"coat.camouflage": 0},
}
KNOCKS: dict[str, dict[str, float]] = {
    "half food": {"food.spawnPerTick": REEF["food.spawnPerTick"] / 2},
    "double food": {"food.spawnPerTick": REEF["food.spawnPerTick"] * 2},
    "half the side": {},
}
BAY = 900  # units along each side


def _reef(seed: int, ticks: int, changes: Mapping[str, float] | None = None, scale: float = 1) -> Simulation:
    sim = Simulation.create(make_recipe("reef", seed, scale, changes))
    sim.step(ticks)
    return sim


def samples_of(sim: Simulation, until: int, every: int = EVERY) -> Iterator[list[int]]:
    """The three levels, as the world runs on."""
    while sim.tick < until:
        sim.step(every)
        yield levels_of(sim.creatures())


def pyramid_figures(samples: list[list[int]]) -> Figures:
    first, second, third = np.array(samples).T
    means = {"first": first.mean(), "second": second.mean(), "third": third.mean()}
    return means | {"share that is a pyramid": ((first > second) & (second > third) & (third >= 5)).mean()}


def means_of(rows: list[Figures]) -> Figures:
    return {name: float(np.mean([row[name] for row in rows if row])) for name in max(rows, key=len)}


def pyramid(seed: int, ticks: int) -> Figures:
    """Over the last seven tenths of the run."""
    sim = _reef(seed, ticks * 3 // 10)
    start, levels, rows, catches = sim.totals(), [], [], np.zeros((3, 2))
    for number, sample in enumerate(samples_of(sim, ticks)):
        levels.append(sample)
        found = kinds(sim)
        armoured = sum(kind.members for kind in found if kind.traits["armour"] >= 0.5)
        fast = sum(kind.members for kind in found if kind.traits["fins"] >= 0.7 and kind.traits["armour"] < 0.3)
        rows.append(
            {"species": len(found), "ways of life": ways_of_life(found), "armoured": armoured, "fast": fast}
            | {"largest species": max((kind.traits["radius"] for kind in found), default=0)}
            | gene_spread(sim)
        )
        if number % 10 == 0:
            catches += [catch(sim, changes) for changes in ({}, BLINDED, FEARLESS)]
    blinded, fearless = catches[1:] / np.maximum(catches[0], 1)
    top, from_hunters = (sim.totals()[name] - start[name] for name in ("top_intake", "top_from_hunters"))
    return {
        **pyramid_figures(levels),
        **means_of(rows),
        "catch when blinded": blinded[0],
        "catch without fear": fearless[0],
        "meat when blinded": blinded[1],
        "meat without fear": fearless[1],
        "top's energy from hunters": from_hunters / max(top, 1),
        "births refused by the cap": sim.totals()["capped"],
    }


def laws(seed: int, ticks: int, off: str) -> Figures:
    """Over the second half of a run without one law."""
    sim = _reef(seed, ticks // 2, LAWS_OFF[off])
    return means_of([gene_spread(sim) for _ in samples_of(sim, ticks)])


def knocks(seed: int, ticks: int, knock: str) -> Figures:
    sim = _reef(seed, ticks // 2, KNOCKS[knock], 0.5 if knock == "half the side" else 1)
    levels = list(samples_of(sim, ticks))
    return pyramid_figures(levels) | {"share with hunters": float(np.mean([sum(each[1:]) > 0 for each in levels]))}


def culls(seed: int, ticks: int) -> Figures:
    """At half time all hunters are culled once. In a twin the top level is kept out for a fifth of the run."""
    sim = _reef(seed, ticks // 2)
    spared, topless = sim.copy(), sim.copy()
    hunters = Cull(guild="hunters").apply(sim, "").result
    while sim.tick < ticks and np.count_nonzero(sim.creatures()["diet"] > HUNTER_ABOVE) < hunters / 2:
        sim.step(100)

    def kept_down() -> Iterator[list[int]]:
        for sample in samples_of(topless, ticks * 7 // 10, 20):
            topless.cull(topless.creatures()["level"] >= LEVEL_CUTS[1])
            yield sample

    topless.cull(topless.creatures()["level"] >= LEVEL_CUTS[1])
    without, usual = np.mean(list(kept_down()), axis=0), np.mean(list(samples_of(spared, ticks * 7 // 10, 20)), axis=0)
    return {
        "ticks until half as many hunt again": sim.tick - ticks // 2,
        "first level without the top, over with": without[0] / max(usual[0], 1),
        "second level without the top, over with": without[1] / max(usual[1], 1),
    }


def bay(seed: int, ticks: int) -> Figures:
    """A square of sea is walled off a third of the way through. Its twin is not."""
    open_sea = _reef(seed, ticks // 3)
    walled = open_sea.copy()
    left, top = (open_sea.rules[side] / 2 - BAY / 2 for side in ("world.width", "world.height"))
    corners = [[left + BAY * x, top + BAY * y] for x, y in ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0))]
    Paint(what="rock", stroke=corners, radius=24).apply(walled, "")
    figures = {}
    for name, sim in {"walled": walled, "open": open_sea}.items():
        sim.step(ticks - sim.tick)
        creatures = sim.creatures()
        inside = (abs(creatures["x"] - left - BAY / 2) < BAY / 2) & (abs(creatures["y"] - top - BAY / 2) < BAY / 2)
        species = creatures["species"]
        own = [each for each in np.unique(species[inside]) if inside[species == each].mean() >= 0.9]
        new = [each for each in own if each and sim.taxonomy.species[each].born > ticks // 3]
        figures[f"{name}: share in new species of its own"] = (
            np.isin(species[inside], new).mean() if inside.any() else 0
        )
    return figures


def lasting(seed: int, ticks: int, preset: str) -> Figures:
    """From a twentieth of the way in. A way of living is established once it outlasts 99% of the shadow's."""
    sim = Simulation.create(make_recipe(preset, seed))
    sim.step(min(ticks // 20, 15_000))
    shadow, levels, real, drifting = activity.Shadow(sim), [], [], []
    for sample in samples_of(sim, ticks, 1000):
        levels.append(sample)
        real.append(activity.ways_of_living(sim.creatures()))
        drifting.append(activity.ways_of_living(shadow.caught_up()))
    figures, least = pyramid_figures(levels), activity.threshold(drifting)
    figures["share in the last quarter"] = pyramid_figures(levels[len(levels) * 3 // 4 :])["share that is a pyramid"]
    for name, samples in {"": real, "shadow's ": drifting}.items():
        change, novelty = (counts[len(counts) * 3 // 4 :].sum() for counts in activity.arrivals(samples, least))
        figures |= {f"{name}change in the last quarter": change, f"{name}novelty in the last quarter": novelty}
    return figures
