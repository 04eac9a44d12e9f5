import numpy as np
import pytest

from terrarium import InputError
from terrarium.envs import Environment, gym_env
from terrarium.sim.brain.perception import Minds
from terrarium.sim.presets import PRESETS
from tests.helpers import hash_of, saved, world

SMALL = {"scale": 0.4, "warm_up": 600}


def test_an_agent_that_answers_as_the_brain_would_leaves_the_world_the_same_to_the_bit():
    env, free = Environment("terrarium-v1", 2, players=16, horizon=400, **SMALL), world("wild", 2, scale=0.4)
    free.step(600)
    state = env.reset()
    creatures = [player["creature"] for player in env.frame()["players"]]
    while not state["done"]:
        minds = Minds(free.state)
        thoughts = {seat: minds.next_thought(free.slot_of(creatures[seat])) for seat in state["active"]}
        assert all(state["observations"][seat] == thought.senses.tolist() for seat, thought in thoughts.items())
        state = env.step({seat: thought.outputs for seat, thought in thoughts.items()})
        free.step(1)
        alive = np.isin(creatures, free.creatures()["id"]).tolist()
        assert state["rewards"] == [not ended for ended in state["terminated"]] == alive
    seated, players = env._game.seating.sim, env.frame()["players"]
    assert hash_of(seated) == hash_of(free) == hash_of(seated.copy())  # a copy digests every brain afresh
    assert any(player["offspring"] for player in players)
    assert {"eaten", "starved"} & {player["fate"] for player in players}
    assert not any(any(state["observations"][seat]) for seat in range(16) if not alive[seat])


@pytest.mark.parametrize("from_file", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_has_the_documented_shapes_and_reward(preset, from_file, tmp_path):
    scale = max(PRESETS[preset].smallest_scale, 0.3)
    origin = {"preset": preset, "scale": scale, "warm_up": 30}
    if from_file:
        origin = {"world": saved(world(preset, 1, scale=scale), tmp_path / "mine.terrarium")}
    env, total, ended = gym_env("terrarium-v1", seed=1, players=4, horizon=40, **origin), 0, False
    env.reset()
    while not ended:
        senses, reward, died, timed_out, info = env.step(np.array([0.5, 1, -1], np.float32))
        assert senses.shape == (29,)
        assert senses in env.observation_space
        assert reward == senses[28] == (info["energy"] > 0) == (not died)
        total, ended = total + reward, died or timed_out
    assert total == info["tick"] - died > 0


def test_the_muscles_obey_and_a_foul_changes_nothing():
    env = Environment("terrarium-v1", 2, players=2, horizon=10, **SMALL)
    before = env.frame()
    for action in ([0, 0], [0, float("nan"), 0], 1, "abc", [0, None, 0], np.zeros((3, 1))):
        with pytest.raises(InputError, match="Player 1 must choose three finite numbers"):
            env.step([[0, 0, 0], action])
    assert env.frame() == before
    for _ in range(10):
        state = env.step([[1e300, -16, 0], [0, 16, False]])
    turns = [
        new["heading"] - old["heading"] for old, new in zip(before["players"], env.frame()["players"], strict=True)
    ]
    assert np.mod(turns, 2 * np.pi) == pytest.approx([10 * 0.2, 0], abs=1e-3)
    assert [view[25] for view in state["observations"]] == pytest.approx([0, 1], abs=0.02)  # speed
    assert state["truncated"] == [True, True]


def test_seats_may_be_hunters_in_a_saved_world(tmp_path):
    sim = world("wild", 1, {"creature.startCount": 100}, scale=0.4)
    path = saved(sim, tmp_path / "mine.terrarium")
    original = path.read_bytes()
    env = Environment("terrarium-v1", 7, players=2, world=path, guild="hunters")
    env.step([[0, 0, 1]] * 2)
    assert all(
        player["diet"] > 0.6 and player["creature"] in sim.creatures()["id"] for player in env.frame()["players"]
    )
    assert path.read_bytes() == original
    with pytest.raises(InputError, match=r"has \d+ hunters at tick 0, too few for 64 players"):
        Environment("terrarium-v1", 7, players=64, world=path, guild="hunters").reset()
