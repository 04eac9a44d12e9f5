"""The reef's laws against their slow twin, and what they do to plants and ground."""

import math

import numpy as np
import pytest

from terrarium import World
from terrarium.sim.archive import pack
from terrarium.sim.brain.perception import Minds
from terrarium.sim.brain.weights import read_weights, write_weights
from terrarium.sim.control.commands import Clear, Paint, Sow
from terrarium.sim.core.constants import GRAINS, Cause
from terrarium.sim.core.ground import under
from terrarium.sim.core.state import living
from terrarium.sim.knobs import KNOBS
from terrarium.sim.presets import PRESETS, REEF
from terrarium.sim.records.statistics import LEDGER_INTAKE, LEDGER_LOSSES
from terrarium.sim.rules import levels_of
from tests.helpers import hash_of, world
from tests.sim.reef_twin import ReefTwin

ACTS = ("bites", "from_plants", "births")
BARREN = {"creature.startCount": 0}
LAWS_OFF = {
    "all on": {},
    "any size or flavour": {"grazing.niche": 0, "grazing.tolerance": 0, "hunting.window": 0, "hunting.mouth": 180},
    "blind and numb": {"senses.blindAbove": 0.2, "senses.feel": 0, "coat.camouflage": 0, "senses.threatGain": 0},
    "short lives": {"creature.maxAge": 60, "creature.ageVariance": 50, "carrion.rot": 2},
}


@pytest.fixture(scope="module")
def grown():
    sim = world("reef", seed=2, scale=0.5)
    sim.step(6000)
    assert levels_of(sim.creatures())[1] > 10
    return sim


@pytest.fixture(params=LAWS_OFF)
def sim(request, grown):
    sim = grown.copy()
    sim.set_rules(LAWS_OFF[request.param])
    return sim


def test_senses_and_brain_match_the_twin(sim):
    sim.step(2)
    twin, minds = ReefTwin(sim), Minds(sim.state)
    for creature, slot in zip(twin.creatures, living(sim.state), strict=True):
        thought = minds.next_thought(slot)
        assert thought.senses == pytest.approx(twin.senses(creature), abs=1e-3)
        assert thought.outputs == pytest.approx(twin.think(creature, thought.senses)[1], abs=1e-3)


def test_whole_ticks_match_the_twin(sim):
    before = sim.tally.copy()
    while sim.tick < before["tick"] + 5 or any(sim.tally[name] == before[name] for name in ACTS):
        assert sim.tick < before["tick"] + 40, "too little happens here to compare"
        twin, buried = ReefTwin(sim), sim.tally["obituary_count"]
        sim.step(1)
        twin.tick(sim.creatures()["id"][sim.creatures()["biting"] != 0])

        obituaries = sim.state.statistics.obituaries.take(np.arange(buried, sim.tally["obituary_count"]), mode="wrap")
        assert {int(dead["id"]): Cause(dead["cause"]).name.lower() for dead in obituaries} == twin.dead
        assert sim.pop == len(twin.creatures) + len(twin.children)
        for ours, theirs in zip(sim.creatures(), twin.creatures, strict=False):
            assert twin.distances(theirs, [ours["x"], ours["y"]]) < 0.003
            assert math.remainder(ours["heading"] - theirs.heading, math.tau) == pytest.approx(0, abs=1e-3)
            for column in ("speed", "energy", "level"):
                assert ours[column] == pytest.approx(getattr(theirs, column), abs=0.003)
        for column in ("x", "y", "meat", "age"):
            expected = [getattr(plant, column) for plant in twin.food]
            assert sim.state.plants[column][: len(expected)] == pytest.approx(expected, abs=0.01)


def held(sim):
    creatures, food = sim.creatures(), sim.state.plants[: sim.tally["food"]]
    plants = sim.rules["food.energy"] * sim.rules["zones.richness"] ** food["zone"][food["meat"] == 0].astype(float)
    return creatures["energy"].sum(dtype=float) + creatures["body"].sum(dtype=float), plants.sum(), food["meat"].sum()


