"""The kernels against their slow twin, and against Vivarium's own numbers."""

import json
import math

import numpy as np
import pytest

from terrarium import World
from terrarium.sim.brain.perception import Minds
from terrarium.sim.core.constants import Cause
from terrarium.sim.core.state import living
from tests.helpers import FIXTURES, world
from tests.sim.twins import Twin

SMALLEST = {"world.width": 440, "world.height": 440, "creature.startCount": 150, "food.startCount": 300}
FEAST = SMALLEST | {"creature.maturity": 0, "food.spawnPerTick": 40}


@pytest.fixture(params=["classic", "wild", "blinded", "frenzy", "capped", "tiny brain", "large brain"])
def sim(request, mature):
    if request.param in ("classic", "wild"):
        return mature(request.param)
    if request.param == "blinded":
        sim = mature("wild")
        sim.set_rules({"senses.blindAbove": 0.5, "food.toxin": 3})
        return sim
    rules = {
        "frenzy": {"creature.speedSmall": 20, "creature.biteRange": 30, "creature.eatRange": 40},
        "capped": {"pop.softCap": 151, "creature.maxAge": 6, "creature.ageVariance": 4},
        "tiny brain": {"brain.hidden": 1},
        "large brain": {"brain.hidden": 37, "world.width": 1000.3},
    }
    return world(seed=3, rules=FEAST | rules[request.param])


def test_senses_and_brain_match_the_twin(sim):
    sim.step(3)
    twin, minds = Twin(sim), Minds(sim.state)
    for creature, slot in zip(twin.creatures, living(sim.state), strict=True):
        thought = minds.next_thought(slot)
        hidden, outputs = twin.think(creature, thought.senses)
        assert thought.senses == pytest.approx(twin.senses(creature), abs=1e-4)
        assert thought.hidden == pytest.approx(hidden, abs=1e-4)
        assert thought.outputs == pytest.approx(outputs, abs=1e-3)


def test_whole_ticks_match_the_twin(sim):
    deaths = births = meals = 0
    for _ in range(6):
        twin, buried, food = Twin(sim), sim.tally["obituary_count"], sim.tally["food"]
        twin.tick()
        sim.step(1)

        obituaries = sim.state.statistics.obituaries[buried : sim.tally["obituary_count"]]
        assert {int(dead["id"]): Cause(dead["cause"]).name.lower() for dead in obituaries} == twin.dead
        survivors, newcomers = np.split(sim.creatures(), [len(twin.creatures)])
        for ours, theirs in zip(survivors, twin.creatures, strict=True):
            assert (ours["id"], ours["age"]) == (theirs.id, theirs.age)
            assert twin.distances(theirs, [ours["x"], ours["y"]]) < 0.003
            assert math.remainder(ours["heading"] - theirs.heading, math.tau) == pytest.approx(0, abs=1e-3)
            assert (ours["speed"], ours["energy"]) == pytest.approx((theirs.speed, theirs.energy), abs=0.003)
            assert ours["level"] == pytest.approx(theirs.level, abs=1e-3)
        for ours, theirs in zip(newcomers[newcomers["parent"] > 0], twin.children, strict=True):
            assert (ours["parent"], ours["generation"]) == (theirs.parent.id, theirs.parent.generation + 1)
            assert (ours["energy"], ours["body"], ours["speed"]) == pytest.approx(
                (theirs.energy, theirs.body, 0), rel=1e-5
            )
            assert twin.distances(theirs.parent, [ours["x"], ours["y"]]) == pytest.approx(
                theirs.parent.radius + 2, abs=0.003
            )
        plants = sim.state.plants[: len(twin.plants)]
        assert np.stack([plants["x"], plants["y"]], axis=1).tolist() == twin.plants.tolist()
        assert sim.tally["food"] == len(twin.plants) + sim.rules["food.spawnPerTick"]

        deaths, births, meals = deaths + len(twin.dead), births + len(twin.children), meals + food - len(twin.plants)
    assert births > 0
    assert meals > 0
    assert deaths > 0 or sim.tick < 10


def test_first_thoughts_match_vivarium():
    sim = World.load(FIXTURES / "vivarium-save.json.gz")._sim
    slots, minds = dict(zip(sim.creatures()["id"], living(sim.state), strict=True)), Minds(sim.state)
    expected = json.loads((FIXTURES / "vivarium-first-thought.json").read_text())
    assert len(expected) == 22
    for theirs in expected:
        ours = minds.next_thought(slots[theirs["id"]])
        for part in ("senses", "hidden", "outputs"):
            assert getattr(ours, part) == pytest.approx(theirs[part], abs=0.002)


def test_the_inspector_foresees_the_very_thought_of_the_next_tick(mature):
    sim = mature("wild")
    minds = Minds(sim.state)
    foreseen = {
        (i, slot): minds.next_thought(slot).hidden
        for i, slot in zip(sim.creatures()["id"], living(sim.state), strict=True)
    }
    sim.step(1)
    survivors = [key for key in zip(sim.creatures()["id"], living(sim.state), strict=True) if key in foreseen]
    assert len(survivors) > 200
    assert all((sim.state.life.hidden[key[1], :14] == foreseen[key]).all() for key in survivors)
