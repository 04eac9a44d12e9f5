import hashlib
import json
import random
from collections import Counter

import numpy as np
import pytest

from terrarium import InputError
from terrarium.envs import Batch, Environment
from tests.envs import twin

CROWDED = {"width": 5, "height": 3, "food": 3, "energy": 4}
ENDLESS = {"energy": 500, "storms": 0}


def random_choices(state, chance):
    if state["phase"] == "council":
        return {one: chance.choice([other for other in state["candidates"] if other != one]) for one in state["active"]}
    return {one: chance.randrange(5) for one in state["active"]}


def play(env, state, choices):
    return (env.vote if state["phase"] == "council" else env.step)(choices)


def first_council(seed=0, **settings):
    env = Environment("island-v1", seed, **ENDLESS, **settings)
    state = env.reset()
    while state["phase"] == "move":
        state = env.step([0] * env.agent_count)
    return env, state


def test_the_versions_have_their_published_numbers():
    legacy = {"players": 8, "width": 16, "height": 16, "horizon": 128, "energy": 20, "food": 24, "food_per_step": 1}
    survival = legacy | {"energy": 24, "food": 32, "food_per_step": 2, "health": 5, "lifespan": 96}
    survival |= {"storms": 24, "storm_cycle": 12, "storm_damage": 1}
    versions = {"legacy-v1": legacy, "survival-v2": survival, "island-v1": survival | {"council_every": 8}}
    for id, config in versions.items():
        with Environment(id, seed=0) as env:
            frame, channels = env.frame(), 8 if "health" in config else 5
            assert (env.config, env.agent_count, env.observation_shape) == (config, 8, (channels, 5, 5))
            assert (len(frame["food"]), len(frame["storms"])) == (config["food"], config.get("storms", 0))
            assert len(twin.standing(frame["players"]) - twin.cells(frame["food"])) == 8


@pytest.mark.parametrize(
    ("id", "settings", "endings"),
    [
        ("legacy-v1", {}, {"starved"}),
        ("legacy-v1", CROWDED | {"food_per_step": 9, "horizon": 30}, {None}),
        ("survival-v2", {"energy": 90}, {"storm", "worn out"}),
        ("survival-v2", CROWDED | {"storms": 9, "storm_cycle": 5, "storm_damage": 2}, {"storm", "starved"}),
        ("island-v1", {}, {"voted out", None}),
    ],
)
def test_every_step_and_view_is_the_twin_s(id, settings, endings):
    chance, fates = random.Random(0), set()
    for seed in range(3):
        env = Environment(id, seed, **settings)
        state, rules = env.reset(), env.config
        while not state["done"]:
            before, choices, voting = env.frame(), random_choices(state, chance), state["phase"] == "council"
            state, after = play(env, state, choices), env.frame()
            alive = [player["alive"] for player in after["players"]]
            if voting:
                assert (after["tick"], after["food"]) == (before["tick"], before["food"])
            else:
                players, food = twin.stepped(before, choices)
                grown = twin.cells(after["food"]) - food
                room = after["width"] * after["height"] - len(food) - sum(alive)
                assert after["players"] == players
                assert food <= twin.cells(after["food"])
                assert len(grown) == min(rules["food_per_step"], room)
                assert not grown & twin.standing(players)
            won = [id == "island-v1" and one and sum(alive) == 1 for one in alive]
            assert after["storms"] == before["storms"]
            assert state["observations"] == [twin.view(after, player) for player in range(8)]
            assert state["rewards"] == (won if id == "island-v1" else alive)
            assert state["terminated"] == [winner or not one for one, winner in zip(alive, won, strict=True)]
            assert state["truncated"] == [after["tick"] == rules["horizon"] and not end for end in state["terminated"]]
            sits = id == "island-v1" and after["tick"] % 8 == 0 and not voting and not state["done"]
            assert (state["phase"] == "council") == sits
        fates |= {player["fate"] for player in after["players"]}
    assert fates >= endings


def test_a_council_removes_the_most_voted_and_its_ballots_are_public():
    env, state = first_council()
    assert (state["tick"], state["candidates"]) == (8, list(range(8)))
    state = env.vote([3, 3, 3, 0, 0, 1, 2, 4])
    [council] = state["councils"]
    assert council == {"tick": 8, "votes": [3, 3, 3, 0, 0, 1, 2, 4], "tally": [2, 1, 1, 3, 1, 0, 0, 0], "eliminated": 3}
    assert (state["phase"], state["terminated"].index(True), any(state["observations"][3])) == ("move", 3, False)


def test_the_seed_settles_ties_without_favour():
    def loser(seed):
        return first_council(seed, players=4, council_every=1)[0].vote([1, 2, 1, 2])["councils"][0]["eliminated"]

    losers = [loser(seed) for seed in range(200)]
    assert losers[:20] == [loser(seed) for seed in range(20)]
    assert set(losers) == {1, 2}
    assert 75 < Counter(losers)[1] < 125


def test_the_horizon_comes_before_a_council():
    _, state = first_council(horizon=8)
    assert (state["phase"], state["truncated"], state["winner"]) == ("done", [True] * 8, None)