def test_energy_closes_in_creatures_plants_and_carrion(grown):
    sim = grown.copy()
    for edit in (Sow(x=5, y=5), Clear(x=900, y=600, radius=500), Paint(what="rock", stroke=[[0, 0], [900, 0]])):
        edit.apply(sim, "test")
    sim.step(300)
    tally, (creatures, plants, carrion) = sim.tally, held(sim)
    intake, losses = (sum(tally[name] for name in names) for names in (LEDGER_INTAKE, LEDGER_LOSSES))
    assert creatures == pytest.approx(intake - losses, rel=1e-3)
    lost = tally["plants_withered"] + tally["plants_undigested"]
    assert plants == pytest.approx(tally["plants_grown"] - lost - tally["from_plants"], rel=1e-6)
    assert carrion == pytest.approx(tally["carrion_laid"] - tally["carrion_rotted"] - tally["from_carrion"], rel=1e-4)
    assert 0 < tally["from_carrion"] < tally["carrion_laid"] == pytest.approx(tally["to_remains"], rel=0.01)
    assert tally["from_carcasses"] == 0


def test_a_species_is_credited_with_what_its_members_eat_and_bear(grown):
    before = grown.copy()
    sim = grown.copy()
    sim.step(250)
    totals = [np.sum([each.totals for each in s.taxonomy.species.values()], axis=0) for s in (before, sim)]
    intake, *counts = totals[1] - totals[0]
    assert counts == [
        sim.tally[name] - before.tally[name] for name in ("births", "starved", "preyed", "aged", "culled")
    ]
    assert intake / GRAINS > sim.tally["from_plants"] - before.tally["from_plants"] > 0.6 * intake / GRAINS


def test_each_zone_grows_the_same_energy_in_plants_of_its_own_size():
    sim = world("reef", rules=BARREN | {"rock.basin": 0, "season.strength": 0})
    sim.step(3000)
    plants = sim.state.plants[: sim.tally["food"]]
    assert (plants["zone"] == under(sim.state.ground.zones, sim.state.rules[0], plants)).all()
    assert np.bincount(sim.state.ground.zones.ravel()) == pytest.approx([3200] * 3, rel=0.02)
    energies = np.bincount(plants["zone"]) * REEF["zones.richness"] ** np.arange(3)
    assert energies == pytest.approx([REEF["food.spawnPerTick"] * REEF["food.life"] / 3] * 3, rel=0.15)


def test_summer_travels_down_the_world_once_a_year():
    sim = world("reef", rules=BARREN | {"rock.basin": 0, "zones.width": 0, "food.life": 200, "food.spawnPerTick": 80})
    for quarter in range(1, 5):
        sim.step(1500)
        turns = sim.state.plants["y"][: sim.tally["food"]] / sim.rules["world.height"] * math.tau
        wave = np.exp(1j * turns).mean()
        assert 2 * abs(wave) == pytest.approx(REEF["season.strength"], abs=0.04)
        middle = (sim.tick - 100) / 6000 + 0.25
        assert math.remainder(np.angle(wave) / math.tau - middle, 1) == pytest.approx(0, abs=0.02), quarter


def test_flavours_are_inherited_and_change_only_by_mutation():
    fixed = world("reef", scale=0.3, rules=BARREN | {"food.flavourStd": 0})
    fixed.state.ground.flavours[:, ::2] = 100
    drifting = world("reef", scale=0.3, rules=BARREN)
    for sim in (fixed, drifting):
        sim.step(3000)
    assert set(fixed.state.plants["flavour"][: fixed.tally["food"]]) == {0, 100}
    assert len(set(drifting.state.ground.flavours.ravel())) > 100


def test_plants_evolve_away_from_the_taste_that_eats_them():
    def share_still_tasty(rules):
        sim = world("reef", scale=0.5, rules=rules | {"mutation.tasteStd": 0, "food.flavourStd": 0})
        sim.state.ground.flavours[:, ::2] = 180
        sim.step(3000)
        return (sim.state.ground.flavours == 0).mean()

    assert share_still_tasty({"grazing.tolerance": 0}) == pytest.approx(0.5, abs=0.1)
    assert share_still_tasty({}) < 0.35


