"""A real game server, over HTTP."""

import json
import subprocess
import sys

import httpx
import pytest

from terrarium import World
from terrarium.game.catalogue import CHALLENGES
from terrarium.game.hidden import Hidden
from terrarium.game.protocol import REGISTRATIONS
from tests.helpers import CLASSIC, ROOT

TRIGGER = {"metric": "pop", "dir": "below", "theta": 60, "knob": "food.spawnPerTick", "value": 12}
CLAN = {"founders": [{"count": 10}]}


@pytest.fixture
def player(host, join):
    return join(host().url)


def test_an_experiment_is_the_world_that_anyone_can_make(player):
    nulls = dict.fromkeys(("founders", "trigger", "seed"))
    result = player.result("/experiment", {"challenge": "bloom", "config": {"food.energy": 50}, "ticks": 1200} | nulls)
    same = World("classic", 1, {"food.energy": 50})
    same.step(1200)
    assert [snapshot["tick"] for snapshot in result["trajectory"]] == list(range(100, 1201, 100))
    assert result["trajectory"][-1] == same.snapshot()
    assert (result["mode"], result["ticksUsed"], set(result["goalPreview"])) == (
        "practice",
        1200,
        {"pass", "score", "detail"},
    )


def test_fields_and_every_choose_what_a_reply_holds(player):
    whole = player.result("/experiment", {"ticks": 1200})["trajectory"]
    few = player.result("/experiment", {"ticks": 1200, "every": 500, "fields": ["pop"]})["trajectory"]
    assert few == [{"tick": whole[place]["tick"], "pop": whole[place]["pop"]} for place in (4, 9, 11)]


def test_json_is_read_whatever_curl_calls_it_and_however_it_is_encoded(player):
    form = {"content-type": "application/x-www-form-urlencoded"}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert (
            player.post("/register", content='{"name": "Zoë"}'.encode(encoding), headers=form).json()["name"] == "Zoë"
        )
    assert player.post("/attempts/abandon").json() == {"abandoned": None}


