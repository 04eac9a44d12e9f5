"""The lagoon's laws against their slow twin, and what children owe to each parent."""

import json
import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from terrarium import InputError, World
from terrarium.sim.brain.perception import Minds
from terrarium.sim.core.constants import MOST_WIRES, Cause
from terrarium.sim.core.state import living
from terrarium.sim.genes import GENES
from terrarium.sim.records.minds import carriers
from terrarium.sim.rules import departures, make_rules, usual_rules
from tests.sim.lagoon_twin import LagoonTwin

LAWS_OFF = {
    "all on": {},
    "plain": {"display.glare": 0, "sprint.boost": 0, "mate.range": 0, "wires.cost": 0},
    "costly": {"wires.cost": 0.05, "sprint.cruise": 0.2},
}
BODY = ("radius", "diet", "taste", "fins", "display", "preference")


@pytest.fixture(scope="module")
def grown():
    world = World("lagoon", seed=2, scale=0.5)
    world.step(5000)
    assert np.count_nonzero(world.creatures["diet"] > 0.6) > 10
    return world


@pytest.fixture
def world(grown):
    return grown.copy()


def twin_of(world):
    return LagoonTwin(world._sim).read(world.wires)


def brains(world):
    """For each creature, the wires into each neuron."""
    found, wires = defaultdict(lambda: defaultdict(set)), world.wires
    for creature, target, *wire in zip(
        *(wires[name] for name in ("creature", "target", "wire", "weight")), strict=True
    ):
        found[creature][target].add(tuple(wire))
    return found


def births(world, ticks):
    """Each child and its brain, with everyone and their brains as they were when that tick began."""
    for _ in range(ticks):
        before = {me.id: me for me in twin_of(world).creatures}, brains(world)
        world.step()
        after = brains(world)
        for child in twin_of(world).creatures:
            if child.id not in before[0]:
                yield child, after[child.id], *before


@pytest.mark.parametrize("changes", LAWS_OFF)
def test_senses_and_wires_match_the_twin(world, changes):
    world.set_rules(LAWS_OFF[changes])
    world.step(2)
    twin, minds = twin_of(world), Minds(world._sim.state)
    for creature, slot in zip(twin.creatures, living(world._sim.state), strict=True):
        thought = minds.next_thought(slot)
        assert thought.senses == pytest.approx(twin.senses(creature), abs=1e-3)
        hidden, outputs = twin.think(creature, thought.senses)
        assert thought.hidden == pytest.approx(hidden, abs=1e-3)
        assert thought.outputs == pytest.approx(outputs, abs=1e-3)


@pytest.mark.parametrize("changes", LAWS_OFF)
def test_whole_ticks_match_the_twin(world, changes):
    world.set_rules(LAWS_OFF[changes])
    sim, before = world._sim, world._sim.totals()
    while sim.tick < before["tick"] + 3 or any(sim.totals()[name] == before[name] for name in ("bites", "births")):
        assert sim.tick < before["tick"] + 40, "too little happens here to compare"
        twin, buried = twin_of(world), sim.tally["obituary_count"]
        sim.step(1)
        twin.tick(sim.creatures()["id"][sim.creatures()["biting"] != 0])

        obituaries = sim.state.statistics.obituaries.take(np.arange(buried, sim.tally["obituary_count"]), mode="wrap")
        assert {int(dead["id"]): Cause(dead["cause"]).name.lower() for dead in obituaries} == twin.dead
        assert sim.pop == len(twin.creatures) + len(twin.children)
        for ours, theirs in zip(sim.creatures(), twin.creatures, strict=False):
            assert twin.distances(theirs, [ours["x"], ours["y"]]) < 0.003
            for column in ("speed", "energy", "level", "fatigue"):
                assert ours[column] == pytest.approx(getattr(theirs, column), abs=0.003)


def test_a_child_has_each_gene_and_each_neuron_from_its_mother_or_a_fitting_sire(world):
    world.freeze("brain", *GENES)
    twin, sides = twin_of(world), Counter()
    for child, brain, creatures, wired in births(world, 25):
        mother, sire = creatures[child.parent], creatures[child.sire or child.parent]
        if child.sire:
            assert twin.are_alike(mother, sire)
            assert sire.age + 1 >= twin.rules.creature_maturity
            assert twin.distances(mother, [sire.x, sire.y]) < twin.rules.mate_range + 12  # both have since swum
            assert child.crossed == (mother.species != sire.species)
        parts = [[getattr(each, gene) for each in (child, mother, sire)] for gene in BODY]
        parts += [[each[neuron] for each in (brain, wired[mother.id], wired[sire.id])] for neuron in twin.neuron_names]
        for own, hers, his in parts:
            assert own in (hers, his)
            sides[own == hers, own == his] += 1
    assert sides[True, False] > 50
    assert sides[True, False] == pytest.approx(sides[False, True], rel=0.35)


def test_mates_are_chosen_as_often_as_their_display_says(world):
    """Half of the neighbours are showy, so the log of the odds is the allure times the preference."""

    def odds(allure):
        trial = world.copy()
        trial.freeze("display", "preference")
        trial.set_rules({"display.allure": allure, "display.glare": 0, "mate.likeness": 50, "mate.range": 220})
        sires = []
        for _ in range(150):
            ids = trial.creatures["id"]
            trial.edit(ids, display=ids % 2, preference=0.5)
            trial.step()
            sires += trial.creatures["sire"][trial.creatures["id"] > ids.max()].tolist()
        showy = np.mean([sire % 2 for sire in sires if sire])
        return math.log(showy / (1 - showy))

    assert odds(0) == pytest.approx(0, abs=0.3)
    assert odds(3) == pytest.approx(1.5, abs=0.4)