@pytest.mark.parametrize(("seed", "scale"), [(1, 1), (2, 1), (3, 0.5), (4, 0.25), (5, 2)])
def test_rock_makes_basins_that_passes_join(seed, scale):
    water = world("reef", seed, BARREN, scale).state.ground.rock == 0
    reached, count = np.zeros_like(water), 0
    reached.flat[np.flatnonzero(water)[0]] = True
    while count < (count := reached.sum()):
        reached |= water & np.any([np.roll(reached, way, axis) for way in (-1, 1) for axis in (0, 1)], axis=0)
    assert 0.7 < water.mean() < 0.98
    assert reached.sum() > 0.98 * water.sum()


def test_nobody_crosses_a_wall_at_any_speed_and_nothing_grows_on_it():
    sim = world("reef", scale=0.4, rules={"rock.basin": 0, "creature.speedSmall": 20, "creature.speedBig": 20})
    corners = [[700, 100], [1100, 500], [700, 900], [300, 500], [700, 100]]
    Paint(what="rock", stroke=corners, radius=1).apply(sim, "test")

    def side(creatures):
        return np.sign(abs(creatures["x"] - 700) + abs(creatures["y"] - 500) - 400)

    def in_rock(things):
        return under(sim.state.ground.rock, sim.state.rules[0], things) > 0

    sim.cull(in_rock(sim.creatures()))
    home = dict(zip(sim.creatures()["founder"], side(sim.creatures()), strict=True))
    for _ in range(20):
        sim.step(20)
        creatures, plants = sim.creatures(), sim.state.plants[: sim.tally["food"]]
        assert side(creatures).tolist() == [home[founder] for founder in creatures["founder"]]
        assert not in_rock(creatures).any()
        assert not in_rock(plants).any()
    assert set(side(creatures)) == {-1, 1}


def test_painting_is_undone_by_painting_back():
    sim = world("wild", rules={"food.max": 0})
    before = hash_of(sim)
    for what, back in (("rock", "water"), ("kelp", "sand")):
        assert Paint(what=what, stroke=[[-20, -20]], radius=90).apply(sim, "test").result > 15
        assert hash_of(sim.copy()) == hash_of(sim) != before
        Paint(what=back, stroke=[[-20, -20]], radius=90).apply(sim, "test")
        assert hash_of(sim) == before
    assert not Paint(what="water", stroke=[[5, 5]]).apply(sim, "test").changed


def test_brains_are_kept_and_saved_as_bytes_and_written_weights_round_to_the_grain(grown):
    sim, slot = grown.copy(), 5
    assert pack(sim.parts())["weights"].dtype == np.int8
    assert sim.state.life.weights.nbytes < 4000
    before = hash_of(sim)
    write_weights(sim.state, slot, np.resize([0.03, 0.04, -1.2, 50], sim.brain.weights))
    sim.refresh()
    assert read_weights(sim.state, slot)[:4].tolist() == [0, 1 / 16, -19 / 16, 127 / 16]
    assert hash_of(sim.copy()) == hash_of(sim) != before


def test_every_added_law_is_neutral_in_the_released_presets():
    for preset in ("classic", "wild"):
        assert all(knob.is_neutral(PRESETS[preset].rules[name]) for name, knob in KNOBS.items() if knob.optional)


def test_creatures_pass_between_the_reef_and_older_worlds(grown, mature):
    reef, wild = World("reef", 1, BARREN, scale=0.3), World("wild", 1, BARREN | {"pop.injectFloor": 0})
    for source, host in ((mature("wild"), reef), (grown, wild)):
        donor = World(scale=0.3)
        donor._sim = source
        file = donor.ask("genome", id=int(source.creatures()["id"][0]))
        assert file["format"] == 2
        host.apply("release", creature=file, x=100, y=100, count=3)
        assert host.creatures["diet"].tolist() == [source.creatures()["diet"][0]] * 3
        assert host.creatures["fins"].tolist() == [source.creatures()["fins"][0]] * 3
        host.step(20)
        assert host.snapshot()["pop"] > 0
