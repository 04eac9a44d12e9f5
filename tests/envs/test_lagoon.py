"""lagoon-v1. Small, young worlds stand in for the published ones."""

import json
import subprocess

import gymnasium
import numpy as np
import pytest

from terrarium import InputError
from terrarium.envs import Batch, Environment, evaluate, vector_env
from terrarium.envs.evaluation import pooled
from terrarium.examples.laws import scent
from terrarium.habitats.survival import opponents
from terrarium.habitats.survival.lagoon import Episode
from terrarium.habitats.survival.settings import make_settings
from terrarium.sim.engine import Simulation
from terrarium.sim.seats.garden import lend_brains
from tests.helpers import TERRARIUM, hash_of, saved, world

SMALL = {"scale": 0.3, "opponents": 400}


def episode(seed=0, **settings):
    return Episode(make_settings("lagoon-v1", SMALL | settings), seed)


@pytest.mark.parametrize(("mode", "laws"), [("life", [scent.Scent()]), ("line", [])])
def test_a_policy_that_is_the_creature_s_own_brain_scores_exactly_one(mode, laws):
    settings = {"players": 12, "horizon": 200, "mode": mode, "laws": laws}
    env, free = Environment("lagoon-v1", 3, **SMALL, **settings), episode(3, **settings).begin().sim
    state, earned, meals = env.reset(), np.zeros(12), np.zeros(12)
    lines = [[player["creature"]] for player in env.frame()["players"]]
    assert (len(env.senses), len(env.muscles)) == ((34, 4) if laws else (32, 3))
    while not state["done"]:
        thoughts = [free.thoughts(line) for line in lines]
        for seat in state["active"]:
            senses = [thought.senses.tolist() for thought in thoughts[seat]]
            assert state["observations"][seat] == (senses if mode == "line" else senses[0])
        actions = {seat: [thought.outputs for thought in thoughts[seat]] for seat in state["active"]}
        state = env.step({seat: rows if mode == "line" else rows[0] for seat, rows in actions.items()})

        before = {each["id"]: each["fed"] for each in free.creatures()[["id", "fed"]]}
        free.step(1)
        now = free.creatures()
        for seat, line in enumerate(lines):
            alive, born = now[np.isin(now["id"], line)], now[np.isin(now["parent"], line) & (now["age"] == 0)]
            earned[seat] += len(born)
            meals[seat] += sum(each["fed"] > before[each["id"]] for each in alive)
            members = np.concatenate([alive, born]) if mode == "line" else alive
            line[:] = members["id"].tolist()
            assert (state["rewards"][seat], state["terminated"][seat]) == (len(born), not line)
            info = {"energy": members["energy"].sum(), "meals": meals[seat], "children": earned[seat]}
            assert state["infos"][seat] == pytest.approx(info | {"members": len(line)}, rel=1e-5)
    assert hash_of(env._game.seating.sim) == hash_of(free)
    score = env.score()
    assert (score["score"], score["returns"], score["twinReturns"]) == (1, earned.tolist(), earned.tolist())
    if mode == "line":
        grazers = now["id"][now["diet"] < 0.2]
        assert score["shares"] == score["twinShares"] == [np.isin(line, grazers).sum() / len(grazers) for line in lines]
        assert max(map(len, lines)) > 1
        assert not score["tookOver"]


def test_an_agent_works_the_muscle_of_a_user_s_law_which_rests_if_left_out():
    def effort(action):
        env = Environment("lagoon-v1", 0, players=1, laws=[scent.Scent()], **SMALL)
        env.step([action])
        sim = env._game.seating.sim
        return sim.creature(env.frame()["players"][0]["creature"])[sim.declared.names("muscle")[0]]

    assert [effort([0, 0, 0, 99]), effort([0, 0, 0, 0]), effort([0, 0, 0])] == pytest.approx([0.953, 0.5, 0.047], 0.01)


def test_only_skill_pays():
    still, greedy = (evaluate(name, range(3), horizon=400, **SMALL)["score"] for name in ("still", "greedy"))
    assert greedy.value > 4 * still.value
    assert greedy.low > still.high


def test_a_line_that_forages_well_takes_over_from_young_natives_and_one_that_lies_still_dies_out():
    settings = {"mode": "line", "horizon": 600, "scale": 0.25, "opponents": 0}
    greedy, still = (evaluate(name, [0], **settings) for name in ("greedy", "still"))
    assert (greedy["tookOver"].value, still["tookOver"].value) == (1, 0)
    assert greedy["share"].value > greedy["twinShare"].value == still["twinShare"].value > still["share"].value
    assert greedy["rematch"].value > 0


