"""Reading, trying and designing brains."""

import numpy as np
import pytest

from terrarium import InputError, World
from terrarium.evidence.minds import judge_sentences


def pair(source, target, weight):
    return {"source": source, "target": target, "weight": weight, "mirrored": "left" in source}


SEEKING = [pair(f"food, {sector}", "turn", -1) for sector in ("far left", "left", "near left")]


@pytest.fixture(scope="module")
def grown():
    world = World("lagoon", 1, scale=0.4)
    world.step(5000)
    return world


@pytest.fixture
def world(grown):
    return grown.copy()


def design(world, wires, called="Mine", **genes):
    return world.ask("design", genes={"diet": 0, "radius": 3.5} | genes, called=called, wires=wires)


def largest(world):
    return int(world.species["id"][world.species["count"].argmax()])


@pytest.mark.parametrize(
    ("wires", "diet", "sentence"),
    [
        (SEEKING, 0, "Turns toward food."),
        (SEEKING, 1, "Turns toward prey."),
        ([pair("threat, far left", "turn", 1), pair("threat, left", "turn", 1)], 0, "Turns away from hunters."),
        ([pair("food, near left", "thrust", 1)], 0, "Speeds up when food is close ahead."),
        ([pair("rock, left", "turn", 2)], 0, "Turns away from rock."),
        (
            [pair("food, near left", "bite", 1), pair("constant", "bite", -3)],
            1,
            "Opens its jaws at prey just in front.",
        ),
        ([pair("food, left", "neuron 1", -1), pair("neuron 1", "turn", 2)], 0, "Turns toward food."),
    ],
)
def test_a_planted_reflex_is_told_and_nothing_else(world, wires, diet, sentence):
    told = world.ask("mind", creature=design(world, wires, diet=diet))["does"]
    assert told == [sentence, "Swims straight on when nothing is in sight."]


def test_a_sentence_comes_from_running_the_brain_and_not_from_a_label(world):
    drowned = [*SEEKING, pair("constant", "turn", 60)]
    mind = world.ask("mind", creature=design(world, drowned))
    assert mind["does"] == ["Circles when nothing is in sight."]
    assert [wire["influence"] for wire in mind["wires"]][1:] == [0, 0, 0]
    world.silence("food")
    assert "Turns toward food." not in world.ask("mind", creature=design(world, SEEKING))["does"]


def test_creatures_do_in_the_world_what_is_said_of_them(world):
    judged, upheld = judge_sentences(world._sim)
    assert judged["toward food"] >= 50
    assert {
        habit: upheld[habit] / count for habit, count in judged.items() if count >= 10 and upheld[habit] < 0.85 * count
    } == {}


@pytest.mark.parametrize("preset", ["lagoon", "wild", "classic"])
def test_each_eye_is_traced_to_a_thing_as_near_as_it_senses(preset, grown):
    world = grown if preset == "lagoon" else World(preset, 3)
    traced = 0
    for creature in world.creatures["id"][::2][:100]:
        brain = world.brain(creature)
        senses = dict(zip(brain.sense_names[:24], brain.senses.tolist(), strict=False))
        seen = {each["sense"]: each for each in world.ask("sightings", id=creature)}
        assert seen.keys() == {name for name, value in senses.items() if value}
        for name, thing in seen.items():
            if name.startswith("creature") or (preset != "wild" and not thing["id"]):
                gain = 1 if thing["id"] else world.rules["senses.foodGain"]
                assert gain * thing["nearness"] == pytest.approx(senses[name], abs=0.01)
                traced += 1
    assert traced > 50


def test_a_trial_tells_a_wire_that_feeds_from_one_that_does_nothing():
    world = World("lagoon", 2, {"creature.startCount": 0, "grazing.tolerance": 0, "grazing.niche": 0}, scale=0.3)
    world.release(design(world, [SEEKING[1], pair("age", "neuron 4", 1)]), 100)
    world.step(800)
    before = world.snapshot()
    species = largest(world)
    wires = {wire["source"]: wire["wire"] for wire in world.ask("mind", species=species)["wires"]}
    feeding, idle = (world.ask("try-wire", wire=wires[source], species=species) for source in ("food, left", "age"))
    assert feeding["verdict"].startswith("It helps.")
    assert feeding["ratio"][2] < 0.7
    assert idle["ratio"][1] < 1 < idle["ratio"][2]
    assert world.snapshot() == before
    with pytest.raises(InputError, match="0 of Mine do"):
        world.ask("try-wire", wire=2**40, species=species)


def test_a_wires_story_is_what_a_count_at_the_time_gave_and_survives_a_save(world, tmp_path):
    species, wires = largest(world), world.wires
    members = world.creatures["id"][world.creatures["species"] == species]
    origins, counts = np.unique(wires["wire"][np.isin(wires["creature"], members)], return_counts=True)
    wire, carriers = origins[counts.argmax()], counts.max()
    world.step(300)
    world.save(tmp_path / "w.json")
    story = World.load(tmp_path / "w.json").ask("wire", wire=wire, species=species)
    assert story == world.ask("wire", wire=wire, species=species)
    assert story["inSpecies"][story["ticks"].index(5000)] == carriers
    assert sum(each["carriers"] for each in story["now"]) == np.count_nonzero(world.wires["wire"] == wire)


def test_a_habit_that_sweeps_a_species_is_news_once_and_its_wires_are_new(world):
    world.step(3000)
    news = [text for text in world.events["text"] if "turns toward food" in text]
    assert news
    assert len(set(news)) == len(news)
    mind = world.ask("mind", species=1)
    assert "Turns toward food." in mind["does"]
    assert mind["wires"][0]["new"]


@pytest.mark.parametrize("preset", ["lagoon", "reef"])
def test_each_design_is_a_species_with_a_name_and_a_fate_of_its_own(preset):
    world = World(preset, 4, scale=0.4)
    small, giant = (
        world.ask("design", genes=genes, called="Mine") for genes in ({"radius": 3}, {"radius": 25, "diet": 1})
    )
    for file in (small, giant, small, world.genome(1)):
        ids = world.release(file, 5)
    world.cull(ids)
    native, second, first = world.ask("designs")
    assert (first["name"], first["released"], second["name"], second["alive"]) == ("Mine", 10, "Mine 2", 5)
    assert (native["name"], native["alive"], native["deaths"]) == (f"{world.genome(1)['name']} 2", 0, {"culled": 5})
    assert world.ask("inspect-species", id=second["species"])["description"].startswith("A giant")
    assert world.ask("inspect-species", id=native["species"])["traits"]["radius"] > 0
    world.step(600)
    for fate in world.ask("designs"):
        assert fate["released"] + fate["births"] - sum(fate["deaths"].values()) == fate["alive"]
