"""Founders, inheritance and plant growth, against the distributions that the rules state."""

import numpy as np
import pytest

from terrarium import InputError
from terrarium.sim.core.state import living
from terrarium.sim.founders import Founders
from tests.helpers import world

EAGER = {"creature.startCount": 0, "creature.maturity": 0, "creature.reproduceThreshold": 0.3, "pop.softCap": 9000}
EAGER |= {"creature.reproduceCost": 0.1, "creature.biteDamage": 0}
BARREN = {"creature.startCount": 0, "pop.injectFloor": 0}


def brains(sim):
    return sim.state.life.weights[living(sim.state), :661]


def one_generation(rules):
    sim = world(rules=EAGER | rules, founders=[Founders(3000, diet=0.5, radius=6, range=120, fov=1.5, hue=180)])
    sim.step(1)
    children = sim.creatures()[3000:]
    assert len(children) == 3000
    return children, brains(sim)[3000:] - brains(sim)[:3000]


def test_founders_have_random_brains_and_the_stated_genes():
    sim = world(rules={"creature.startCount": 6000})
    founders = sim.creatures()
    omnivores = founders["radius"] > 3.2 + 0.4 * 6.3
    assert (brains(sim).mean(), brains(sim).std()) == pytest.approx((0, 0.5), abs=0.002)
    assert omnivores.mean() == pytest.approx(0.18, abs=0.015)
    assert (np.median(founders["diet"][omnivores]), np.median(founders["diet"][~omnivores])) == pytest.approx(
        (0.55, 0.12), abs=0.015
    )
    assert (founders["fov"].min(), founders["fov"].max()) == pytest.approx((1.1, 2.2), abs=0.01)
    assert (founders["range"].min(), founders["range"].max()) == pytest.approx((90, 175), abs=0.2)


def test_genes_mutate_by_their_deviations():
    children, _ = one_generation({})
    deviations = {"radius": 0.055 * 6.3, "diet": 0.045, "fov": 0.05, "range": 0.06 * 120, "hue": 6.5}
    assert {gene: children[gene].std() for gene in deviations} == pytest.approx(deviations, rel=0.05)


@pytest.mark.parametrize("rate", [0, 0.01, 0.11, 1])
def test_every_weight_mutates_at_the_rate(rate):
    _, changes = one_generation({"mutation.weightRate": rate})
    assert (changes != 0).mean() == pytest.approx(rate, rel=0.02)
    assert (changes[:, [0, -1]] != 0).mean(axis=0) == pytest.approx([rate, rate], abs=0.02)
    if rate:
        assert changes[changes != 0].std() == pytest.approx(np.sqrt(0.978 * 0.27**2 + 0.022 * 1.1**2), rel=0.03)


def test_a_diet_jump_lands_anywhere():
    children, _ = one_generation({"mutation.dietJump": 0.4, "mutation.dietStd": 0})
    jumped = children["diet"][children["diet"] != 0.5]
    assert len(jumped) == pytest.approx(1200, rel=0.07)
    assert np.quantile(jumped, [0.1, 0.9]) == pytest.approx([0.1, 0.9], abs=0.03)


@pytest.mark.parametrize(("rivals", "breeding"), [(1000, 0.5), (0, 1)])
def test_a_majority_clan_holds_back_only_while_a_rival_lives(rivals, breeding):
    sim = world(
        rules=EAGER | {"pop.freqDependence": 1},
        founders=[Founders(3000, radius=4, clan=0), Founders(rivals, radius=4, clan=1)],
    )
    sim.step(1)
    clans = sim.creatures()["clan"][3000 + rivals :]
    assert (clans == 0).sum() / 3000 == pytest.approx(breeding, abs=0.03)
    assert (clans == 1).sum() == rivals


def test_a_founder_gene_out_of_bounds_is_refused():
    with pytest.raises(InputError, match=r"radius must be from 3\.2 to 9\.5"):
        world(founders=[Founders(5, radius=50)])


def test_fractions_of_growth_accumulate_but_growth_at_the_limit_is_lost():
    sim = world(rules=BARREN | {"food.startCount": 0, "food.spawnPerTick": 0.25, "food.max": 30})
    sim.step(100)
    assert sim.tally["food"] == 25
    sim.step(1000)
    sim.set_rules({"food.max": 1000})
    sim.step(4)
    assert sim.tally["food"] == 31


def test_clustered_plants_land_near_a_standing_one():
    sim = world(rules=BARREN | {"food.startCount": 1, "food.clusterChance": 1, "food.clusterRadius": 5})
    sim.step(20)
    plants = sim.state.plants[: sim.tally["food"]]
    places = plants["x"] + 1j * plants["y"]
    assert max(abs(places[:number] - places[number]).min() for number in range(1, 201)) <= 5.001


def test_the_floor_reseeds_and_says_so_once():
    sim = world(rules={"creature.startCount": 0})
    sim.step(10)
    assert (sim.pop, sim.tally["genesis_events"]) == (27, 3)
    assert [(event.kind, event.tick, event.until) for event in sim.event_log.events] == [("genesis", 1, 3)]


def test_without_the_floor_extinction_is_final_and_announced():
    sim = world(rules={"pop.injectFloor": 0, "food.max": 0})
    sim.step(2000)
    assert sim.pop == 0
    assert [event.kind for event in sim.event_log.events if "speci" not in event.kind] == ["extinction"]
