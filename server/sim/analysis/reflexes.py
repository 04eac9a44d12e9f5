"""How a creature would turn right now for one plant, one prey or one predator, anywhere in its sight.

Copies of it are set far apart in an empty world, each with one thing to look at, for the tick's own kernels.
"""

import numpy as np

from ...native.arrays import Record, Records
from ..brain.layout import SECTORS
from ..brain.perception import Minds
from ..core.breeding import develop_all
from ..core.columns import PLANTS
from ..core.constants import ZONES
from ..core.state import allocate
from ..engine import Simulation
from ..genes import GENES
from ..presets import Rules
from ..replies import TurnMaps

RINGS = 8  # distances tried in each sector; within a sector, an eye cannot tell bearings apart
STIMULI = ("plant", "prey", "predator")
_CASES = SECTORS * RINGS
_COPIES = len(STIMULI) * _CASES + 1  # the last sees nothing
_ROW, APART = 13, 500  # further than one copy can see another's stimulus
_SIZE_RATIO = 1.4


def turn_map(sim: Simulation, creature: int) -> TurnMaps:
    slot, life = sim.slot_of(creature), sim.state.life
    me, pop = life.creatures[slot], _COPIES + 2 * _CASES
    room = {"world.width": _ROW * APART, "world.height": _ROW * APART}
    state = allocate(
        sim.rules | room | dict.fromkeys(("pop.softCap", "pop.injectFloor", "food.max"), 0),
        pop,
        _CASES,
        0,
        sim.declared,
    )
    state.tally["pop"], state.tally["food"] = pop, _CASES
    state.life.silenced[:] = life.silenced

    everyone = state.life.creatures[:pop]
    everyone[:] = me
    state.life.hidden[:pop] = life.hidden[slot]
    state.life.brains[:pop] = life.brains[slot]
    copies, prey, predators = np.split(everyone, [_COPIES, _COPIES + _CASES])
    copies["y"], copies["x"] = (np.array(np.divmod(np.arange(_COPIES), _ROW)) + 0.5) * APART
    copies["heading"] = 0

    sector, ring = np.divmod(np.arange(_CASES), RINGS)
    bearing, distance = me["fov"] * ((sector + 0.5) / SECTORS - 0.5), me["range"] * (ring + 0.5) / RINGS
    plants = state.plants[:_CASES]
    plants[:] = PLANTS.blank
    for number, things in enumerate((plants, prey, predators)):
        lookers = copies[number * _CASES :][:_CASES]
        things["x"], things["y"] = lookers["x"] + distance * np.cos(bearing), lookers["y"] + distance * np.sin(bearing)
    shape_stimuli(sim.rules, me, plants, prey, predators)
    develop_all(state.rules[0], state.tally[0], state.life)

    minds = Minds(state)
    turns = np.tanh([minds.next_thought(copy).outputs[0] for copy in range(_COPIES)])
    maps = turns[:-1].reshape(len(STIMULI), SECTORS, RINGS).tolist()
    return {"plant": maps[0], "prey": maps[1], "predator": maps[2], "nothing": float(turns[-1])}


def shape_stimuli(rules: Rules, me: Record, plants: Records, prey: Records, predators: Records) -> None:
    """The plant that it likes best, the grazer that it holds best and the hunter that holds it best, none hidden."""
    sizes = rules["zones.plantSize"] + rules["zones.plantStep"] * np.arange(ZONES)
    plants["zone"], plants["flavour"] = abs(sizes - me["size"]).argmin(), me["taste"]
    smaller = larger = _SIZE_RATIO
    if rules["hunting.window"]:
        smaller, larger = np.exp(rules["hunting.ratio"]), np.exp(rules["hunting.ratio"] + me["bulk"] - me["size"])
    for bodies, diet, radius in ((prey, 0, me["radius"] / smaller), (predators, 1, me["radius"] * larger)):
        bodies["diet"], bodies["armour"], bodies["coat"] = diet, 0, 1
        bodies["radius"] = np.clip(radius, *GENES["radius"].limits(rules))
