"""Ratings, and puzzles that cannot be shortcut."""

import contextlib
import json
import math
import random
import sqlite3

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrarium import InputError
from terrarium.evidence.live import wait_for
from terrarium.game import catalogue
from terrarium.game.baselines import PLAYERS, pass_rates
from terrarium.game.baselines.attempt import Attempt
from terrarium.game.board import replay_of
from terrarium.game.briefs import describe
from terrarium.game.hidden import PRACTICE, Draws
from terrarium.game.rating import Rating
from terrarium.game.service import Game
from terrarium.sim.knobs import KNOBS

shares = st.floats(0, 1)


def test_a_rating_moves_as_the_formula_says():
    expected = 1 / (1 + math.exp(100 / 240))
    after = Rating().after(0.5, True, 1, 0.25)
    assert after.rating == pytest.approx(1500 + 84 * (0.94 - expected))
    assert 308 < after.rd < 312
    tiers = [Rating(rating).tier for rating in (1299, 1300, 1500, 1700, 1900)]
    assert tiers == ["seedling", "field_agent", "ecologist", "systems_hunter", "seedwright"]


@given(st.floats(801, 3000), st.floats(70, 350), st.floats(0.15, 0.95), shares, shares)
def test_failing_always_costs_and_abandoning_costs_most(rating, rd, difficulty, score, unspent):
    before = Rating(rating, rd)
    failed, abandoned = before.after(difficulty, False, score, unspent), before.after(difficulty, False, 0, 0)
    assert 800 <= abandoned.rating <= failed.rating < rating
    assert 70 <= failed.rd <= 350


def test_the_ladder_offers_three_puzzles_at_the_stated_odds(game):
    ladder = game.ladder(game.local_player())
    assert [each["role"] for each in ladder["frontier"]] == ["confidence", "frontier", "stretch"]
    for each, chance in zip(ladder["frontier"][1:], (0.6, 0.4), strict=True):
        assert Rating().expected(each["difficulty"]) == pytest.approx(chance, abs=0.002)
        assert each["ref"] == f"ladder:{each['family']}:{each['difficulty']:.3f}:{ladder['season']}"
    assert ladder["frontier"][0]["difficulty"] == 0.15
    opened = game.start("local", {"challenge": "inference", "difficulty": ladder["inference"]["difficulty"]})
    assert (opened["started"], opened["ranked"]) == (ladder["inference"]["ref"], True)


@pytest.mark.parametrize("family", catalogue.FAMILIES)
def test_a_harder_puzzle_pays_more_and_leaves_less_for_experiments(family):
    easy, hard = (describe(catalogue.puzzle(family, difficulty)) for difficulty in (0.15, 0.95))
    assert easy["bounty"] < hard["bounty"]
    assert easy["budget"] - easy.get("scoreCost", 0) > hard["budget"] - hard.get("scoreCost", 0) > 0
    assert not {"pop.softCap", "food.max", "creature.maxAge"} & set(easy.get("tunable", ()))


@pytest.mark.parametrize("family", catalogue.FAMILIES)
def test_every_bound_that_a_puzzle_offers_is_one_that_its_world_accepts(family):
    for knob, (low, high) in catalogue.puzzle(family, 0.5).bounds.items():
        assert KNOBS[knob].low <= low < high <= KNOBS[knob].high


def test_an_attempt_hides_its_world_and_practice_does_not(game):
    me, ref = game.local_player(), "ladder:goldilocks:0.5:1"

    def experiment():
        job = game.experiment(me, {"ladder": ref, "ticks": 600})
        return wait_for(lambda: game.job(job["jobId"]).get("result"))["trajectory"][-1]

    seen = [experiment()]
    for _ in range(2):
        game.start(me, {"ladder": ref})
        seen.append(experiment())
        assert game.abandon(me)["rating"]["delta"] < -20
    assert [{"hash", "seed"} <= set(sample) for sample in seen] == [True, False, False]
    assert len({sample["births"] for sample in seen}) == 3
    assert (game.me(me)["ranked"], game.me(me)["solved"]) == (2, 0)


def test_a_family_pays_once_whatever_the_ref_and_every_pass_is_rated(game):
    me, replies = game.local_player(), []
    for ref in ("ladder:inference:0.500:1", "ladder:inference:0.500:2", "ladder:inference:0.400:1"):
        game.start(me, {"ladder": ref})
        with game.ledger.reading() as db:
            draws = game._draws(db.execute("SELECT * FROM attempts").fetchone())
        knob, value = draws.alteration(catalogue.challenge_named(ref))
        assert str(value) not in json.dumps(game.me(me))
        replies.append(game.guess(me, {"knob": knob, "value": value, "challenge": "inference"}))
    assert [reply["credited"] for reply in replies] == [264, 0, 0]
    assert all(reply["rating"]["delta"] > 0 for reply in replies)
    assert game.me(me)["wallet"]["best"] == {"ladder:inference": 264}