REFUSED = [
    ("/experiment", {"challenge": "blom"}, 404, "did you mean bloom"),
    ("/experiment", {"confg": {}}, 400, "did you mean config"),
    ("/experiment", [], 400, "JSON object"),
    ("/experiment", {"ticks": 60_001}, 400, "ticks"),
    ("/experiment", {"ticks": 0}, 400, "ticks"),
    ("/experiment", {"seed": 4}, 400, "practice seed"),
    ("/experiment", {"config": {"world.width": 40_000}}, 400, "cannot be set here"),
    ("/experiment", {"config": {"food.energy": True}}, 400, "food.energy"),
    ("/experiment", {"config": {"food.max": 0.5}}, 400, "whole number"),
    ("/experiment", {"config": {"pop.softCap": 9000}}, 400, "from 0 to 2000"),
    (
        "/experiment",
        {"config": {"pop.softCap": 2000, "food.max": 10_000}, "ticks": 60_000},
        400,
        "too much for one job",
    ),
    ("/experiment", {"challenge": "bloom", "config": {"creature.metabBase": 0}}, 400, "choose from"),
    ("/experiment", {"founders": [{"count": 400}] * 2}, 400, "760 at most"),
    ("/experiment", {"founders": [{"count": -5}, {"count": 765}]}, 400, "count"),
    ("/experiment", {"founders": [{"count": 5, "radius": 50}]}, 400, "radius must be"),
    ("/experiment", {"challenge": "inference"}, 409, "open attempt"),
    ("/score", {}, 400, "Name the challenge"),
    ("/score", {"challenge": "giants", "recipe": {"settleTicks": 0}}, 400, "at least 9000"),
    ("/score", {"challenge": "giants", "settleTicks": 1}, 400, "at least 9000"),
    ("/score", {"challenge": "bloom", "trigger": TRIGGER}, 400, "takes no trigger"),
    ("/score", {"challenge": "hinge"}, 400, "needs a trigger"),
    ("/score", {"challenge": "hinge", "trigger": TRIGGER, "config": {"food.max": 1}}, 400, "takes no config"),
    ("/score", {"challenge": "hinge", "trigger": TRIGGER | {"value": 31}}, 400, "from 1 to 30"),
    ("/score", {"challenge": "hinge", "trigger": TRIGGER | {"metric": "tick"}}, 400, "trigger metric"),
    ("/score", {"challenge": "inference"}, 400, "guess"),
    ("/guess", {"knob": "food.energy", "value": 1}, 409, "open attempt"),
    ("/match", {"a": CLAN, "b": {"founders": [{"count": 121}]}}, 400, "Clan B's founders can number 120"),
    ("/match", {"a": CLAN}, 400, "b: field required"),
    ("/register", {"name": "x" * 41}, 400, "40 characters"),
    ("/register", {"name": "a\x1b[2J"}, 400, "control or invisible"),
    ("/jobs/job_0", None, 404, "no such job"),
    ("/attempts", {}, 400, "Name a challenge"),
    ("/attempts", {"ladder": "ladder:bloom:1.5:1"}, 400, "from 0.15 to 0.95"),
    ("/attempts", {"ladder": "ladder:blom:0.5:1"}, 404, "did you mean bloom"),
    ("/attempts", {"ladder": "ladder:bloom"}, 400, "reads like"),
    ("/attempts", {"challenge": "inference", "difficulty": 7}, 400, "from 0 to 1"),
    ("/attempts", {"challenge": "giants", "ladder": "ladder:bloom:0.5:1"}, 400, "not both"),
    ("/score", {"ladder": "ladder:giants:0.5:1"} | CLAN, 400, "takes no founders"),
    ("/score", {"ladder": "ladder:goldilocks:0.5:1", "config": {"pop.softCap": 180}}, 400, "cannot be set here"),
    ("/score", {"ladder": "ladder:pacifism:0.5:1", "config": {"creature.biteDamage": 0}}, 400, "from 9 to 60"),
    ("/experiment", {"fields": ["popp"]}, 400, "did you mean pop"),
    ("/experiment", {"every": 1}, 400, "at least 25"),
    ("/story", {"ticks": 20_001}, 400, "ticks"),
    ("/story", {"seed": -1}, 400, "seed"),
    ("/story", {"recipe": {"knobs": {"world.width": 9000}}}, 400, "cannot be set here"),
    ("/story", {"counterfactual": {"knob": "food.energy"}}, 400, "another baseline"),
    ("/story", {"counterfactual": {"knob": "food.enrgy"}}, 400, "did you mean food.energy"),
    ("/leaderboard?by=age", None, 400, "tokens"),
    ("/api/world", None, 404, "no such route"),
]


def test_bad_requests_are_refused_with_their_cause_before_anything_is_queued(player):
    for path, body, status, cause in REFUSED:
        assert cause in player.ask(path, body, status)["error"]
    for content, status in ((b"{", 400), (b'{"config": {"food.energy": NaN}}', 400), (b" " * 1_000_001, 413)):
        assert player.post("/experiment", content=content).status_code == status
    assert player.ask("/me")["job"] is None
    assert player.get("/me", headers={"x-agent-token": "wrong"}).status_code == 401
    assert player.get("/challenges", headers={"host": "evil.example"}).status_code == 403


def test_an_attempt_is_charged_for_everything_and_cannot_be_overspent(player):
    player.ask("/attempts", {"challenge": "bloom"})
    player.ask("/attempts", {"challenge": "giants"}, 409)
    player.ask("/experiment", {"challenge": "giants"}, 409)
    player.ask("/experiment", {"config": {"creature.metabBase": 0}}, 400)
    assert player.result("/experiment", {"ticks": 13_000})["budget"] == {
        "spent": 13_000,
        "remaining": 22_000,
        "of": 35_000,
    }
    assert "22500 ticks and 22000 are left" in player.ask("/score", {}, 402)["error"]
    assert player.ask("/attempts/abandon", {}) == {"abandoned": "bloom"}
    assert player.ask("/me")["wallet"] == {"tokens": 0, "best": {}}


