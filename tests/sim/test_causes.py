"""The events and counts that an account of causes stands on."""

import csv
import io

import numpy as np

from terrarium import World
from terrarium.habitats.evolution.commands import Fork, Rewind
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.sim.control import interventions
from terrarium.sim.control.commands import Cull, Release, SetRules, Steer
from terrarium.sim.control.queries import Export, Family, Genome
from terrarium.sim.founders import Founders
from terrarium.sim.records.snapshot import snapshot
from tests.helpers import hash_of, world


def test_a_cull_made_while_paused_is_in_the_history_at_once(mature):
    sim = mature("wild")
    culled = Cull(guild="grazers").apply(sim, "test").result
    last = list(csv.DictReader(io.StringIO(Export(what="history").answer(sim)["text"])))[-1]
    assert [int(last[name]) for name in ("tick", "pop", "grazers", "culled")] == [8000, sim.pop, 0, culled]
    assert (last["preset"], last["seed"], last["changedKnobs"]) == ("wild", "11", "")


def test_separate_acts_are_separate_events_and_a_drag_is_one():
    sim = world()
    file = Genome(id=1).answer(sim)
    for tick, edit in (
        (20, SetRules(rules={"food.spawnPerTick": 0})),
        (80, SetRules(rules={"food.spawnPerTick": 30})),
        (100, Release(creature=file | {"name": "Alpha"}, x=0, y=0)),
        (200, Release(creature=file | {"name": "Beta"}, x=0, y=0)),
        *((tick, SetRules(rules={"food.energy": tick}, gesture=7)) for tick in (240, 250, 260)),
    ):
        sim.step(tick - sim.tick)
        edit.apply(sim, "page")
    assert [(event.tick, event.text) for event in sim.event_log.events if event.source] == [
        (20, "food.spawnPerTick was set to 0."),
        (80, "food.spawnPerTick was set to 30."),
        (100, "Copies of Alpha were released."),
        (200, "Copies of Beta were released."),
        (240, "food.energy was dragged from 40 to 260, until tick 260."),
    ]


def test_an_event_at_the_first_tick_can_be_rewound_and_replayed():
    habitat, untouched = Evolution(world()), hash_of(world())
    habitat.apply(Cull(guild="grazers"), "page")
    edited = hash_of(habitat.sim)
    for _ in range(2):
        habitat.apply(Rewind(tick=0, before=True), "page")
        assert hash_of(habitat.sim) == untouched
        habitat.apply(Rewind(), "page")
        assert hash_of(habitat.sim) == edited
    habitat.apply(Rewind(tick=0, before=True), "page")
    habitat.apply(Fork(), "page")
    habitat.step(10)
    assert habitat.sim.tally["culled"] == 0


def test_a_fork_lets_go_of_a_creature_that_was_taken_over():
    habitat = Evolution(world())
    habitat.apply(Steer(id=3, turn=1), "page")
    habitat.step(20)
    habitat.apply(Rewind(tick=10), "page")
    assert habitat.sim.state.life.helm["id"] == 3
    habitat.apply(Fork(), "page")
    assert habitat.sim.state.life.helm["id"] == 0


def test_a_long_line_reaches_its_founder_and_a_watched_creature_keeps_its_story():
    sim = world(rules={"creature.startCount": 0, "pop.injectFloor": 0}, founders=[Founders(1)])
    for parent in range(1, 1001):
        interventions.clone(sim, parent)
        sim.cull(np.array([0]))
    habitat = Evolution(sim)
    generations = [each["generation"] for each in habitat.answer(Family(id=1001))["ancestors"]]
    assert generations[:200] == list(range(999, 799, -1))
    assert generations[-1] == 0
    assert len(generations) < 250

    habitat.view({1001})
    habitat.apply(Cull(id=1001), "page")
    habitat.dump()
    assert [each["generation"] for each in habitat.answer(Family(id=1001))["ancestors"]] == generations


def test_kills_are_told_apart_by_who_made_them(mature):
    sim = mature("wild")
    assert snapshot(sim)["predationByHunters"] > 0.8 * snapshot(sim)["predationRate"] > 0
    sim = mature("classic")
    sim.set_rules({"mutation.dietStd": 0})
    Cull(guild="hunters").apply(sim, "")
    sim.step(250)
    assert (snapshot(sim)["predationByHunters"], snapshot(sim)["predationByOthers"]) == (
        0,
        snapshot(sim)["predationRate"],
    )
    assert snapshot(sim)["predationRate"] > 0


def test_a_released_species_begins_in_the_tree_when_it_was_released():
    terrarium = World("classic", 1)
    terrarium.step(3000)
    terrarium.release(terrarium.genome(terrarium.creatures["id"][0]) | {"name": "Alpha"})
    terrarium.step(20)
    assert "('Alpha':20):3000" in terrarium.ask("export", what="tree")["text"]