def test_by_rating_the_established_lead_and_by_tokens_the_order_is_as_it_was(game):
    players = [game.register({"name": name})["id"] for name in ("idle", "new", "old")]
    for player, attempts in zip(players, (0, 1, 5), strict=True):
        for _ in range(attempts):
            game.start(player, {"ladder": "bloom", "difficulty": 0.9})
            game.abandon(player)
    assert [each["name"] for each in game.leaderboard()["leaderboard"]] == ["idle", "new", "old"]
    rated = game.leaderboard({"by": "rating"})["leaderboard"]
    assert [(each["name"], each["provisional"]) for each in rated] == [("old", False), ("new", True), ("idle", True)]


def test_a_tutorial_challenge_still_ignores_a_difficulty(game):
    assert game.start(game.local_player(), {"challenge": "bloom", "difficulty": 0.9})["started"] == "bloom"


def test_guessing_at_inference_rarely_passes():
    rows = list(pass_rates(["inference"], ["defaults", "extremes", "uniform"], [0.5], 500, 0))
    assert [row["passes"] < 25 for row in rows] == [True] * 3
    assert rows[2]["passes"] > 0


def test_measuring_wins_a_puzzle_that_the_blind_players_lose():
    puzzle, draws = catalogue.puzzle("goldilocks", 0.15), Draws(b"test", "1")
    passed = {name: PLAYERS[name](Attempt(puzzle, draws), random.Random(1)) for name in ("defaults", "experimenter")}
    assert passed == {"defaults": False, "experimenter": True}


@pytest.mark.parametrize("family", ["bloom", "goldilocks", "giants", "pacifism", "richness"])
def test_climates_range_far_wider_than_a_goal_allows_and_practice_is_a_middling_one(family):
    puzzle = catalogue.puzzle(family, 0.5)
    assert not puzzle.unknowns.keys() & set(puzzle.tunable)

    def thrift(draws):
        hidden = draws.unknowns(puzzle)
        return hidden["creature.herbDigest"] / hidden["creature.metabBase"]

    drawn = np.sort([thrift(Draws(b"test", str(number))) for number in range(400)])
    assert drawn[-1] > 10 * drawn[0]
    assert drawn[120] < thrift(PRACTICE) < drawn[280]
    assert max(np.mean((drawn >= low) & (drawn < 1.4 * low)) for low in drawn) < 0.25  # no recipe suits many


def test_a_remembered_recipe_fails_in_a_climate_where_measuring_passes():
    puzzle = catalogue.puzzle("goldilocks", 0.3)
    harsh = next(draws for n in range(99) if (draws := Draws(b"test", str(n))).between("climate", 0, 1) < 0.3)
    passed = {name: PLAYERS[name](Attempt(puzzle, harsh), random.Random(1)) for name in ("memory", "experimenter")}
    assert passed == {"memory": False, "experimenter": True}


def test_a_ledger_from_before_climates_keeps_its_standings_and_refills_an_open_attempt(tmp_path):
    ref = "ladder:giants:0.500:1"
    with contextlib.closing(Game(tmp_path)) as game:
        me = game.local_player()
        job = game.experiment(me, {"ladder": ref, "ticks": 100})
        wait_for(lambda: game.job(job["jobId"]).get("result"))
        game.start(me, {"ladder": ref})
    with contextlib.closing(sqlite3.connect(tmp_path / "game" / "ledger.sqlite")) as db, db:
        db.execute("UPDATE attempts SET spent = 9000")
        db.execute("UPDATE players SET rating = 1777")
        db.execute("INSERT INTO bests VALUES (?, 'ladder:giants', 300)", (me,))
        db.execute("PRAGMA user_version = 2")
    with contextlib.closing(Game(tmp_path)) as game:
        now = game.me(me)
        assert (now["rating"], now["wallet"]["tokens"]) == (1777, 300)
        assert (now["attempt"]["challenge"], now["attempt"]["spent"]) == (ref, 0)
        assert game.job(job["jobId"])["result"]["ticks"] == 100
        with pytest.raises(InputError, match="no such practice run"):
            replay_of(game.ledger, 1, 1)
