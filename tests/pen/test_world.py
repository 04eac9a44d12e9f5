import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium.habitats.pen import body
from terrarium.habitats.pen.catalogue import BUILT_IN, new_pen
from terrarium.habitats.pen.rules import advance
from terrarium.habitats.pen.world import CONTROLS, DUSK, Pen, distance
from tests.pen.pens import bare, put


def wait(pen, steps):
    for _ in range(steps):
        advance(pen, "wait", None)
    return pen


def test_a_seed_decides_the_pen():
    assert new_pen("fox", 5).hash == new_pen(" Fox ", 5).hash != new_pen("fox", 6).hash


def test_an_id_gives_no_clue_to_an_object():
    assert len({thing.id for seed in range(12) for thing in new_pen(seed=seed).things if thing.properties.predator}) > 4


@pytest.mark.parametrize("drive", ["hunger", "thirst", "cold"])
def test_a_dire_need_kills(drive):
    pen = bare(**{drive: 1000})
    pen.step, pen.creature.health = DUSK, 30
    assert (wait(pen, 3).creature.died_of, pen.creature.health) == (drive, 0)


@pytest.mark.parametrize("drive", ["hunger", "thirst", "cold", "loneliness"])
def test_it_heals_only_while_its_needs_are_met(drive):
    easy, needy = bare(), bare(**{drive: 800})
    easy.creature.health = needy.creature.health = 500
    assert wait(easy, 2).creature.health > 500 == wait(needy, 2).creature.health


def test_drives_hamper():
    assert [body.stride(bare(**drives)) for drives in ({}, {"fatigue": 700}, {"pain": 1000})] == [140, 70, 70]
    assert wait(bare(cold=850), 1).creature.drives["hunger"] == 2 * wait(bare(), 1).creature.drives["hunger"]
    calm, restless = bare(fatigue=500), bare(fatigue=500, curiosity=800)
    for pen in (calm, restless):
        advance(pen, "rest", None)
    assert calm.creature.drives["fatigue"] < restless.creature.drives["fatigue"] < 500


@pytest.mark.parametrize(
    ("species", "control", "properties", "eased", "hurt"),
    [
        ("rabbit", "eat", {"food": "plant"}, "hunger", False),
        ("rabbit", "eat", {"food": "meat"}, None, False),
        ("fox", "eat", {"food": "meat"}, "hunger", False),
        ("badger", "eat", {"food": "plant", "poison": True}, None, True),
        ("rabbit", "drink", {"water": True}, "thirst", False),
        ("rabbit", "drink", {"water": True, "poison": True}, None, True),
        ("rabbit", "drink", {}, None, False),
        ("rabbit", "inspect", {}, "curiosity", False),
        ("rabbit", "inspect", {"heat": "burning"}, "curiosity", True),
        ("rabbit", "hide", {"shelter": True}, "fatigue", False),
        ("rabbit", "hide", {}, None, False),
        ("rabbit", "approach", {"company": True}, "loneliness", False),
    ],
)
def test_what_an_object_really_is_decides_what_comes_of_it(species, control, properties, eased, hurt):
    needs = dict.fromkeys(["hunger", "thirst", "curiosity", "fatigue", "loneliness"], 500)
    pen = bare(species, **needs)
    advance(pen, control, put(pen, **properties))
    assert [drive for drive in needs if pen.creature.drives[drive] < 500] == [eased] * bool(eased)
    assert (pen.creature.health < 1000, pen.creature.drives["pain"] > 0) == (hurt, hurt)


def test_night_chills_unless_there_is_heat():
    exposed, warmed = bare(), bare()
    put(warmed, heat="warm")
    exposed.step = warmed.step = DUSK
    assert wait(exposed, 10).creature.drives["cold"] > 200 > wait(warmed, 10).creature.drives["cold"]


@pytest.mark.parametrize(("species", "feared"), [("rabbit", [1, 0, 1]), ("fox", [1, 1, 0]), ("badger", [0, 1, 0])])
def test_each_species_has_its_fears(species, feared):
    hunted, scorched, benighted = (bare(species) for _ in range(3))
    put(hunted, 400, predator=True)
    put(scorched, 200, heat="burning")
    benighted.step = DUSK
    assert [wait(pen, 1).creature.drives["fear"] > 0 for pen in (hunted, scorched, benighted)] == feared


def test_a_predator_bites_a_creature_that_neither_flees_nor_hides():
    def health_after(control):
        pen = bare()
        wolf, den = put(pen, 300, predator=True), put(pen, 0, shelter=True)
        for _ in range(6):
            advance(pen, control, {"flee": wolf, "hide": den}.get(control))
        return pen.creature.health

    assert health_after("wait") < health_after("flee") == health_after("hide") == 1000


def test_a_call_draws_friend_and_foe():
    pen = bare()
    others = put(pen, -800, company=True), put(pen, 800, predator=True)
    advance(pen, "call", None)
    wait(pen, 4)
    assert all(distance(pen.creature, other) < 300 for other in others)


def test_the_strong_drive_off_more_predators():
    def wins(species):
        pens = [bare(species).model_copy(update={"seed": seed}) for seed in range(24)]
        for pen in pens:
            advance(pen, "attack", put(pen, predator=True))
        return sum(pen.things[0].calm > 0 for pen in pens)

    assert 0 < wins("rabbit") < 12 < wins("badger") < 24


@pytest.mark.parametrize(("source", "left"), [("rules", 1), ("mock", 0)])
def test_food_runs_out_and_only_built_in_food_grows_again(source, left):
    pen = bare()
    food = put(pen, food="plant")
    food.source = source
    for _ in range(3):
        advance(pen, "eat", food)
    assert food not in pen.things
    assert [BUILT_IN[thing.text].food for thing in pen.things] == ["plant"] * left


@settings(max_examples=15)
@given(st.integers(0, 999), st.lists(st.tuples(st.sampled_from(CONTROLS), st.integers(0, 11)), min_size=30))
def test_any_play_leaves_a_pen_that_can_be_saved(seed, presses):
    pen = new_pen("badger", seed)
    for control, index in presses:
        if pen.alive:
            advance(pen, control, None if control in ("wait", "wander", "rest", "call") else pen.things[index])
    assert Pen.model_validate(pen.model_dump()).hash == pen.hash
