import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
import supersuit
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.utils import parallel_to_aec

from terrarium import InputError
from terrarium.envs import Batch, Environment, gym_env, parallel_env

SETTINGS = {
    "legacy-v1": {},
    "survival-v2": {},
    "island-v1": {},
    "social-v1": {"players": 5},
    "terrarium-v1": {"scale": 0.3, "warm_up": 20, "horizon": 30, "players": 3},
    "lagoon-v1": {"scale": 0.25, "opponents": 20, "horizon": 30, "players": 3},
}
FORMS = [*SETTINGS.items(), ("lagoon-v1", SETTINGS["lagoon-v1"] | {"mode": "line", "horizon": 60})]

# The libraries' advice that does not apply: masked observations are dicts, the dead see zeros, muscles are raw,
# and a line's rows are no picture.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:The observation contains negative numbers and is in the shape of a graphical",
    "ignore:Observation numpy array is all zeros",
    "ignore:.*we recommend using a symmetric and normalized space",
)


@pytest.mark.parametrize(("id", "settings"), FORMS)
def test_pettingzoo_s_own_tests_pass(id, settings):
    def make():
        return parallel_env(id, seed=0, **settings)

    if id == "social-v1":
        api_test(make())
        seed_test(make)
    else:
        parallel_api_test(make())
        parallel_seed_test(make)
        api_test(parallel_to_aec(make()))


@pytest.mark.parametrize(("id", "settings"), FORMS)
def test_gymnasium_s_own_test_passes_and_an_episode_ends(id, settings):
    env = gym_env(id, seat=1, **settings)
    check_env(env)
    env.reset(seed=1)
    ended = False
    while not ended:
        observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
        assert observation in env.observation_space
        ended = terminated or truncated
    with pytest.raises(InputError, match=r"call reset\(\)"):
        env.step(0)


def test_the_wrappers_play_the_environment_s_own_episode():
    plain, zoo, seat = Environment("survival-v2"), parallel_env("survival-v2"), gym_env("survival-v2", seat=2, seed=4)
    assert seat.reset()[0].tolist() == plain.reset(4)["observations"][2]
    zoo.reset(4)
    views = zoo.step(dict.fromkeys(zoo.agents, 2))[0]
    assert [view.tolist() for view in views.values()] == plain.step([2] * 8)["observations"]
    assert gymnasium.make_vec(seat.spec, 2).reset(seed=4)[0].shape == (2, 200)


def test_a_masked_action_has_a_stand_in_and_is_reported():
    env = parallel_env("island-v1", players=3, council_every=1, render_mode="ansi")
    env.reset(0)
    views, *_, infos = env.step({"player_0": 6, "player_1": 0, "player_2": 0})
    assert [info["illegal"] for info in infos.values()] == [True, False, False]
    assert views["player_1"]["action_mask"].tolist() == [0, 0, 0, 0, 0, 1, 0, 1]
    with pytest.raises(InputError, match="action from 0 to 7, not 8"):
        env.step({"player_0": 8, "player_1": 5, "player_2": 5})
    infos = env.step({"player_0": 7, "player_1": 5, "player_2": 3})[-1]
    assert infos["player_0"]["councils"][0]["votes"] == [2, 0, 0]
    assert env.agents == ["player_1", "player_2"]
    assert len(env.render().splitlines()) == 17


def test_turns_carry_words_to_listeners_and_keep_ballots_sealed():
    env = parallel_env("social-v1", players=3, rounds=2)
    env.reset(0)
    host = env.agent_selection
    for guest in set(env.agents) - {host}:  # whichever is next may join
        env.reset(0)
        env.step({"type": "invite", "target": int(guest[-1])})
        if env.agent_selection == guest:
            break
    env.step({"type": "join"})
    outsider = env.agent_selection
    env.step(0)
    unheard = env.observe(outsider)["observation"]
    env.step({"type": "say", "text": f"Out with {outsider[-1]}!"})
    assert env.infos[guest]["observation"]["heard"][0]["text"].startswith("Out with")
    assert env.observe(guest)["observation"][13 * 3 + 3 * int(host[-1]) + int(outsider[-1])] == 1
    assert np.array_equal(env.observe(outsider)["observation"], unheard)
    env.step(0)
    env.step(0)
    before = env.observe("player_2")["observation"].tolist(), env.infos["player_2"]
    env.step(env.action_space("player_0").n - 1)
    assert (env.observe("player_2")["observation"].tolist(), env.infos["player_2"]) == before


def test_the_plain_interface_needs_neither_library():
    script = """
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
from terrarium.envs import Environment, parallel_env
print(Environment("island-v1").reset()["phase"])
parallel_env("island-v1")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "move\n"
    assert "needs pettingzoo, from the [rl] extra" in run.stderr


def test_a_seat_can_be_pickled_and_vectorised():
    seats = gymnasium.vector.SyncVectorEnv([lambda: gym_env("social-v1")] * 2)
    seats.reset(seed=0)
    seats.action_space.seed(0)
    assert sum(seats.step(seats.action_space.sample())[2].sum() for _ in range(60)) > 0
    seat = gym_env("island-v1")
    seat.reset(seed=0)
    assert np.array_equal(pickle.loads(pickle.dumps(seat)).step(1)[0]["observation"], seat.step(1)[0]["observation"])


@pytest.mark.parametrize("id", ["legacy-v1", "survival-v2"])
def test_the_simplest_loop_plays_to_the_end(id):
    for seed in range(100):
        env = Environment(id, seed=seed)
        state = env.reset()
        while not state["done"]:
            state = env.step([0] * env.agent_count)
        assert state["active"] == []


def test_a_step_after_the_end_is_empty_as_in_pettingzoo_s_own_environments():
    env = parallel_env("legacy-v1", horizon=1)
    with pytest.raises(InputError, match=r"call reset\(\)"):
        env.step({})
    env.reset()
    env.step(dict.fromkeys(env.agents, 0))
    assert env.step({}) == ({}, {}, {}, {}, {})


def test_supersuit_s_unseeded_copies_play_different_episodes_past_their_ends():
    one = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(parallel_env("survival-v2")))
    copies = supersuit.concat_vec_envs_v1(one, 4)
    assert len({views.tobytes() for views in np.split(copies.reset()[0], 4)}) > 1
    ends = sum(copies.step(np.zeros(32, int))[2].sum() for _ in range(200))
    assert ends >= 2 * 32


@pytest.mark.parametrize("make", [Environment, lambda id: Batch(id, 1), gym_env])
def test_copies_draw_their_own_seeds(make):
    pickled = pickle.dumps(make("survival-v2"))
    assert len({pickle.dumps(pickle.loads(pickled).reset()) for _ in range(4)}) > 1


def test_a_seed_that_has_been_read_is_the_one_that_is_played():
    env = Environment("survival-v2")
    assert Environment("survival-v2", env.seed).reset() == env.reset()
