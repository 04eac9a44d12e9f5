"""Experiments that test whether the wild preset's food web is real. docs/food-web.md has their results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..sim.core.constants import GRAZER_BELOW, HUNTER_ABOVE
from ..sim.engine import Simulation
from ..sim.founders import Founders
from ..sim.presets import WILD
from ..sim.recipe import make_recipe
from ..sim.records.statistics import HUNTER_INCOME

SETTLED = 7000  # the tick from which a web is judged
SAMPLE_EVERY = 250
_MEAT_EATER = 0.4  # blinding and culling reach below the hunters' guild, so that near-hunters do not carry it on
_NEAR = 60  # units


@dataclass(frozen=True)
class Sample:
    tick: int
    pop: int
    grazers: int
    hunters: int
    size_ratio: float  # of the hunters' mean radius to the grazers'; NaN without both

    @property
    def hunter_share(self) -> float:
        return self.hunters / max(self.pop, 1)

    @property
    def passes(self) -> bool:
        return self.pop >= 120 and self.hunters >= 0.12 * self.pop and self.grazers >= 0.3 * self.pop


def wild(seed: int, changes: Mapping[str, float] | None = None, founders: Sequence[Founders] = ()) -> Simulation:
    return Simulation.create(make_recipe("wild", seed, 1, changes, founders))


def with_food(seed: int, times: float) -> Simulation:
    return wild(seed, {"food.spawnPerTick": times * WILD["food.spawnPerTick"]})


def from_grazers(seed: int) -> Simulation:
    """A world whose founders all eat nothing but plants."""
    return wild(seed, {"creature.startCount": 0}, [Founders(int(WILD["creature.startCount"]), diet=0)])


def sample(sim: Simulation) -> Sample:
    creatures = sim.creatures()
    grazers = creatures["radius"][creatures["diet"] < GRAZER_BELOW]
    hunters = creatures["radius"][creatures["diet"] > HUNTER_ABOVE]
    ratio = float(hunters.mean() / grazers.mean()) if len(hunters) and len(grazers) else np.nan
    return Sample(sim.tick, sim.pop, len(grazers), len(hunters), ratio)


def watch(sim: Simulation, until: int) -> list[Sample]:
    samples = []
    while sim.tick < until:
        sim.step(SAMPLE_EVERY)
        samples.append(sample(sim))
    return samples


def passing_share(samples: Sequence[Sample]) -> float:
    return float(np.mean([each.passes for each in samples if each.tick >= SETTLED]))


def first_pass(sim: Simulation, patience: int) -> int | None:
    """Ticks from now to the first passing sample."""
    for waited in range(SAMPLE_EVERY, patience + 1, SAMPLE_EVERY):
        sim.step(SAMPLE_EVERY)
        if sample(sim).passes:
            return waited
    return None


def income_from_grazers(sim: Simulation, ticks: int = 2000) -> float:
    """The share of what hunters take in that is grazers they bit."""
    world = sim.copy()
    world.step(ticks)
    income = {name: float(world.totals()[name] - sim.totals()[name]) for name in HUNTER_INCOME}
    return income["hunted_grazers"] / (sum(income.values()) or 1)


def share_when_blinded(sim: Simulation, ticks: int = 3000) -> float:
    """The hunters' share of everyone, some time after they stop seeing other creatures."""
    world = sim.copy()
    world.set_rules({"senses.blindAbove": _MEAT_EATER})
    world.step(ticks)
    return sample(world).hunter_share


def without_hunters(sim: Simulation) -> Simulation:
    world = sim.copy()
    world.cull(world.creatures()["diet"] > _MEAT_EATER)
    return world


def turning_away(sim: Simulation, moments: int = 40) -> tuple[float, float]:
    """Of grazers with a hunter near and in view, the share that turn away: as things are, and with hunters hidden.

    Both come from the same brains in the same state at the same moment.
    """
    world, turns = sim.copy(), []
    for _ in range(moments):
        world.step(25)
        threatened = _threatened(world)
        seeing, unseeing = (each.thoughts(list(threatened)) for each in (world, without_hunters(world)))
        for bearing, *thoughts in zip(threatened.values(), seeing, unseeing, strict=True):
            turns.append([thought.outputs[0] * bearing < 0 for thought in thoughts])
    seen, hidden = np.mean(turns, axis=0) if turns else (np.nan, np.nan)
    return float(seen), float(hidden)


def _threatened(sim: Simulation) -> dict[int, float]:
    """By each such grazer's id, the angle off its heading of the nearest hunter that it sees."""
    creatures, found = sim.creatures(), {}
    hunters = creatures[creatures["diet"] > HUNTER_ABOVE]
    for grazer in creatures:
        if grazer["diet"] >= GRAZER_BELOW:
            continue
        dx, dy = (
            (hunters[axis] - grazer[axis] + sim.rules[side] / 2) % sim.rules[side] - sim.rules[side] / 2
            for axis, side in (("x", "world.width"), ("y", "world.height"))
        )
        distance, bearing = np.hypot(dx, dy), (np.arctan2(dy, dx) - grazer["heading"] + np.pi) % (2 * np.pi) - np.pi
        seen = (distance < min(_NEAR, grazer["range"])) & (abs(bearing) < grazer["fov"] / 2)
        if seen.any():
            found[int(grazer["id"])] = float(bearing[seen][distance[seen].argmin()])
    return found
