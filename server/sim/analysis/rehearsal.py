"""How a creature that is not yet released would swim: copies of it in an empty sea, each with one thing before it."""

from typing import TypedDict

import numpy as np

from ..brain.genome import Genome
from ..control.interventions import introduce
from ..core.state import living
from ..engine import Simulation, Steering
from ..knobs import KNOBS
from ..recipe import Recipe
from .reflexes import APART, STIMULI, shape_stimuli

TICKS = 70
_COPIES = 2 * len(STIMULI)  # the thing is to the left of one, and to the right of the next
_EMPTY = "food.startCount food.spawnPerTick creature.startCount pop.injectFloor rock.basin zones.width season.strength"


class Swim(TypedDict):
    """It starts at (0, 0), facing along x, with y to its right."""

    stimulus: str
    thing: list[float]  # x, y and radius
    path: list[list[float]]
    ate: bool


def rehearse(sim: Simulation, genome: Genome) -> list[Swim]:
    """Under the built-in laws of this world. The prey and the predator keep still."""
    room = {"world.width": 2 * APART * _COPIES, "world.height": 2 * APART, "pop.softCap": 64, "food.max": 64}
    rules = {name: sim.rules[name] for name in KNOBS} | dict.fromkeys(_EMPTY.split(), 0) | room
    sea = Simulation.create(Recipe(sim.preset, 0, rules))
    introduce(sea, genome, (0, 0, 1), 2 * _COPIES - 2)
    me = sea.creatures()[0]
    starts = np.array([(np.arange(_COPIES) + 0.5) * 2 * APART, np.full(_COPIES, APART)], "f4")
    bearings = me["fov"] * np.resize([-0.3, 0.3], _COPIES)
    offsets = (0.5 * me["range"] * np.array([np.cos(bearings), np.sin(bearings)])).astype("f4")
    sea.sow((starts + offsets)[:, :2])
    bodies = sea.state.life.creatures.take(living(sea.state))
    bodies["x"], bodies["y"] = np.hstack([starts, (starts + offsets)[:, 2:]])
    bodies["heading"] = bodies["speed"] = 0
    shape_stimuli(rules, me, sea.state.plants[:2], bodies[_COPIES:][:2], bodies[_COPIES:][2:])
    sea.state.life.creatures[living(sea.state)] = bodies
    sea.refresh()

    radii, swims = [3, 3, *bodies["radius"][_COPIES:].tolist()], dict[int, Swim]()
    for copy, number in enumerate(bodies["id"][:_COPIES].tolist()):
        thing = [*offsets[:, copy].tolist(), radii[copy]]
        swims[number] = {"stimulus": STIMULI[copy // 2], "thing": thing, "path": [[0, 0]], "ate": False}
    now = bodies
    for _ in range(TICKS):
        before = dict(now[["id", "energy"]].tolist())
        others = [sea.slot_of(each) for each in bodies["id"][_COPIES:].tolist() if each in before]
        sea.step(1, steering=Steering(np.array(others, int), np.tile([0, -40, -1], (len(others), 1))))
        now = sea.creatures()
        for number, x, y, energy, offspring in now[["id", "x", "y", "energy", "offspring"]].tolist():
            if (swim := swims.get(number)) and not swim["ate"]:
                start = starts[:, number - bodies["id"][0]].tolist()
                swim["path"].append([round(x - start[0], 1), round(y - start[1], 1)])
                swim["ate"] = energy > before[number] or offspring > 0
    return list(swims.values())