def test_wires_are_added_cut_and_tuned_at_their_rates(world):
    world.set_rules({"mate.range": 0, "mutation.weightRate": 0.2})
    rules, counts = world.rules, Counter()
    for child, brain, _, wired in births(world, 40):
        own, hers = (dict(set().union(*each.values())) for each in (brain, wired[child.parent]))
        counts.update(children=1, wires=len(hers), added=len(own.keys() - hers.keys()), cut=len(hers.keys() - own))
        counts.update(tuned=sum(own[wire] != hers[wire] for wire in own.keys() & hers.keys()))
        assert all(wire >> 24 >= world.tick - 1 for wire in own.keys() - hers.keys())
    assert counts["added"] / counts["children"] == pytest.approx(0.2 * rules["wires.add"], rel=0.25)
    assert counts["cut"] / counts["wires"] == pytest.approx(0.2 * rules["wires.cut"], rel=0.45)
    assert counts["tuned"] / counts["wires"] == pytest.approx(0.2, rel=0.2)


def test_brains_are_saved_and_counted_alike_in_batches_of_any_size(world, tmp_path, monkeypatch):
    world.save(tmp_path / "whole")
    counted = carriers(world._sim)
    monkeypatch.setattr("terrarium.sim.brain.wires._BATCH", 37)
    world.save(tmp_path / "batched")
    assert (tmp_path / "batched").read_bytes() == (tmp_path / "whole").read_bytes()
    assert World.load(tmp_path / "whole").snapshot() == world.snapshot()
    assert carriers(world._sim).tolist() == counted.tolist()


def test_the_largest_lagoon_has_room_for_a_million():
    rules = make_rules("lagoon", 15)
    assert rules["pop.softCap"] > 1_000_000
    assert departures("lagoon", rules) == (15, {})
    assert usual_rules("lagoon", rules)["pop.softCap"] == rules["pop.softCap"]


def test_a_full_brain_takes_no_more_wires():
    world = World("lagoon", 1, {"mutation.weightRate": 1, "wires.add": 50, "wires.cut": 0, "wires.cost": 0}, scale=0.3)
    world.step(800)
    assert np.unique(world.wires["creature"], return_counts=True)[1].max() == MOST_WIRES


def test_a_creature_file_reads_as_wires_and_thinks_alike_in_any_world_with_room(world):
    creature = int(world.creatures["id"][-1])
    file = json.loads(json.dumps(world.genome(creature)))
    assert set(file["wires"][0]) == {"source", "target", "weight", "mirrored"}
    senses = {"food, far left": 2, "threat, right": 1, "energy": 0.5}
    expected = world.brain(creature).run(senses, memory=np.zeros(13))
    for other in (World("lagoon", 9, scale=0.3), World("reef", 9, {"brain.grain": 0}, scale=0.3)):
        [copy] = other.release(file, count=1)
        brain = other.brain(copy)
        assert brain.run(senses, memory=0 * brain.memory)[:3] == pytest.approx(expected[:3], abs=1e-5)


def test_a_dense_creature_is_refused_with_the_reason_and_stays_where_it_was(world):
    reef = World("reef", 1, scale=0.3)
    before = reef.snapshot(), world.snapshot()
    with pytest.raises(InputError, match="dense brain of 703 weights"):
        reef.transplant(reef.creatures["id"][:3], world)
    assert (reef.snapshot(), world.snapshot()) == before


@pytest.mark.parametrize(
    ("wire", "said"),
    [
        ({"source": "fod, left", "target": "turn", "weight": 1}, "food, left"),
        ({"source": "energy", "target": "energy", "weight": 1}, "muscle or neuron"),
        ({"source": "energy", "target": "turn"}, "weight"),
    ],
)
def test_a_mistyped_wire_is_named(world, wire, said):
    file = world.genome(world.creatures["id"][0]) | {"wires": [wire]}
    with pytest.raises(InputError, match=said):
        world.release(file)


def test_a_dead_ancestors_genome_comes_from_the_fossils_even_after_a_save(tmp_path):
    world = World("lagoon", 2, scale=0.4)
    world.step(1000)
    creature = int(world.fossils["id"][-1])
    alive = world.genome(creature)
    world.cull([creature])
    world.step(10)
    world.save(tmp_path / "w.terrarium")
    fossil = World.load(tmp_path / "w.terrarium").genome(creature)
    assert (fossil["genes"], fossil["wires"]) == (alive["genes"], alive["wires"])


def test_a_wire_keeps_its_identity_as_it_spreads(world):
    species = int(world.species["id"][world.species["count"].argmax()])
    members = world.creatures["id"][world.creatures["species"] == species]
    shared, wires = world.ask("mind", species=species)["wires"], world.wires
    assert shared
    for wire in shared:
        holders = wires["creature"][wires["wire"] == wire["wire"]]
        assert np.isin(members, holders).mean() == pytest.approx(wire["share"], abs=1e-3)
        assert set(wires["target"][wires["wire"] == wire["wire"]]) == {wire["target"]}


def test_lives_and_the_phylogeny_count_both_parents(world, tmp_path):
    first = world.creatures["id"].max() + 1
    with world.record(tmp_path / "lives") as lives:
        world.step(600)
    new = lives["id"] >= first
    children = Counter([*lives["parent"][new], *lives["sire"][new]])
    assert [children[each] for each in lives["id"][new]] == lives["offspring"][new].tolist()
    lives.write_phylogeny(tmp_path / "tree.csv", survivors_only=False)
    child = np.flatnonzero(new & (lives["sire"] > 0))[0]
    row = f'{lives["id"][child]},"[{lives["parent"][child]},{lives["sire"][child]}]"'
    assert row in (tmp_path / "tree.csv").read_text()
