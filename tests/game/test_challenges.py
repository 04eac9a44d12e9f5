"""Each challenge can be won by thought, and not without it."""

import json

import numpy as np
import pytest

from terrarium import InputError
from terrarium.evidence.live import wait_for
from terrarium.game import plans, requests
from terrarium.game.catalogue import CHALLENGES
from terrarium.game.challenges import CANDIDATES
from terrarium.game.hidden import Hidden
from terrarium.sim.presets import CLASSIC


def trigger(*values):
    return {"trigger": dict(zip(("metric", "dir", "theta", "knob", "value"), values, strict=True))}


GIANTS = {"creature.speedSmall": 0.6, "creature.speedBig": 3, "creature.metabPerArea": 0.001, "creature.eatRange": 0}
PLAYS = {
    "bloom": ({}, {"config": {"food.spawnPerTick": 2}, "founders": [{"count": 760}]}),
    "goldilocks": ({"config": {"pop.softCap": 180}}, {}),
    "giants": ({"config": GIANTS}, {"founders": [{"count": 150, "radius": 9}]}),
    "pacifism": ({"config": {"creature.biteDamage": 0}}, {}),
    "hinge": (trigger("pop", "below", 60, "food.spawnPerTick", 12), trigger("pop", "above", 0, "food.spawnPerTick", 3)),
    "hinge-toxin": (trigger("pop", "below", 20, "food.energy", 120), trigger("pop", "below", 20, "food.energy", 40)),
}


def result_of(game, job):
    return wait_for(lambda: game.job(job["jobId"]).get("result"))


@pytest.mark.parametrize("name", PLAYS)
def test_a_naive_play_fails_and_a_good_one_is_paid(name, game):
    me, challenge, (good, naive) = game.local_player(), CHALLENGES[name], PLAYS[name]
    cost = game.start(me, {"challenge": name})["scoreCost"]
    failed = result_of(game, game.score(me, {"recipe": naive}))
    assert (failed["pass"], failed["reward"], game.me(me)["attempt"]) == (False, 0, None)

    game.start(me, {"challenge": name})
    passed = result_of(game, game.score(me, {"challenge": name} | good))
    assert (passed["pass"], passed["ticksUsed"]) == (True, cost)
    assert [run["seed"] for run in passed["runs"]] == list(range(1, challenge.seeds + 1))
    assert passed["wallet"]["tokens"] == challenge.bounty + (challenge.budget - cost) // 1000


def test_the_default_rules_make_no_food_web(game):
    result = result_of(game, game.score(game.local_player(), {"challenge": "foodweb"}))
    assert (result["passes"], result["mode"]) == (0, "practice")


STILL = ("speedSmall", "speedBig", "metabBase", "metabPerArea", "biteDamage")
STATUES = {f"creature.{name}": 0 for name in STILL} | {"creature.maturity": 100_000, "creature.maxAge": 1_000_000}
GUILDS = [{"count": 70, "diet": 0.05}, {"count": 60, "diet": 0.95}]
RELEASED_DRAWS = ([46274385077532], ("food.energy", 23.668))


def test_statues_are_no_food_web(game):
    recipe = {"config": STATUES | {"food.spawnPerTick": 0}, "founders": GUILDS}
    result = result_of(game, game.score(game.local_player(), {"challenge": "foodweb", "recipe": recipe}))
    assert (result["passes"], result["avgScore"]) == (0, 0)
    for words in ("12 of 12 samples pass", "0 of 60 hunters were born", "hunters do not live on meat"):
        assert words in result["runs"][0]["detail"]
    assert "meat" in CHALLENGES["foodweb"].brief


def test_hunters_that_graze_are_no_food_web(game):
    config = {"creature.biteDamage": 0, "creature.herbDigest": 3}
    body = {"challenge": "foodweb", "config": config, "founders": [{"count": 100, "diet": 1}], "ticks": 500}
    preview = result_of(game, game.experiment(game.local_player(), body))["goalPreview"]
    assert "it was 0% of what they ate" in preview["detail"]


