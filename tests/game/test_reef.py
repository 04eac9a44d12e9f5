"""The reef challenges, on the practice reef and on one hidden one."""

import json
import random

import numpy as np
import pytest

from terrarium import InputError, World
from terrarium.evidence.live import wait_for
from terrarium.game.baselines import PLAYERS
from terrarium.game.baselines.attempt import Attempt
from terrarium.game.catalogue import puzzle
from terrarium.game.hidden import PRACTICE, Draws
from terrarium.game.readout import FIELDS
from terrarium.game.reef import treatment
from terrarium.game.reef.families import usual
from terrarium.game.reef.studies import changes, interval_loss

HIDDEN = Draws(b"test", "1")


def attempt(family, draws=HIDDEN):
    return Attempt(puzzle(family, 0.15), draws)


def test_each_attempt_has_its_own_reef_and_a_cull_removes_one_species():
    ours, practice = (attempt("keystone", draws).experiment(cull=2, ticks=1) for draws in (HIDDEN, PRACTICE))
    assert ours["census"] != practice["census"]
    counts = [species["count"] for species in ours["census"]["species"]]
    after = ours["trajectory"][-1]["counts"]
    assert min(counts) >= 15
    assert [count == 0 for count in after] == [False, True, False, False, False]
    assert str(HIDDEN.whole("reef")) not in json.dumps(ours)


def test_every_field_of_a_sample_can_be_asked_for():
    [sample] = attempt("invader").experiment(invader={}, ticks=1)["trajectory"]
    assert (set(sample), sample["invaders"]) == (set(treatment.FIELDS), 20)
    assert set(World(scale=0.3).snapshot()) <= set(FIELDS)


def test_a_change_is_a_log_ratio_and_the_lost_species_does_not_count():
    moved = changes([[95, 15, 45, 5, 5]], [[0, 35, 20, 5, 5]], lost=1)
    assert moved == pytest.approx([0, np.log(2), np.log(2), 0, 0])


def test_the_interval_score_is_least_for_the_honest_interval():
    counts = np.random.default_rng(1).lognormal(5, 0.4, 2000)
    low, high = np.quantile(counts, [0.1, 0.9])

    def loss(low, high):
        return np.mean([interval_loss(low, high, count) for count in counts])

    others = [(low * a, high * b) for a in (0.8, 1, 1.2) for b in (0.8, 1, 1.2) if (a, b) != (1, 1)]
    assert loss(low, high) < min(loss(*other) for other in others)


def test_the_altered_law_must_be_named_with_its_direction():
    law, factor = treatment.alteration(puzzle("law", 0.15), HIDDEN)
    guesses = [(law, usual(law) * factor**power) for power in (0.1, 0, -1)]
    assert [attempt("law").guess(*guess) for guess in guesses] == [True, False, False]
    reply = attempt("law").experiment(config={law: usual(law) * factor})
    assert reply["baseline"] == reply["altered"] != attempt("law").experiment()["baseline"]


@pytest.mark.parametrize("family", ["rescue", "forecast"])
def test_doing_nothing_fails(family):
    assert not PLAYERS["defaults"](attempt(family), random.Random(1))


@pytest.mark.parametrize("family", ["keystone", "rescue", "invader", "forecast"])
def test_the_experimenter_wins_an_easy_one_within_three_attempts(family):
    attempts = (attempt(family, Draws(b"test", str(number))) for number in (1, 2, 3))
    assert any(PLAYERS["experimenter"](each, random.Random(1)) for each in attempts)


def test_richness_needs_specialists():
    def preview(niche):
        config = {"grazing.niche": niche, "food.spawnPerTick": 0.45}
        reply = attempt("richness", PRACTICE).experiment(config=config, ticks=6000, fields=["clanPop"])
        return min([*reply["trajectory"][-1]["clanPop"], 0, 0][:3])

    assert 2 * preview(3) < preview(0.5)


@pytest.mark.parametrize(
    ("family", "move", "body", "cause"),
    [
        ("keystone", "experiment", {"cull": 6}, "numbered 1 to 5"),
        ("keystone", "experiment", {"config": {"food.energy": 1}}, "takes no config"),
        ("keystone", "score", {}, "needs an answer"),
        ("law", "experiment", {"ticks": 5}, "from 200"),
        ("law", "score", {}, "ends with a guess"),
        ("rescue", "score", {"cull": 1, "config": {"food.energy": 60}}, "one intervention"),
        ("rescue", "score", {"config": {"pop.softCap": 60}}, "cannot be set here"),
        ("invader", "score", {"invader": {"radius": 99}}, "radius must be from"),
        ("invader", "score", {"invader": {"count": 999}}, "no field 'count'"),
        ("forecast", "experiment", {"ticks": 800}, "to 740 ticks"),
        ("forecast", "score", {"forecast": [[9, 1]] * 5}, "low, high"),
        ("richness", "score", {"founders": [{"count": 5}]}, "takes no founders"),
    ],
)
def test_what_a_challenge_does_not_allow_is_refused(family, move, body, cause):
    with pytest.raises(InputError, match=cause):
        getattr(attempt(family), move)(**body)


def test_a_whole_attempt_through_the_ledger_is_rated_and_shown(game):
    me = game.local_player()
    cost = game.start(me, {"challenge": "forecast"})["scoreCost"]
    job = game.score(me, {"forecast": [[0, 1]] * 5})
    result = wait_for(lambda: game.job(job["jobId"]).get("result"), 200)
    assert (result["pass"], result["ticksUsed"]) == (False, cost)
    assert result["rating"]["after"] < 1500
    assert "the runs ended at" in result["runs"][0]["detail"]
