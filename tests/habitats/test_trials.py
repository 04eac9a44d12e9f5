"""Experiments on copies: replays without an intervention, and contests with the fossil record."""

import numpy as np
import pytest

from terrarium import InputError
from terrarium.evidence.live import wait_for
from terrarium.habitats.evolution.commands import StartContest, StartReplay, TrialResults
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.sim.control.commands import SetRules
from terrarium.sim.records.fossils import MOST_FOSSILS
from tests.helpers import hash_of, world


def finished(habitat, query):
    number, before = habitat.answer(query), hash_of(habitat.sim)
    wait_for(lambda: habitat.answer(TrialResults(number=number))["progress"] == 1, 200)
    assert hash_of(habitat.sim) == before
    return habitat.answer(TrialResults(number=number))


def test_a_replay_leaves_out_one_drag_and_keeps_the_other_edits():
    habitat, untouched = Evolution(world()), world()
    habitat.step(1100)
    for rate in (6, 2):
        habitat.apply(SetRules(rules={"food.spawnPerTick": rate}, gesture=1), "page")
        habitat.step(10)
    habitat.apply(SetRules(rules={"food.energy": 45}), "page")
    habitat.step(580)
    drag = next(event for event in habitat.sim.event_log.events if event.gesture)
    results = finished(habitat, StartReplay(event=drag.number, end=1700))

    untouched.step(1120)
    untouched.set_rules({"food.energy": 45})
    untouched.step(580)
    actual, without = (np.array(results[arm]) for arm in ("actual", "without"))
    assert (results["ticks"][0], results["ticks"][-1]) == (1100, 1700)
    assert (actual[0, -1], without[0, -1]) == (habitat.sim.pop, untouched.pop)
    assert len(set(without[:, -1])) > 1
    assert actual[:, -1].max() < without[:, -1].min()


def test_what_came_before_the_timeline_cannot_be_replayed():
    sim = world()
    sim.set_rules({"food.energy": 30})
    with pytest.raises(InputError, match="before the timeline"):
        Evolution(sim).answer(StartReplay(event=sim.event_log.events[-1].number, end=100))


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
