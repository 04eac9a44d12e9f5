"""The live world of the example agents, and its saves."""

import copy
import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terrarium import InputError, saves
from terrarium.common.commands import parse_command
from terrarium.habitats.survival import ISLAND
from terrarium.habitats.survival.habitat import Demo
from tests.helpers import FIXTURES

JUNK = st.sampled_from([None, -1, 3, 99, 2**70, 0.5, True, "", "greedy", "terrarium-v1", [], [[]], {}, {"type": "say"}])


def new(**details):
    return parse_command({"type": "new", "seed": 1, **details}, ISLAND.commands).build()


@pytest.mark.parametrize("env", ["legacy-v1", "island-v1", "social-v1"])
def test_a_loaded_world_has_the_same_future_into_later_episodes(env, tmp_path):
    show = new(env=env, players=4)
    show.step(45)
    saves.write(show.dump(), tmp_path / "island.json")
    loaded = ISLAND.opener(saves.read(tmp_path / "island.json"))()
    for _ in range(6):
        assert (loaded.view(set()), loaded.tick) == (show.view(set()), show.tick)
        show.step(37)
        loaded.step(37)
    assert show.results[0]["seed"] == 1
    assert show.status()["seed"] == show.episode > 1


def test_an_earlier_episode_ends_the_same_after_a_load_and_a_tie_names_everyone(tmp_path):
    show = new(env="legacy-v1", players=6)
    while show.episode < 4:
        show.step(100)
    saves.write(show.dump(), tmp_path / "island.json")
    loaded = ISLAND.opener(saves.read(tmp_path / "island.json"))()
    for episode, result in enumerate(show.results, 1):
        ending = show.ending(episode)
        assert (loaded.ending(episode), ending["world"]["phase"]) == (ending, "done")
        assert result["best"] == [player for player in range(6) if ending["returns"][player] == max(ending["returns"])]
    assert any(len(result["best"]) > 1 for result in show.results)
    with pytest.raises(InputError, match="that have ended"):
        show.ending(show.episode)


def test_the_first_format_still_opens():
    show = ISLAND.opener(saves.read(FIXTURES / "island-1.terrarium"))()
    assert show.status() == {
        "env": "island-v1",
        "seed": 4,
        "phase": "move",
        "winner": None,
        "tick": 215,
        "episode": 2,
        "step": 35,
        "living": [2, 4, 7],
        "hash": "a05ba35168a5127f",
    }
    assert [council["eliminated"] for council in show.moment.frame["councils"]] == [0, 1, 3, 6]
    assert show.results == [{"seed": 3, "steps": 48, "won": True, "player": 0, "agent": "greedy", "reward": 1.0}]


@pytest.mark.parametrize("details", [{"cast": ["./agent.py"]}, {"agent": "agent.py"}, {"env": "terrarium-v1"}])
def test_neither_a_page_nor_a_save_can_name_a_file(details):
    with pytest.raises(InputError, match="not valid"):
        new(**details)
    save = new().dump()
    with pytest.raises(InputError, match="damaged: cast"):
        ISLAND.opener(dataclasses.replace(save, body=save.body | {"cast": ["./agent.py"]}))


@settings(max_examples=120)
@given(st.sampled_from(["island-v1", "social-v1"]), st.data())
def test_a_damaged_body_is_refused_or_plays_on(env, data):
    show = new(env=env, players=3)
    show.step(20)
    save = copy.deepcopy(show.dump())
    holder, key = save.body, data.draw(st.sampled_from([*save.body, *["moves"] * 8]))
    while isinstance(inner := holder[key], list | dict) and inner and data.draw(st.integers(0, 3)):
        holder, key = inner, data.draw(st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner)))))
    holder[key] = data.draw(JUNK)
    try:
        loaded = ISLAND.opener(save)()
    except InputError as error:
        refusal = str(error)
    else:
        loaded.step(40)
        refusal = None
    assert refusal.startswith("The save is damaged") if refusal else loaded.tick == save.body["tick"] + 40


def test_a_game_is_listed_at_the_step_that_its_page_shows():
    demo = Demo("island-v1", 8, ["greedy"], 3)
    demo.step(30)
    assert demo.summary().tick == demo.status()["step"] < 30
