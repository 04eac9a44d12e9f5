"""The real SDK against a loopback server."""

import json
import logging
import select
import socket
import sys
import time
import zlib

import pytest

from terrarium.common.commands import Query
from terrarium.common.errors import InputError
from terrarium.common.http import http_client
from terrarium.evidence.live import wait_for
from terrarium.habitats.pen import PEN
from terrarium.habitats.pen.catalogue import new_pen
from terrarium.habitats.pen.edits import Correction, Removal
from terrarium.habitats.pen.habitat import fresh
from terrarium.habitats.pen.jev import Jev
from terrarium.habitats.pen.mock import Mock
from terrarium.habitats.pen.request import step_request
from terrarium.habitats.pen.world import Properties
from terrarium.live.habitat import Halt, ViewCommand
from tests.helpers import terrarium
from tests.pen.service import KEY, refusing, spoiling


@pytest.fixture
def habitat():
    habitat = fresh(new_pen(seed=1))
    habitat.change_brain(Jev(budget=30))
    yield habitat
    habitat.close()


def attempt(habitat):
    """As the runner would while someone in control watches."""
    habitat.view({habitat.ticket})
    habitat.step(1)


def step(habitat):
    goal = habitat.tick + 1
    wait_for(lambda: attempt(habitat) or habitat.tick == goal, 30)
    return json.loads(zlib.decompress(habitat.history.entries[-1].line))


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks")])
def test_a_server_on_this_machine_is_reached_past_any_proxy(variable, scheme, service, cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("NO_PROXY", "no_proxy", variable.lower()):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}")
        assert cli("run", "--steps", 2, "--brain", "jev")[0] == 0
        assert (len(service.requests), select.select([proxy], [], [], 0)[0]) == (2, [])


