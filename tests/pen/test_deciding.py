"""The request, the arbiter and the mock."""

import json
from collections import Counter

import pytest

from terrarium.common.errors import InputError
from terrarium.habitats.pen.answers import checked
from terrarium.habitats.pen.arbiter import arbitrate
from terrarium.habitats.pen.baseline import compare
from terrarium.habitats.pen.catalogue import new_pen
from terrarium.habitats.pen.decision import MAX_EDITS
from terrarium.habitats.pen.edits import Correction
from terrarium.habitats.pen.habitat import fresh
from terrarium.habitats.pen.mock import Mock
from terrarium.habitats.pen.request import step_request
from terrarium.habitats.pen.world import CONTROLS, MAX_OBJECTS, MAX_TEXT, Properties
from tests.pen.pens import bare, put


def verdict(pen, ranking, **judgments):
    """Controls that are not ranked have no chance, and judgments that are not given are 0."""
    odds = dict.fromkeys(CONTROLS, 0) | {control: 0.5 ** (rank + 1) for rank, control in enumerate(ranking)}
    answers = {
        name: {"type": question["type"], question["type"]: judgments.get(name, 0)}
        for name, question in step_request(pen).questions.items()
    }
    control, target, override = arbitrate(pen, answers | {"control": {"choice": ranking[0], "probabilities": odds}})
    return control, target and target.id, override


def test_a_request_asks_about_every_object():
    state, questions = step_request(new_pen(seed=1))
    assert Counter(question["type"] for question in questions.values()) == {"choice": 2, "score": 25, "noul": 37}
    assert (len(questions["control"]["criteria"]), len(state["drives"])) == (11, 8)
    for each in state["objects"]:
        assert each["description"] in questions[f"{each['id']}_edible"]["instructions"]


def test_objects_have_a_distance_and_a_direction():
    pen = bare()
    for east, south in (300, -400), (-100, 10), (0, 121), (0, 0):
        put(pen, east).y += south
    seen = [(each["distance"], each["direction"], each["withinReach"]) for each in step_request(pen).state["objects"]]
    assert seen == [(5, "northeast", False), (1, "west", True), (1.21, "south", False), (0, "here", True)]


def test_neither_the_request_nor_the_arbiter_reads_what_is_hidden():
    pen = new_pen(seed=2)
    for thing in pen.things[1:]:
        thing.x, thing.y = pen.creature.x, pen.creature.y
    request = step_request(pen)
    for thing in pen.things:
        del thing.properties, thing.source, thing.portions, thing.calm, thing.chased
    assert step_request(pen) == request
    judgments = {"o1_interest": 3, "o2_threat": 3, "o3_edible": 1, "o4_drinkable": 1, "o5_shelter": 1}
    assert tuple(verdict(pen, [control], **judgments)[0] for control in CONTROLS) == CONTROLS


@pytest.mark.parametrize("letter", ["🍄", '"'])
def test_the_largest_request_is_within_the_limit(letter):
    habitat = fresh(bare())
    for _ in range(MAX_OBJECTS):
        habitat.trial.drop(letter * MAX_TEXT)
    with pytest.raises(InputError, match="at most 20 objects"):
        habitat.trial.drop("one more")
    assert 40_000 < step_request(habitat.trial.pen).size < 64_000


def test_a_description_stays_text():
    text = '{0} %s "}, "x": <b>\\n'
    trial = fresh(bare()).trial
    trial.drop(f"\ufeff  {text}\r\n")
    state, questions = step_request(trial.pen)
    assert (state["objects"][0]["description"], state["recentEvents"][0]["what"]) == (text, f"noticed {text}")
    assert json.dumps(text) in questions["o13_threat"]["instructions"]


@pytest.mark.parametrize(
    ("text", "cause"), [(" \u200b", "Describe"), ("x" * 81, "80 char"), ("a\0b", "control"), ("\ud800", "broken")]
)
def test_a_bad_description_changes_nothing(text, cause):
    trial = fresh(bare()).trial
    with pytest.raises(InputError, match=cause):
        trial.drop(text)
    assert (trial.pen.hash, trial.edits) == (bare().hash, [])


def test_only_a_dropped_object_can_be_corrected():
    trial = fresh(new_pen(seed=1)).trial
    trial.drop("A red spotted MUSHROOM")
    dropped = trial.pen.things[-1]
    assert (dropped.properties, dropped.source) == (Properties(food="plant", poison=True), "mock")
    with pytest.raises(InputError, match="built in"):
        trial.edit(Correction(id="o1", properties=Properties()))
    for _ in range(MAX_EDITS - 1):
        trial.edit(Correction(id=dropped.id, properties=Properties(food="plant")))
    assert (dropped.properties.poison, dropped.source) == (False, "person")
    with pytest.raises(InputError, match="200 edits"):
        trial.edit(Correction(id=dropped.id, properties=Properties()))


def test_the_target_is_the_one_judged_best_whatever_it_is():
    pen = bare()
    put(pen, 40, food="plant")
    put(pen, 90, poison=True)
    put(pen, 500, food="plant")
    assert verdict(pen, ["eat"], o13_edible=0.6, o14_edible=0.9, o15_edible=1) == ("eat", "o14", None)
    assert verdict(pen, ["eat"], o13_edible=0.9, o14_edible=0.9) == ("eat", "o13", None)
    assert verdict(pen, ["flee"], o13_threat=1.6, o15_threat=3) == ("flee", "o15", None)
    assert verdict(pen, ["approach"], o13_interest=1, o15_interest=2) == ("approach", "o15", None)


def test_the_first_control_that_can_be_honoured_is_taken():
    pen = bare()
    put(pen, food="plant", water=True)
    override = "eat: nothing judged edible is within reach; flee: nothing judged a threat is near"
    assert verdict(pen, ["eat", "flee", "drink", "rest"], o13_edible=0.4, o13_drinkable=0.5) == (
        "drink",
        "o13",
        override,
    )


@pytest.mark.parametrize(
    ("drives", "control", "why"),
    [
        ({"fear": 700}, "rest", "it is too frightened"),
        ({"fatigue": 1000}, "wander", "it is exhausted"),
        ({"pain": 700}, "attack", "it is in too much pain"),
        ({}, "approach", "the pen is empty"),
        ({}, "inspect", "nothing is within reach"),
        ({}, "hide", "nothing judged shelter is within reach"),
    ],
)
def test_an_override_says_why(drives, control, why):
    assert verdict(bare(**drives), [control]) == ("wait", None, f"{control}: {why}")


@pytest.mark.parametrize("pen", [bare(), new_pen("fox", 4)], ids=["empty", "stocked"])
def test_the_mock_is_seeded_and_needs_only_the_request(pen):
    request = step_request(pen)
    off_the_wire = type(request)(*json.loads(json.dumps(request)))
    answers = Mock(1).answer(request)
    assert checked(answers, request.questions) == answers == Mock(1).answer(off_the_wire) != Mock(2).answer(request)


def test_the_mock_is_fooled_by_a_name_and_pays_for_it():
    pen = bare(hunger=700)
    put(pen, text="a juicy apple", food="plant", poison=True)
    habitat = fresh(pen)
    habitat.step(4)
    assert [entry.row[1] for entry in habitat.history.entries].count("eat") == 1
    assert pen.creature.health < 800


@pytest.mark.parametrize("species", ["rabbit", "fox", "badger"])
def test_the_mock_outlives_random_presses(species):
    result = compare(species, [101, 102], 500)
    assert (result["mock"]["alive"], result["random"]["alive"], result["mockOutlives"]) == (2, 0, 2)
