"""The short version of examples/food_web.py, on seeds that the rules were not tuned on."""

import numpy as np
import pytest

from terrarium.evidence import foodweb as web

SEEDS = (201, 202, 203)


@pytest.fixture(scope="module", params=SEEDS)
def grown(request):
    sim = web.wild(request.param)
    return sim, web.watch(sim, 40_000)


def test_the_web_lasts_unaided(grown):
    sim, samples = grown
    assert web.passing_share(samples) >= 0.7
    assert sim.tally["genesis_events"] == sim.tally["capped"] == 0


def test_hunters_grow_larger_than_their_prey_and_stay_fewer(grown):
    late = grown[1][-80:]  # size takes some 20,000 ticks to evolve
    assert np.mean([sample.size_ratio for sample in late]) >= 1.4
    assert 0.15 <= np.mean([sample.hunter_share for sample in late]) <= 0.3


def test_the_first_hunters_are_announced_once(grown):
    assert [event.kind for event in grown[0].event_log.events if "hunters" in event.kind] == ["hunters"]


def test_hunters_live_on_grazers_that_they_bit(grown):
    assert web.income_from_grazers(grown[0]) > 2 / 3


def test_blinded_hunters_collapse(grown):
    assert web.share_when_blinded(grown[0]) < 0.03


def test_prey_turn_away_from_a_hunter_that_they_can_see(grown):
    seen, hidden = web.turning_away(grown[0], moments=20)
    assert seen > hidden + 0.05


def test_hunters_return_after_a_cull(grown):
    culled = web.without_hunters(grown[0])
    assert web.sample(culled).hunters == 0
    assert web.first_pass(culled, 20_000)


@pytest.mark.parametrize("seed", SEEDS)
def test_hunters_arise_from_pure_grazers(seed):
    sim = web.from_grazers(seed)
    assert sim.creatures()["diet"].max() == 0
    assert web.first_pass(sim, 20_000)
    assert sim.tally["genesis_events"] == 0


@pytest.mark.parametrize("food", [0.5, 2])
def test_the_web_holds_on_other_rations(food):
    sim = web.with_food(SEEDS[0], food)
    assert web.passing_share(web.watch(sim, 16_000)) >= 0.7
    assert sim.tally["genesis_events"] == sim.tally["capped"] == 0