def test_gardens_differ_in_their_natives_brains_alone():
    gardens, sources = [episode().begin() for _ in range(2)], [episode(seed).begin() for seed in (1, 2)]
    lend_brains(gardens, sources)
    creatures, seats = gardens[0].sim.creatures(), gardens[0].members["id"].tolist()
    traits = ["id", "x", "energy", "radius", "diet"]
    assert creatures[traits].tolist() == gardens[1].sim.creatures()[traits].tolist()
    for garden, source in zip(gardens, sources, strict=True):
        natives = np.setdiff1d(source.sim.creatures()["id"], source.members["id"])
        theirs = {source.sim.creature(each)["digest"] for each in natives}
        lent = np.isin(garden.sim.creatures()["digest"], list(theirs))
        assert lent.mean() > 0.8
        assert not lent[garden.sim.places_of(seats)].any()


def test_a_pooled_score_is_a_ratio_of_sums_with_an_interval_that_narrows():
    few, many = pooled([1, 9] * 3, [4, 6] * 3), pooled([1, 9] * 30, [4, 6] * 30)
    assert few.low < many.low < few.value == many.value == 1 < many.high < few.high
    assert np.isnan(pooled([1], [0]).value)
    assert np.isnan(pooled([1], [1]).low)


@pytest.mark.parametrize("mode", ["life", "line"])
def test_a_batch_plays_the_environment_s_own_episodes(mode):
    settings = SMALL | {"players": 6, "horizon": 120, "mode": mode}
    batch = Batch("lagoon-v1", 2, 5, **settings)
    envs = [Environment("lagoon-v1", seed, **settings) for seed in (5, 6)]

    def policy(senses):
        senses = np.array(senses, np.float32)
        return np.stack([senses[..., 12] - senses[..., 8], 9 * senses[..., 24], -senses[..., 28]], axis=-1)

    arrays, states = batch.reset(), [env.reset() for env in envs]
    while not arrays["done"].any():
        arrays = batch.step(policy(arrays["observations"]))
        for number, (env, old) in enumerate(zip(envs, states, strict=True)):
            states[number] = state = env.step({seat: policy(old["observations"][seat]) for seat in old["active"]})
            for seat in range(6):
                own = (arrays["world"] == number) & (arrays["player"] == seat) if mode == "line" else (number, seat)
                assert arrays["observations"][own].tolist() == state["observations"][seat]
                assert {name: arrays[name][number, seat] for name in state["infos"][seat]} == state["infos"][seat]
            for name in ("rewards", "terminated", "truncated", "done"):
                assert arrays[name][number].tolist() == state[name]
    assert arrays["children"].any()
    arrays = batch.step(policy(arrays["observations"]))
    assert (arrays["seed"].tolist(), arrays["tick"].tolist(), arrays["active"].all()) == ([7, 8], [0, 0], True)


def test_in_the_vector_form_each_life_is_an_episode():
    lives = vector_env("lagoon-v1", 2, players=8, horizon=150, **SMALL)
    lives = gymnasium.wrappers.vector.RecordEpisodeStatistics(lives)
    first, ended, deaths, timeouts = lives.reset(seed=0)[0], np.zeros(16, bool), 0, 0
    for _ in range(160):
        senses, rewards, died, timed_out, info = lives.step(np.full((16, 3), 3.0))  # open jaws soon starve it
        assert senses in lives.observation_space
        assert senses.any(axis=1).tolist() == (~died).tolist()
        assert not (rewards[ended].any())
        assert not (info["meals"][ended].any())
        assert not (died[ended].any())
        ended, deaths, timeouts = died | timed_out, deaths + died.sum(), timeouts + timed_out.sum()
        if ended.any():
            assert info["episode"]["r"][ended].tolist() == info["children"][ended].tolist()
    assert deaths > 3
    assert timeouts > 12
    assert not np.array_equal(lives.reset()[0], first)
    assert np.array_equal(lives.reset(seed=0)[0], first)