def test_a_proxy_that_cannot_be_used_gets_a_sentence(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://me:hunter2@127.0.0.1:1")
    for name in ("NO_PROXY", "no_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match="proxy in ALL_PROXY") as refusal:
        http_client("https://far.invalid")  # nothing is sent
    assert "hunter2" not in str(refusal.value)


def test_a_run_is_logged_and_replays_without_the_server(service, cli, tmp_path):
    log = tmp_path / "jev.jsonl"
    service.script += [spoiling(lambda _: None)] * 2 + [refusing(503)]
    code, out, _ = cli(
        "run", "--steps", 9, "--brain", "jev", "--budget", 6, "--drop", "a fire@1", "--log", log, "--json"
    )
    ending, lines = json.loads(out), [json.loads(line) for line in log.read_text().splitlines()]
    assert (code, ending["tick"], ending["spent"], len(service.requests)) == (0, 5, 6, 6)
    assert ending["stopped"] == "The budget of 6 requests to jev is spent."
    steps = [request for request in service.requests if "objects" in request["state"]]
    assert [(each["state"], each["questions"]) for each in steps] == [
        (each["state"], each["questions"]) for each in lines
    ]
    assert (lines[0]["model"], lines[0]["tokens"]["output"]) == ("loopback-1", 64)
    assert (lines[1]["edits"][0]["source"], lines[1]["edits"][0]["properties"]["heat"]) == ("jev", "burning")

    assert json.loads(cli("replay", log, "--json")[1])["hash"] == ending["hash"]
    [report] = json.loads(cli("report", log, "--json")[1])["brains"]
    assert (report["skipped"], report["tokens"]["requests"], report["tokens"]["output"]) == (1, 5, 64 + 7 + 3 * 69)
    assert (list(report["judgments"]), len(service.requests)) == (["builtIn", "modelLabelled"], 6)


def answer(name, **fields):
    return spoiling(lambda reply: reply["answers"][name].update(fields))


PASSING = [
    (refusing(429, **{"retry-after-ms": 1}), "429 (Too Many Requests)"),
    (refusing(500), "500 (Internal Server Error)"),
    (refusing(529), "answered 529."),
    (lambda handler, _: setattr(handler, "close_connection", True), "connection to jev failed"),
    (lambda handler, _: handler.send(200, f"<html>{KEY}".encode()), "not in the API's format"),
    (answer("danger", noul=KEY), "not in the API's format"),
    (spoiling(lambda reply: reply["answers"].pop("o3_shelter")), "o3_shelter is missing"),
    (spoiling(lambda reply: reply["answers"].update(mood={"type": KEY})), "mood is missing"),
    (answer("mood", type="noul", noul=0.5), "mood is not a score"),
    (answer("danger", noul=9), "danger has a probability that is not a number from 0 to 1"),
    (answer("danger", noul=float("nan")), "malformed"),
    (answer("o1_threat", score=3.5), "o1_threat has a score that is not a number from 0 to 3"),
    (answer("control", choice=KEY), "control chooses an option that was not offered"),
    (answer("control", probabilities={KEY: 1}), "to an option that was not offered"),
    (answer("control", probabilities={"eat": 0.2}), "do not add up to 1"),
]


def test_a_passing_fault_skips_one_step_and_never_shows_the_key(service, habitat, caplog):
    caplog.set_level(logging.DEBUG)
    for act, reason in PASSING:
        service.script.append(act)
        skipped, next_one = step(habitat), step(habitat)
        assert reason in skipped["fault"]
        assert (skipped["brain"], skipped["control"], skipped["answers"]) == ("jev", "wait", {})
        assert (skipped["override"], next_one["fault"]) == (f"Skipped. {skipped['fault']}", None)
        assert KEY not in json.dumps(skipped)
    assert len(service.requests) == habitat.status()["spent"] == 2 * len(PASSING)  # so the SDK never tried again
    assert "typesafe_sdk" not in {record.name for record in caplog.records}


def test_a_lasting_fault_pauses_without_a_step(service, habitat):
    for act, reason in [
        (refusing(401), "401 .*check TYPESAFE_API_KEY"),
        (refusing(404), "404 .*check TYPESAFE_BASE_URL"),
        (refusing(422), "422"),
        (refusing(307, location="/elsewhere"), "307"),
        (refusing(429, **{"retry-after": 3600}), "429 .*a wait of over 30 s"),
    ]:
        service.script.append(act)
        with pytest.raises(Halt, match=reason) as halt:
            step(habitat)
        assert habitat.status()["halted"] == str(halt.value)
        assert KEY not in str(halt.value)
    assert (habitat.tick, len(service.requests), step(habitat)["brain"]) == (0, 5, "jev")


def test_it_waits_as_long_as_a_429_asks(service, habitat):
    service.script.append(refusing(429, **{"retry-after": 25}))
    step(habitat)
    attempt(habitat)
    assert (habitat.trial.thinking, habitat.status()["spent"]) == (False, 1)


def test_a_server_that_drips_times_out(service, cli):
    def drip(handler, _):
        handler.send(200, b"", **{"content-length": 10**6})
        while True:
            handler.wfile.write(b" ")
            time.sleep(0.02)

    service.script.append(drip)
    code, out, _ = cli("run", "--steps", 1, "--brain", "jev", "--timeout", 0.2)
    assert (code, json.loads(out)["fault"]) == (0, "The request to jev timed out after 0.2 s.")


def test_a_drop_that_no_step_follows_is_still_logged(service, cli, tmp_path):
    log = tmp_path / "jev.jsonl"
    _, out, _ = cli("run", "--steps", 9, "--brain", "jev", "--budget", 3, "--drop", "a fire@2", "--log", log, "--json")
    replayed = json.loads(cli("replay", log, "--json")[1])
    assert (replayed["tick"], replayed["objects"], replayed["hash"]) == (2, 13, json.loads(out)["hash"])


def test_three_faults_in_a_row_stop_a_run(cli, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TYPESAFE_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        code, out, err = cli("run", "--steps", 9, "--brain", "jev")
    assert (code, len(out.splitlines())) == (1, 3)
    assert "3 requests in a row failed. The connection to jev failed." in err


def test_a_wrong_key_ends_the_command_cleanly_and_spares_an_old_log(monkeypatch, tmp_path):
    monkeypatch.setenv("TYPESAFE_API_KEY", "not-the-right-one")
    monkeypatch.setenv("TYPESAFE_LOG_LEVEL", "debug")
    (log := tmp_path / "old.jsonl").write_text("precious")
    done = terrarium("pen", "run", "--steps", 3, "--brain", "jev", "--log", log, "--overwrite")
    assert (done.returncode, log.read_text()) == (1, "precious")
    assert done.stderr.splitlines()[1:] == [
        "The jev server answered 401 (Unauthorized): check TYPESAFE_API_KEY. It said: “Unknown key in Bearer …”"
    ]


def test_a_sound_reply_carries_nothing_unasked_into_the_record(service, habitat):
    def echo(reply):
        reply |= {"model": f"jev-{KEY[8:]}", "usage": {}}
        reply["answers"][KEY] = {"type": "noul", "noul": 1}
        reply["answers"]["mood"]["legend"][0] = KEY

    service.script.append(spoiling(echo))
    line = step(habitat)
    assert (line["fault"], line["model"], line["tokens"]) == (None, None, {"input": None, "output": None})
    assert KEY[8:] not in json.dumps(line)


def test_an_answer_to_a_pen_that_has_changed_is_not_used(service, habitat):
    service.gate.clear()
    attempt(habitat)
    wait_for(lambda: service.requests)
    habitat.step(5)  # which returns though the server is silent
    assert (habitat.tick, habitat.trial.thinking) == (0, True)
    habitat.trial.edit(Removal(id="o1"))
    service.gate.set()
    state = step_request(habitat.trial.pen).state
    line = step(habitat)
    assert (line["state"], line["discarded"], len(service.requests)) == (state, 1, 2)


def test_a_correction_that_the_model_cannot_see_costs_no_request(service, habitat):
    habitat.trial.drop("a wolf")
    step(habitat)
    service.gate.clear()
    attempt(habitat)
    habitat.trial.edit(Correction(id="o13", properties=Properties()))
    service.gate.set()
    line = step(habitat)
    assert (line["discarded"], line["truth"]["o13"]["threat"], len(service.requests)) == (0, False, 3)


def test_changing_the_brain_drops_what_the_old_one_owed(service, habitat):
    service.gate.clear()
    attempt(habitat)
    habitat.trial.drop("a pear")
    wait_for(lambda: len(service.requests) == 2)
    habitat.change_brain(Mock(1))
    assert (step(habitat)["model"], len(habitat.trial.pen.things)) == ("mock", 12)
    assert habitat.trial.turned_away == [("a pear", "The brain was changed before it answered.")]


def test_a_drop_that_cannot_be_classified_does_not_land(service, habitat):
    service.script.append(refusing(500))
    habitat.trial.drop("a pear")
    assert len(step(habitat)["truth"]) == 12
    assert habitat.trial.turned_away == [
        ("a pear", "The jev server answered 500 (Internal Server Error). It said: “No luck with …”")
    ]


def test_nothing_is_spent_unless_someone_in_control_is_looking(habitat):
    habitat.step(1)
    habitat.view({None, "a guess"})
    habitat.step(1)
    assert habitat.status()["spent"] == 0
    attempt(habitat)
    wait_for(lambda: habitat.step(9) or habitat.tick)  # and no more views, as when a tab is hidden
    habitat.step(9)
    assert (habitat.tick, habitat.status()["spent"]) == (1, 1)


def test_a_saved_pen_neither_calls_jev_nor_falls_back_to_the_mock(service, habitat):
    step(habitat)
    loaded = PEN.opener(habitat.dump())()
    with pytest.raises(Halt, match="Choose a brain"):
        attempt(loaded)
    with pytest.raises(InputError, match="Choose a brain"):
        loaded.trial.drop("a pear")
    assert (loaded.tick, loaded.status()["brain"], len(service.requests)) == (1, "jev", 1)


@pytest.mark.parametrize(
    ("key", "options", "cause"),
    [
        (" ", [], "needs a key"),
        ("two words", [], "no spaces"),
        (KEY, ["--budget", 0], "budget must be"),
        (KEY, ["--timeout", "nan"], "time-out must be"),
        (KEY, ["--batch", 0], "--batch must be"),
    ],
)
def test_bad_settings_send_nothing(service, cli, monkeypatch, key, options, cause):
    monkeypatch.setenv("TYPESAFE_API_KEY", key)
    code, out, err = cli("run", "--steps", 1, "--brain", "jev", *options)
    assert (code, out, service.requests) == (2, "", [])
    assert cause in err


def test_without_the_sdk_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "typesafe_sdk", None)
    with pytest.raises(InputError, match=r"\[jev\]"):
        Jev()


def test_visitors_may_only_look():
    harmless = {command.name for command in PEN.commands if issubclass(command, ViewCommand | Query)}
    assert harmless == {"watch", "recall", "log", "report"}


def gateway(handler, reply):
    if len(reply["answers"]) > 10:
        return handler.send(422, {"detail": [{"loc": ["body", "questions"], "msg": "At most 10\x1b are allowed"}]})
    return handler.send(200, reply)


def test_a_gateway_that_takes_ten_questions_says_so_and_is_then_served(service, cli, monkeypatch):
    run = ("run", "--steps", 9, "--seed", 1, "--brain", "jev")
    whole = [json.loads(line) for line in cli(*run, "--budget", 2)[1].splitlines()]
    service.script += [gateway] * 99
    code, _, err = cli(*run)
    assert code == 1
    assert "to 64 questions; if it takes fewer, set TERRARIUM_JEV_BATCH or --batch" in err
    assert "It said: “questions: At most 10 are allowed”" in err

    service.requests.clear()
    monkeypatch.setenv("TERRARIUM_JEV_BATCH", "10")
    code, out, err = cli(*run, "--budget", 20)
    split = [json.loads(line) for line in out.splitlines()]
    assert (code, len(service.requests)) == (0, 14)
    assert "is spent, but for 6: asking again would take 7." in err
    assert [list(line["answers"]) for line in split] == [list(line["answers"]) for line in whole]
    assert [line["tokens"]["output"] for line in split] == [64, 64]


def test_a_fault_in_one_part_skips_the_whole_step(service, cli):
    service.script += [gateway, refusing(503)]
    line = json.loads(cli("run", "--steps", 1, "--brain", "jev", "--batch", 10)[1])
    assert (line["answers"], "503" in line["fault"]) == ({}, True)
