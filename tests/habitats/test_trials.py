"""Experiments on copies: replays that say why, and contests with the fossil record."""

import numpy as np
import pytest

from terrarium.evidence.live import wait_for
from terrarium.habitats.evolution.commands import StartContest, TrialResults
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.sim.control.commands import Cull, SetRules
from terrarium.sim.control.inquiries import Why
from terrarium.sim.records.fossils import MOST_FOSSILS
from tests.helpers import hash_of, world


def finished(habitat, query):
    number, before = habitat.answer(query), hash_of(habitat.sim)
    wait_for(lambda: habitat.answer(TrialResults(number=number))["progress"] == 1, 200)
    assert hash_of(habitat.sim) == before
    return habitat.answer(TrialResults(number=number))


def test_a_trial_answers_as_python_does_and_first_says_only_what_is_known():
    habitat = Evolution(world("reef", scale=0.3))
    habitat.step(1100)
    for rate in (0.8, 0.2):  # one drag, with a long pause in it
        habitat.apply(SetRules(rules={"food.spawnPerTick": rate}, gesture=1), "page")
        habitat.step(200)
    why = Why(start=1100, end=1500, charts=True)
    *early, last = why.steps(habitat.timeline)
    assert finished(habitat, why) == last
    assert (last["cause"], [act["tick"] for act in last["acts"]]) == ("intervention", [1100])
    assert {(each["cause"], len(each["story"])) for each in early} == {("unknown", 2)}
    assert not any("share" in act for each in early for act in each["acts"])
    progress = [each["progress"] for each in early]
    assert progress == sorted(progress)
    assert max(progress) < 1
    [curves] = last["curves"]
    assert np.max(curves["actual"], axis=0)[-1] < np.min(curves["without"], axis=0)[-1]


def test_a_rewound_world_is_explained_without_its_later_edits():
    habitat = Evolution(world("reef", scale=0.3))
    for tick in (300, 600):
        habitat.step(tick - habitat.tick)
        habitat.apply(Cull(x=0, y=0, radius=300), "page")
    habitat.seek(400)
    assert [act["tick"] for act in finished(habitat, Why(start=300))["acts"]] == [300]


def test_founders_brains_lose_to_evolved_ones_and_a_brain_draws_with_itself(mature):
    scores = dict(finished(Evolution(mature("classic")), StartContest())["scores"])
    assert list(scores) == [0, 1000, 2000, 3000, 4000]
    assert max(scores[0]) < 0.1
    assert np.mean(scores[4000]) == pytest.approx(0.5, abs=0.15)


def test_the_fossil_record_is_bounded_spans_the_whole_life_and_is_saved():
    sim = world(scale=0.55)
    sim.step(60_000)
    fossils = sim.copy().taxonomy.fossils
    ticks = np.unique(fossils["tick"])
    assert len(fossils["weights"]) <= MOST_FOSSILS
    assert ticks[0] == 0
    assert np.diff([*ticks, sim.tick]).max() <= sim.tick / 5
