import contextlib
import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium import InputError, saves
from terrarium.habitats import kind_of
from terrarium.habitats.forager import FORAGER
from terrarium.habitats.forager.commands import NewBug
from terrarium.habitats.forager.life import Life
from terrarium.habitats.forager.saving import from_save, hash_of, status_of, to_save
from terrarium.live.habitat import Halt
from terrarium.live.open_worlds import OpenWorlds
from terrarium.live.pace import Step
from tests.helpers import FIXTURES

KEPT = saves.read(FIXTURES / "forager-1.terrarium")


def edited(path, value):
    body = node = copy.deepcopy(KEPT.body)
    for step in path[:-1]:
        node = node[step]
    node[path[-1]] = value
    return saves.Save("forager", 1, body)


def paths(node, path=()):
    """To every value, looking at only the first two of each list."""
    children = node.items() if isinstance(node, dict) else enumerate(node[:2]) if isinstance(node, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from paths(child, (*path, key))


def test_the_first_format_still_opens():
    life = from_save(KEPT, lambda note: None)
    assert (
        status_of(life).items()
        >= {
            "policy": "learner",
            "seed": 37,
            "tick": 281,
            "alive": True,
            "energy": 98.5,
            "food": 15,
            "contexts": 31,
        }.items()
    )
    assert life.learner.values(life.context) == [2.137601001976871, 0.0, 0.0, 2.137601001976871, 0.0]
    assert life.learner.explorer.dash_left == 3


@pytest.mark.parametrize(
    ("policy", "name"), [("learner", "a.terrarium"), ("learner", "a.json"), ("scripted", "a.json")]
)
def test_a_life_saved_again_and_again_is_the_same_life(tmp_path, policy, name):
    unbroken, resumed = Life.born(8, policy), Life.born(8, policy)
    unbroken.step(1900)
    for ticks in [1, 9, 20, 30, 40, 1699, 1, 100]:
        resumed.step(ticks)
        saves.write(to_save(resumed), tmp_path / name)
        resumed = from_save(saves.read(tmp_path / name), pytest.fail)
    assert resumed.meadow.tick == 1900
    assert to_save(resumed) == to_save(unbroken)


def test_the_live_bug_survives_a_restart_exactly(data_folder):
    def visit(*commands):
        with contextlib.closing(OpenWorlds(data_folder, kind_of)) as open_worlds:
            runner = open_worlds.open("forager").runner
            for command in commands:
                runner.submit(command, "test").result()
            runner.rested().result()
            return runner.call(lambda habitat: habitat.dump()).result()

    unbroken = Life.born(8)
    unbroken.step(500)
    assert visit(NewBug(seed=8), Step(ticks=200)) == visit()
    assert visit(Step(ticks=300)) == to_save(unbroken)


def test_a_dash_and_a_copy_outlast_the_moment_of_saving():
    life = from_save(KEPT, lambda note: None)
    save = to_save(life)
    before = copy.deepcopy(save)
    life.step(50)
    assert save == before
    again = from_save(save, pytest.fail)
    again.step(50)
    assert hash_of(again) == hash_of(life)


def test_the_hash_covers_the_world_and_what_was_learned_but_not_the_story():
    changes = [
        (("meadow", "energy"), 1),
        (("learner", "table", 0, "values", 4), 1e-9),
        (("learner", "credit", 0, "counts", 0), -9),
        (("learner", "tries", 0, "counts", 0), 99),
        (("learner", "dash_left"), 0),
    ]
    usual = hash_of(from_save(KEPT, print))
    assert all(hash_of(from_save(edited(*change), print)) != usual for change in changes)
    assert hash_of(from_save(edited(("history", 0, "food"), 5), print)) == usual


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (("meadow", "energy"), 151, "meadow.energy"),
        (("meadow", "cell"), KEPT.body["meadow"]["rocks"][0], "a rock lies"),
        (("meadow", "rocks"), [1, 14], "wall some cells off"),
        (("meadow", "ripe_at", 0), 10**6, "to regrow"),
        (("learner", "table", 0, "values", 0), float("nan"), "finite"),
        (("learner", "table", 0, "east"), 1, "mirror images"),
        (("history", 0, "tick"), 10**6, "out of order"),
        (("policy",), "genius", "policy"),
    ],
)
def test_an_impossible_save_is_refused_with_its_cause(path, value, cause):
    with pytest.raises(InputError, match=f"The save is damaged: .*{cause}"):
        FORAGER.opener(edited(path, value))


def test_other_kinds_and_newer_engines_are_refused():
    with pytest.raises(InputError, match="kind 'evolution'"):
        FORAGER.opener(saves.Save("evolution", 1, KEPT.body))
    with pytest.raises(InputError, match="newer Terrarium"):
        FORAGER.opener(saves.Save("forager", 99, KEPT.body))


@settings(max_examples=150)
@given(
    st.sampled_from(list(paths(KEPT.body))),
    st.integers(-2, 150) | st.floats() | st.sampled_from([None, True, "", [], {}, [0] * 5, 2**50, 2**64, 1e6]),
)
def test_a_damaged_save_is_refused_or_runs(path, value):
    try:
        habitat = FORAGER.opener(edited(path, value))()
    except InputError:
        return
    start = habitat.tick
    try:
        habitat.step(20)
    except Halt:
        assert not habitat.status()["alive"]
    else:
        assert habitat.tick == start + 20
    assert 0 <= habitat.view(set())["moment"]["energy"] <= 150