def test_inference_gives_nothing_away_cheaply(player):
    player.ask("/attempts", {"challenge": "inference"})
    for body in ({"ticks": 2}, {"ticks": 1000, "every": 5}, {"fields": ["hash"]}, {"config": {"food.energy": 1}}, CLAN):
        player.ask("/experiment", body, 400)
    job = player.under_way("/experiment", {"ticks": 30_000})
    assert "stay spent" in player.ask(f"{job['poll']}/cancel", {})["error"]
    assert player.ask("/me")["attempt"]["spent"] == 60_000
    player.result("/experiment", {"ticks": 1000})
    assert player.ask("/runs")["runs"] == []


def test_only_an_improvement_is_paid_and_no_secret_is_ever_written_or_sent(player, data_folder):
    replies = []
    for waste in (3000, 0, 0):
        replies.append(player.ask("/attempts", {"challenge": "bloom"}))
        replies += [player.result("/experiment", {"ticks": waste})] if waste else []
        replies.append(player.result("/score", {}))
    assert [(each["reward"], each["credited"]) for each in replies if "reward" in each] == [(69, 69), (72, 3), (72, 0)]
    [leader] = player.ask("/leaderboard")["leaderboard"]
    assert (leader["name"], leader["tokens"], leader["rating"], leader["ranked"]) == ("darwin", 72, 1500, 0)

    me, runs = player.ask("/me"), player.ask("/runs")
    assert not any(run["worlds"] for run in runs["runs"])
    hidden = Hidden(data_folder / "game")
    seeds = [seed for number in (1, 2, 3) for seed in hidden.draws(f"{me['id']} {number}").seeds(5)]
    everything = json.dumps([replies, me, runs]).encode() + (data_folder / "game" / "ledger.sqlite").read_bytes()
    assert not any(str(secret).encode() in everything for secret in [*seeds, player.headers["x-agent-token"]])
    assert "job_" not in json.dumps(runs)


def test_registration_and_the_queue_are_capped(host, join):
    url = host().url
    players = [join(url) for _ in range(REGISTRATIONS)]
    players[0].ask("/register", {}, 429)
    codes = [each.post("/experiment", json={"ticks": 60_000}).status_code for each in players[:40]]
    assert (codes[:32], codes[-1]) == ([200] * 32, 429)


def test_a_public_server_answers_to_any_name_and_any_site(host):
    # 127.1 is loopback to the system but not to the guard, so this never listens on the network.
    headers = {"host": "game.example", "origin": "https://elsewhere.example"}
    response = httpx.get(f"{host('--host', '127.1').url}/challenges", headers=headers, trust_env=False)
    assert (len(response.json()), response.headers["access-control-allow-origin"]) == (len(CHALLENGES), "*")


def test_on_the_main_server_a_practice_run_opens_in_the_terrarium_with_its_trigger(serve, join):
    server = serve(*CLASSIC, "--paused")
    player = join(f"{server.url}/game")
    result = player.result("/experiment", {"challenge": "hinge", "trigger": TRIGGER, "ticks": 900, "seed": 2})
    assert result["fired"]
    [run] = player.ask("/runs")["runs"]
    player.ask(f"/runs/{run['number']}/watch", {"game": 2}, 404)
    player.ask(f"/runs/{run['number']}/watch", {})
    assert server.status()["tick"] == 0
    with server.viewer() as viewer:
        viewer.command("step", ticks=900)
        viewer.until(lambda frame: frame["counts"][0] == 900)
    assert server.status()["hash"] == result["trajectory"][-1]["hash"]


def test_visitors_to_the_main_server_cannot_play(serve):
    url = serve(*CLASSIC, "--paused", "--host", "127.1").url
    assert httpx.post(f"{url}/game/register", trust_env=False).status_code == 403
    assert httpx.get(f"{url}/game/leaderboard", trust_env=False).status_code == 200


def test_the_example_player_plays_to_the_end(host):
    command = [sys.executable, ROOT / "examples" / "player.py", host().url]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "of 4 hidden seeds pass" in run.stdout