def test_opponents_are_grown_once_and_a_damaged_file_is_grown_again(data_folder, monkeypatch):
    ticks, step = [], Simulation.step
    monkeypatch.setattr(Simulation, "step", lambda sim, count, **more: (ticks.append(count), step(sim, count, **more)))

    def start(**changes):
        opponents._held.clear()
        ticks.clear()
        return hash_of(episode(**changes).begin().sim), sum(ticks) > 400

    first, grew = start()
    assert grew
    assert start() == (first, False)
    [file] = (data_folder / "opponents").iterdir()
    file.write_bytes(file.read_bytes()[:1000])
    assert start() == (first, True)
    for other in ({"pool": "test"}, {"rules": {"food.energy": 60}}, {"laws": [scent.Scent()]}):
        assert start(**other)[0] != first
        assert sum(ticks) > 400


def test_a_world_of_a_named_age_is_passed_over_if_a_guild_is_scarce(monkeypatch):
    monkeypatch.setitem(opponents.AGES, "young", 0)

    def seed_of_world(fewest):
        monkeypatch.setattr(opponents, "FEWEST", fewest)
        return opponents.opponents(make_settings("lagoon-v1", SMALL | {"opponents": "young"}), 1).body["tally"]["seed"]

    assert (seed_of_world(0), seed_of_world(1)) == (2, 26)  # no founder is a hunter


def test_a_saved_lagoon_can_be_the_opponents_and_a_dense_world_cannot(tmp_path):
    lagoon, reef = (saved(world(name, 1, scale=0.3), tmp_path / name) for name in ("lagoon", "reef"))
    env = Environment("lagoon-v1", 0, world=lagoon, horizon=1)
    assert env.step([[0, 0, 0]] * 32)["done"]
    assert Environment("lagoon-v1", **env.config).config == env.config
    with pytest.raises(InputError, match="needs a world of wired brains"):
        Environment("lagoon-v1", world=reef)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: Environment("lagoon-v1", opponents="olde"), "choose from young, grown, old"),
        (lambda: Environment("lagoon-v1", world="a", pool="test"), "cannot go with"),
        (lambda: Environment("lagoon-v1", laws=[scent.Scent]), "with brackets"),
        (lambda: Environment("lagoon-v1", **SMALL).score(), "only once it is over"),
        (lambda: Environment("legacy-v1").score(), "Only lagoon-v1"),
        (lambda: Environment("lagoon-v1", guild="hunters", **SMALL).reset(), "hunters at tick 500, too few"),
        (lambda: Environment("lagoon-v1", players=1, **SMALL).step([[0, 0]]), r"for \[turn, thrust, bite\]"),
        (lambda: Environment("lagoon-v1", players=1, mode="line", **SMALL).step([[0, 0, 0]]), "for each of its 1"),
        (lambda: Batch("lagoon-v1", 1, **SMALL).step(np.zeros((16, 3))), r"shape \(1, 32, 3\)"),
        (lambda: Batch("lagoon-v1", 1, **SMALL).step(np.full((1, 32, 3), np.nan)), "must be finite"),
        (lambda: vector_env("lagoon-v1", 1, **SMALL).step(np.zeros(3)), r"shape \(32, 3\)"),
        (lambda: vector_env("lagoon-v1", 1, mode="line"), 'mode "life"'),
        (lambda: evaluate("gredy"), "greedy"),
        (lambda: evaluate(lambda senses: [0, 0, 0], [0], **SMALL), r"shape \(32, 3\)"),
    ],
)
def test_misuse_is_refused_with_its_cause(misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse()


def test_the_command_scores_a_file_that_drives_lines_under_a_law(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Agent:\n    act = lambda self, rows, reward, tick: [[0, 3, -3, 3] for _ in rows]\n"
        "    def learn(self, transition):\n        assert 'meals' in transition['info']\n"
        "create_agent = lambda *_: Agent()"
    )
    flags = "--env lagoon-v1 --agent mine.py --agent greedy --seed 0 --set scale=0.3 --set opponents=0 --json"
    flags += " --set mode=line --set horizon=80 --set food.energy=60"
    run = subprocess.run(
        [*TERRARIUM, "agent", *flags.split(), "--law", scent.__file__], cwd=tmp_path, capture_output=True, text=True
    )
    result = json.loads(run.stdout)
    assert (result["config"]["laws"], result["config"]["rules"]) == (["scent"], {"food.energy": 60})
    assert result["score"] == sum(result["returns"]) / sum(result["twinReturns"])
    assert len(result["shares"]) == 32
