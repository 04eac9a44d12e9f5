"""Which thing each eye is looking at. The tick does not keep that, since keeping it would slow every creature."""

from typing import TYPE_CHECKING, TypedDict

import numpy as np

from ...native.arrays import Array, Record, Records
from ..brain.layout import CHANNELS, SECTORS
from ..core.constants import CARRION
from ..laws.attention import ALARMING

if TYPE_CHECKING:
    from ..engine import Simulation


class Sighting(TypedDict):
    sense: str
    id: int  # 0 for a plant or carrion
    x: float
    y: float
    nearness: float  # as it seems


def sightings(sim: "Simulation", creature: int) -> list[Sighting]:
    """For each sense of its eyes that is not 0."""
    [thought], slot = sim.thoughts([creature]), sim.slot_of(creature)  # this also indexes what there is to see
    rules, sight, bodies = sim.rules, sim.state.sight, sim.state.life.creatures
    me, plants, others = bodies[slot], sight.plant_spots[: sim.tally["food"]], sight.body_spots[: sim.pop]
    others = others[others["item"] != slot]
    meals, neighbours = _seen_plants(sim, me, plants), _seen_bodies(sim, me, others)
    found: list[Sighting] = []
    for number, name in enumerate(sim.sense_names()[: SECTORS * CHANNELS]):
        sector, channel = divmod(number, CHANNELS)
        (plant, nearness), value = meals.get(sector, (0, 0)), thought.senses[number]
        appeal = rules["senses.foodGain"] * (1 - (not rules["senses.interest"]) * rules["senses.appetite"] * me["diet"])
        if value and channel == 0 and nearness * appeal > value - 1e-3 * rules["senses.foodGain"] and nearness > 0:
            found.append(_sighting(name, 0, plants[plant], nearness))
        elif value and sector in neighbours:
            body, nearness = neighbours[sector]
            found.append(_sighting(name, int(bodies["id"][int(others["item"][body])]), others[body], nearness))
    return found


def _sighting(sense: str, number: int, spot: Record, nearness: float) -> Sighting:
    return {"sense": sense, "id": number, "x": float(spot["x"]), "y": float(spot["y"]), "nearness": nearness}


def _around(sim: "Simulation", me: Record, spots: Records) -> tuple[Array, Array]:
    """Squared distances, and angles off its heading."""
    sides = {"x": sim.rules["world.width"], "y": sim.rules["world.height"]}
    dx, dy = ((spots[axis] - me[axis] + side / 2) % side - side / 2 for axis, side in sides.items())
    return dx * dx + dy * dy, (np.arctan2(dy, dx) - me["heading"] + np.pi) % (2 * np.pi) - np.pi


def _nearest(me: Record, seeming: Array, angles: Array, felt: Array | bool) -> dict[int, tuple[int, float]]:
    """By sector: the place of what seems nearest there, and its nearness."""
    sectors = np.floor((angles / me["fov"] + 0.5) * SECTORS)
    sectors = np.where(felt, sectors.clip(0, SECTORS - 1), sectors)
    order = np.flatnonzero(seeming < me["range"] ** 2)
    order = order[np.argsort(-seeming[order], kind="stable")]
    return {int(sectors[each]): (int(each), float(1 - np.sqrt(seeming[each]) / me["range"])) for each in order}


def _seen_plants(sim: "Simulation", me: Record, spots: Records) -> dict[int, tuple[int, float]]:
    """By `attention.food_appearance`."""
    gaps, angles = _around(sim, me, spots)
    if sim.rules["senses.interest"]:
        rules, apart = sim.state.rules[0], abs(me["taste"] - spots["flavour"])
        dislike = ((me["size"] - spots["size"]) * rules["per_niche"]) ** 2
        dislike += (np.minimum(apart, 360 - apart) * rules["per_tolerance"]) ** 2
        dull = np.where(spots["size"] == CARRION, 1 - me["diet"], me["diet"] + (1 - me["diet"]) * dislike.clip(0, 1e3))
        gaps = gaps + (dull * me["range"]) ** 2
    return _nearest(me, gaps, angles, False)


def _seen_bodies(sim: "Simulation", me: Record, spots: Records) -> dict[int, tuple[int, float]]:
    """By `attention.body_appearance`."""
    gaps, angles = _around(sim, me, spots)
    if not sim.rules["senses.interest"]:
        return _nearest(me, gaps, angles, False)
    rules, everyone = sim.state.rules[0], sim.state.sight.body_spots[: sim.pop]
    [softness] = everyone["softness"][everyone["item"] == sim.slot_of(int(me["id"]))]
    as_prey = (spots["bulk"] - me["size"] + rules["hunting_ratio"]) * rules["per_window"]
    as_hunter = (spots["size"] - me["bulk"] - rules["hunting_ratio"]) * rules["per_window"]
    threat = spots["diet"] * (softness - as_hunter**2)
    interest = np.maximum(np.maximum(me["diet"] * (spots["softness"] - as_prey**2), threat), rules["senses_dim"])
    felt = (gaps < rules["senses_feel"] ** 2) & (threat > ALARMING)
    veiled = np.where(felt | (gaps > me["range"] ** 2), gaps, gaps * spots["veil"])
    return _nearest(me, veiled + ((1 - interest) * me["range"]) ** 2, angles, felt)