def test_a_refused_call_changes_nothing():
    env, _ = first_council(players=3)

    def refuses(call, choices, complaint):
        before = env.frame()
        with pytest.raises(InputError, match=complaint):
            call(choices)
        assert env.frame() == before

    refuses(env.step, [0, 0, 0], "council is sitting")
    for ballot in (2, None, 3, -1, True, "0", 1.0):
        refuses(env.vote, [1, 0, ballot], r"Player 2 must vote for another living player, one of \[0, 1\]")
    env.vote([2, 2, 0])
    refuses(env.vote, [1, 0, None], "No council is sitting")
    for action in (5, -1, None, True, 1.5, "north", [1], np.ones(2)):
        refuses(env.step, [1, action, None], r"Player 1 must choose 0 \(wait\)")
    refuses(env.step, [1, 1], "Expected 3 actions")
    refuses(env.step, "110", "Expected a list of 3 actions")
    refuses(env.step, {0: 1, 1: 1, 7: 1}, "no player 7")
    refuses(env.reset, -1, "seed must be")
    for _ in range(8):
        env.step([np.int8(0), np.array(0), None])
    refuses(env.vote, [2, 0, None], "Player 0 must vote for another living player")
    assert env.vote([1, 0, None])["done"]
    refuses(env.step, [None] * 3, "episode is over")
    env.close()
    with pytest.raises(InputError, match="closed"):
        env.reset()


@pytest.mark.parametrize(
    ("id", "settings", "complaint"),
    [
        ("island-v2", {}, "did you mean island-v1"),
        ("legacy-v1", {"health": 3}, "no legacy-v1 setting 'health'"),
        ("island-v1", {"players": 1}, "players: input should be greater than or equal to 2"),
        ("survival-v2", {"width": 3, "height": 3}, "do not fit on 3×3"),
        ("terrarium-v1", {"rules": {"food.enrgy": 3}}, "did you mean food.energy"),
        ("terrarium-v1", {"world": "mine.terrarium", "scale": 2}, "cannot go with"),
    ],
)
def test_bad_settings_are_named(id, settings, complaint):
    with pytest.raises(InputError, match=complaint):
        Environment(id, **settings)


def test_seeds_decide_episodes():
    one, other = Environment("survival-v2", 5), Environment("survival-v2", 5)
    first, second = one.reset(), one.reset()
    assert [first, second] == [other.reset(), other.reset()]
    assert first != second
    assert one.reset(seed=5) == first


def test_a_version_s_episodes_never_change():
    digest = hashlib.sha256()
    for id in ("legacy-v1", "survival-v2", "island-v1"):
        env = Environment(id, 0)
        state = env.reset()
        while not state["done"]:
            living, tick = state["active"], state["tick"]
            votes = dict(zip(living, living[1:] + living[:1], strict=True))
            state = play(env, state, votes if state["candidates"] else {one: (tick // 3 + one) % 5 for one in living})
            digest.update(json.dumps([state["observations"], state["rewards"]]).encode())
    assert digest.hexdigest()[:16] == "e1117c82ac3344c2"


def test_a_batch_plays_each_world_as_an_environment_would():
    batch, chance = Batch("island-v1", 3, seed=10), random.Random(1)
    envs = [Environment("island-v1", 10 + world) for world in range(3)]
    states = [env.reset() for env in envs]
    for _ in range(150):
        actions = np.full((3, 8), 99)
        for world, (env, state) in enumerate(zip(envs, states, strict=True)):
            choices = random_choices(state, chance)
            actions[world, list(choices)] = [choice + 5 * (state["phase"] == "council") for choice in choices.values()]
            states[world] = env.reset(env.seed + 3) if state["done"] else play(env, state, choices)
        arrays = batch.step(actions)
        for name in ("observations", "rewards", "terminated", "truncated", "done", "tick"):
            assert arrays[name].tolist() == [state[name] for state in states]
    assert min(arrays["seed"].tolist()) > 15


def test_a_batch_refuses_a_foul_before_any_world_moves():
    batch = Batch("island-v1", 2, seed=0, players=2, council_every=1)
    fouls = ([[0, 0], [0, 5]], [[0, 0], [0, -1]])
    for actions in fouls:
        with pytest.raises(InputError, match="Player 1 of world 1 must choose a move"):
            batch.step(actions)
    for actions in ([[0, 0]], [[0, 0], [0]], np.zeros((2, 2))):
        with pytest.raises(InputError, match=r"Expected integers of shape \(2, 2\)"):
            batch.step(actions)
    assert batch.step(np.zeros((2, 2), np.uint8))["tick"].tolist() == [1, 1]
    for ballot in (0, 6, 7):
        with pytest.raises(InputError, match="Player 1 of world 0 must choose 5 \\+ another living player"):
            batch.step([[6, ballot], [6, 5]])
    assert batch.step([[6, 5], [6, 5]])["rewards"].sum() == 2
    with pytest.raises(InputError, match="1 to 32,768 worlds"):
        Batch("legacy-v1", 10**9)
