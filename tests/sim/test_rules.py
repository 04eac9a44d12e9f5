import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrarium import InputError, World
from terrarium.sim.knobs import KNOBS
from terrarium.sim.presets import CLASSIC, PRESETS
from terrarium.sim.records.snapshot import snapshot
from terrarium.sim.rules import make_rules, most_creatures, most_plants
from tests.helpers import hash_of, world

# What lets a knob reach its bound without crossing another knob.
ROOM = {
    "creature.minRadius": lambda value: {"creature.maxRadius": max(value + 1, 9.5)},
    "creature.maxRadius": lambda value: {"creature.minRadius": min(value - 1, 3.2)},
    "creature.maxAge": lambda _: {"creature.ageVariance": 0},
    "creature.ageVariance": lambda value: {"creature.maxAge": value + 1},
    "world.width": lambda _: {"pop.softCap": 1000},
    "world.height": lambda _: {"pop.softCap": 1000},
}


def at_bound(name, side):
    """A count's upper bound is also set by the room in the world."""
    value, rules = getattr(KNOBS[name], side), CLASSIC
    if KNOBS[name].scaling == 2 and KNOBS[name].whole:
        value = min(value, most_plants(rules) if name.startswith("food") else most_creatures(rules) // 2)
    return {name: value} | ROOM.get(name, lambda _: {})(value)


def assert_sound(sim, ticks):
    pop, food = sim.pop, sim.tally["food"]
    sim.step(ticks)
    rules = sim.rules
    assert sim.pop <= max(pop, rules["pop.softCap"], rules["pop.injectFloor"] + rules["pop.injectCount"])
    assert sim.tally["food"] <= max(food, rules["food.max"])
    json.dumps(snapshot(sim), allow_nan=False)
    assert hash_of(sim.copy()) == hash_of(sim)  # a copy passes every check that a save must


@pytest.mark.bounds
@pytest.mark.parametrize("name", KNOBS)
def test_each_knob_at_either_bound_leaves_a_sound_world(name):
    for preset in PRESETS:
        for side in ("low", "high"):
            assert_sound(world(preset, rules=at_bound(name, side)), 60)


@pytest.mark.bounds
@given(
    st.sampled_from(list(PRESETS)),
    st.dictionaries(st.sampled_from(list(KNOBS)), st.sampled_from(["low", "high"]), min_size=4, max_size=30),
)
def test_many_knobs_at_their_bounds_leave_a_sound_world(preset, sides):
    sim = world(preset)
    sim.step(50)
    for name, side in sides.items():
        if not KNOBS[name].fixed:
            sim.set_rules(at_bound(name, side))
            assert_sound(sim, 3)
    assert_sound(sim, 20)


def test_scale_lengthens_sides_and_multiplies_counts_and_settings_come_after():
    rules = make_rules("classic", 2, {"food.max": 77})
    names = ("world.width", "creature.startCount", "food.spawnPerTick", "pop.softCap", "food.max", "food.energy")
    assert [rules[name] for name in names] == [2560, 280, 40, 3040, 77, 40]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rules": {"food.spawnPerTik": 1}}, "did you mean food.spawnPerTick"),
        ({"rules": {"spawnpertick": 1}}, "did you mean food.spawnPerTick"),
        ({"rules": {"food.energy": -1}}, "food.energy must be a number from 0 to 1000"),
        ({"rules": {"food.energy": float("nan")}}, "not nan"),
        ({"rules": {"food.energy": "40"}}, "not '40'"),
        ({"rules": {"food.energy": 10**400}}, "a huge number"),
        ({"rules": {"food.max": 1.5}}, "whole number"),
        ({"rules": {"creature.minRadius": 20}}, "less than creature.maxRadius"),
        ({"rules": {"creature.ageVariance": 4400}}, "less than creature.maxAge"),
        ({"rules": {"pop.softCap": 600_000}}, "at most 40960"),
        ({"preset": "tame"}, "choose from lagoon, reef, wild, classic"),
        ({"seed": -1}, "seed must be"),
        ({"seed": 1.5}, "seed must be"),
        ({"scale": 17}, "at most 16"),
        ({"scale": 0.1}, "smallest scale of wild is 0.275"),
        ({"preset": "classic", "scale": 0.5}, "smallest scale of classic is 0.55"),
        ({"threads": 0}, "Threads must be"),
    ],
)
def test_a_bad_world_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        World(**arguments)


def test_a_refused_change_changes_nothing():
    terrarium = World(seed=1)
    before = terrarium.snapshot()
    with pytest.raises(InputError, match=r"brain\.hidden is fixed"):
        terrarium.set_rules({"food.energy": 1, "brain.hidden": 3})
    assert terrarium.snapshot() == before


def test_a_changed_knob_acts_at_once_on_the_living(mature):
    sim = mature("classic")
    sim.set_rules({"creature.maxAge": 10, "creature.ageVariance": 0})
    sim.step(1)
    assert sim.creatures()["age"].max() < 10