def test_statues_are_no_giants(game):
    still = {f"creature.{name}": 0 for name in STILL[:4]} | {"food.spawnPerTick": 0}
    body = {"challenge": "giants", "config": still, "founders": [{"count": 100, "radius": 9}], "ticks": 3400}
    preview = result_of(game, game.experiment(game.local_player(), body))["goalPreview"]
    assert not preview["pass"]
    assert "generations do not turn over" in preview["detail"]


def test_an_open_attempt_keeps_the_hidden_values_of_the_first_release(data_folder):
    draws = Hidden(data_folder / "game").draws("local 1")
    assert (draws.seeds(1), draws.alteration(CHALLENGES["inference"])) == RELEASED_DRAWS


def features(trajectory):
    """The steady state, each part weighted by how little it varies by chance."""

    def mean(name):
        return np.mean([snapshot[name] for snapshot in trajectory[5:]])

    return np.log([mean("pop"), mean("avgAge"), mean("predationRate") / mean("biteRate")]) * [3, 5, 1]


@pytest.mark.timeout(600)  # it runs dozens of jobs
def test_inference_can_be_solved_from_the_replies_alone(game):
    me, run = game.local_player(), {"ticks": 6000}
    # In free practice, learn what each kind of change looks like.
    hypotheses = [(knob, CLASSIC[knob] * factor) for knob in CANDIDATES for factor in (2.25, 0.53)]
    trials = (result_of(game, game.experiment(me, run | {"config": dict([each])})) for each in hypotheses)
    looks, knobs = [features(trial["trajectory"]) for trial in trials], set()
    for _ in range(6):
        game.start(me, {"challenge": "inference"})
        result = result_of(game, game.experiment(me, run))
        assert (result["ticksUsed"], "hash" in json.dumps(result)) == (12_000, False)
        knob, value = hypotheses[np.linalg.norm(looks - features(result["altered"]), axis=1).argmin()]
        assert game.guess(me, {"knob": knob, "value": value})["reward"] == 258
        knobs.add(knob)
    assert len(knobs) >= 3


def test_guessing_that_nothing_changed_fails_and_ends_the_attempt(game):
    me = game.local_player()
    for knob in CANDIDATES:
        game.start(me, {"challenge": "inference"})
        assert game.guess(me, {"knob": knob, "value": CLASSIC[knob]})["reward"] == 0
        with pytest.raises(InputError, match="open attempt at inference"):
            game.guess(me, {"knob": knob, "value": 1})


def test_hidden_values_are_fresh_for_each_attempt_and_each_install(data_folder, tmp_path):
    ours, theirs = Hidden(data_folder / "game"), Hidden(tmp_path)
    assert (
        len({seed for hidden in (ours, theirs) for key in ("a 1", "a 2") for seed in hidden.draws(key).seeds(5)}) == 20
    )
    assert Hidden(tmp_path).draws("a 1").seeds(5) == theirs.draws("a 1").seeds(5)
    altered = [ours.draws(str(number)).alteration(CHALLENGES["inference"]) for number in range(200)]
    factors = np.array([value / CLASSIC[knob] for knob, value in altered])
    assert ((abs(factors - 2.275) < 0.326) | (abs(factors - 0.53) < 0.071)).all()


def match(a, b):
    request = requests.parse(requests.MatchRequest, {"a": {"founders": [a]}, "b": {"founders": [b]}})
    return plans.plan_match(request).do(lambda _: None).reply


def test_a_clan_against_itself_draws_because_each_seed_is_played_from_both_sides():
    reply = match(*[{"count": 60, "diet": 0.1, "radius": 3.5}] * 2)
    assert (reply["winner"], reply["aWins"], reply["bWins"]) == ("draw", 5, 5)


def test_grazers_beat_lumbering_carnivores():
    reply = match({"count": 120, "diet": 1, "radius": 9.5}, {"count": 120, "diet": 0, "radius": 3.3})
    assert (reply["winner"], reply["bWins"], len(reply["games"])) == ("B", 10, 10)
