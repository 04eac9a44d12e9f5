"""`terrarium pen run`, `replay` and `report`."""

import gzip
import json
import zlib

import pytest

from terrarium import saves
from terrarium.habitats.pen import PEN
from terrarium.habitats.pen.catalogue import new_pen
from terrarium.habitats.pen.commands import AskForReport
from terrarium.habitats.pen.decision import Truth, parse_decision
from terrarium.habitats.pen.edits import Correction, Tokens
from terrarium.habitats.pen.habitat import fresh
from terrarium.habitats.pen.report import Report
from tests.helpers import FIXTURES


@pytest.fixture
def replay(cli, tmp_path):
    def run(content):
        (path := tmp_path / "some.jsonl").write_bytes(content.encode() if isinstance(content, str) else content)
        code, out, err = cli("replay", path, "--json")
        return code, json.loads(out or "{}"), err

    return run


def altered(text, index, change):
    lines = [json.loads(line) for line in text.splitlines()]
    change(lines[index])
    return "\n".join(map(json.dumps, lines))


def test_a_run_is_a_decision_a_line_and_repeats_with_its_seed(cli, service):
    runs = [cli("run", "--steps", 5, "--seed", 3) for _ in range(2)]
    first, second = ([json.loads(line) | {"latencyMs": 0} for line in out.splitlines()] for _, out, _ in runs)
    assert first == second
    assert [(line["step"], line["brain"]) for line in first] == [(step, "mock") for step in range(5)]
    assert {"state", "questions", "answers", "control", "override", "tokens"} <= first[4].keys()
    assert "the mock (not a model)" in runs[0][2]
    assert service.requests == []  # though there is a key


def test_a_run_ends_when_the_creature_dies_and_replays_to_that(cli, tmp_path):
    log, wolves = tmp_path / "a.jsonl", ["--drop", "a wolf"] * 8
    code, out, err = cli("run", "--steps", 400, "--seed", 1, "--species", "badger", *wolves, "--log", log, "--json")
    ran, again = json.loads(out), json.loads(cli("replay", log, "--json")[1])
    assert (code, ran["alive"], again["hash"], again["flaw"]) == (0, False, ran["hash"], None)
    assert f"died of {ran['diedOf']} after {ran['tick']} steps" in err


def test_a_log_is_replaced_only_on_request(cli, tmp_path):
    (log := tmp_path / "a.jsonl").write_text("precious")
    code, _, err = cli("run", "--steps", 2, "--log", log)
    assert (code, log.read_text(), "--overwrite" in err) == (2, "precious", True)
    assert cli("run", "--steps", 2, "--log", log, "--overwrite")[0] == 0
    assert [json.loads(line)["step"] for line in log.read_text().splitlines()] == [0, 1]
    assert "would overwrite the log" in cli("replay", log, "--save", log, "--overwrite")[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--brain", "gpt"], "choose from mock, jev"),
        (["--species", "cat"], "no species 'cat'"),
        (["--seed", -1], "seed must be"),
        (["--drop", "a pear@2"], "after the last step"),
        (["--drop", "a pear"] * 9, "room for 8"),
        (["--log", FIXTURES], "Cannot write"),
    ],
)
def test_a_bad_option_is_named(cli, options, cause):
    code, out, err = cli("run", "--steps", 2, *options)
    assert (code, out, cause in err) == (2, "", True)


@pytest.mark.parametrize(
    "save_as",
    [
        lambda text: text,
        lambda text: ("\ufeff\r\n" + text.replace("\n", "  \r\n\r\n")).encode(),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: gzip.compress(text.encode("utf-16-be")),
        lambda text: "\n".join(
            json.dumps(json.loads(line) | {"note": 1}, indent=2, sort_keys=True, ensure_ascii=False)
            for line in text.splitlines()
        ),
    ],
    ids=["clean", "windows", "utf-16", "gzip", "reformatted"],
)
def test_a_log_replays_with_its_drops_and_corrections(replay, recorded, save_as):
    code, ending, err = replay(save_as(recorded[0]))
    assert (code, ending["hash"], ending["decisions"], ending["flaw"], err) == (0, recorded[1], 12, None, "")


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda lines: [*lines[:5], lines[5][:900]], "line 6 is cut short"),
        (lambda lines: lines[:5], "it has 5 of 12 steps"),
        (lambda lines: [*lines[:5], "oops", *lines[5:]], "line 6 is not valid JSON"),
        (lambda lines: [*lines[:5], lines[5].replace('"noul":0', '"noul":7')], "line 6 is not a decision"),
        (lambda lines: [*lines[:5], "x" * 2**21], "line 6 is over"),
    ],
)
def test_a_log_replays_as_far_as_it_is_whole(replay, recorded, spoil, flaw):
    lines = recorded[0].splitlines()
    code, ending, err = replay("\n".join(spoil(lines)))
    assert (code, ending["decisions"], ending["hash"]) == (0, 5, json.loads(lines[4])["hash"])
    assert flaw in err


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (lambda line: line.update(control="call"), "another control"),
        (lambda line: line.update(hash="0"), "another hash"),
        (lambda line: line.update(step=3), "step 8 should be"),
        (lambda line: line["edits"].pop(), "its state is not"),
        (lambda line: line["edits"][1].update(id="o99"), "no object 'o99'"),
        (lambda line: line["edits"].pop(0), "its truth is not"),
    ],
)
def test_a_log_that_disagrees_with_the_world_fails(replay, recorded, change, flaw):
    code, ending, err = replay(altered(recorded[0], 8, change))
    assert (code, ending["tick"]) == (1, 8)
    assert "line 9 does not replay" in err
    assert flaw in err


def test_what_cannot_be_replayed_at_all_is_refused(replay, recorded, cli, tmp_path):
    for content, cause in [
        ("\n", "it is empty"),
        (bytes(range(256)), "is not a log"),
        ("[" * 9999, "is not a log"),
        (gzip.compress(recorded[0].encode())[:40], "is not a log"),
        (recorded[0].split("\n", 1)[1], "lost its first line"),
        (altered(recorded[0], 0, lambda line: line["start"].update(engine=99)), "other rules"),
    ]:
        code, _, err = replay(content)
        assert (code, cause in err) == (2, True), err
    assert "Cannot read" in cli("report", tmp_path / "nowhere")[2]


def test_a_replay_can_be_saved_and_gives_the_same_log(cli, recorded, tmp_path):
    (log := tmp_path / "a.jsonl").write_text(recorded[0])
    assert cli("replay", log, "--save", tmp_path / "a.terrarium")[0] == 0
    habitat = PEN.opener(saves.read(tmp_path / "a.terrarium"))()
    assert (habitat.status()["hash"], len(habitat.history.entries)) == (recorded[1], 12)
    assert habitat.history.recall(5)["line"] == recorded[0].splitlines()[5]


def test_the_first_format_of_log_still_reads(cli):
    log = FIXTURES / "pen-1.jsonl.gz"
    ending = json.loads(cli("replay", log, "--json")[1])
    assert (ending["hash"], ending["tick"], ending["flaw"]) == ("bfb167f699907c57", 12, None)
    [mock] = json.loads(cli("report", log, log, "--json")[1])["brains"]
    counts = {name: each["aspects"]["edible"]["judgments"] // 2 for name, each in mock["judgments"].items()}
    assert counts == {"builtIn": 12 * 12 - 4, "mockLabelled": 12 + 8, "corrected": 4 + 4}  # before it, and after
    text = cli("report", log)[1]
    assert all("mock" in section.splitlines()[0] for section in text.split("\n\n"))


def test_the_report_s_arithmetic(recorded):
    decision, report = parse_decision(recorded[0].splitlines()[1]), Report()
    for size, latency, said, true, override in [
        (10_000, 100, 0.95, True, None),
        (10_500, 110, 0.95, False, "x"),
        (20_000, 300, 0.25, False, None),
        (20_500, 310, 0.25, False, None),
    ]:
        truth = Truth(text="it", source="rules", edible=true, drinkable=False, shelter=False, threat=False)
        decision.answers["o1_edible"]["noul"] = said
        changes = {"request_bytes": size, "latency_ms": latency, "override": override, "truth": {"o1": truth}}
        report.add(decision.model_copy(update=changes | {"tokens": Tokens(input=10, output=None)}))
    report.add(decision.model_copy(update={"fault": "Oh.", "override": "Skipped.", "latency_ms": 9999, "answers": {}}))
    report.add(decision.model_copy(update={"brain": "jev"}))
    mock, jev = report.figures()
    assert (mock["decisions"], mock["skipped"], mock["overrideRate"], jev["decisions"]) == (5, 1, 0.25, 1)
    assert mock["tokens"] == {"requests": 4, "input": 40, "output": 0}
    latency = mock["latency"]
    assert (latency["medianMs"], latency["p95Ms"], latency["msPerKilobyte"]) == (205, 310, pytest.approx(20))
    assert [(each["fromBytes"], each["medianMs"]) for each in latency["bySize"]] == [(10_000, 105), (20_000, 305)]
    edible = mock["judgments"]["builtIn"]["aspects"]["edible"]
    assert [(each["predicted"], each["observed"]) for each in edible.pop("calibration")] == [(0.25, 0), (0.95, 0.5)]
    brier = (0.05**2 + 0.95**2 + 2 * 0.25**2) / 4
    wanted = {"judgments": 4, "accuracy": 0.75, "majority": 0.75, "brier": brier, "calibrationError": 0.35}
    assert edible == pytest.approx(wanted)
    assert {"text": "it", "aspect": "edible", "truth": False, "times": 1} in mock["judgments"]["builtIn"]["mistakes"]


def test_the_baseline_is_a_command(cli):
    code, out, _ = cli("baseline", "--seeds", 2, "--steps", 5, "--species", "fox")
    assert (code, out.count("2 alive at step 5")) == (0, 2)


def test_a_correction_after_the_last_step_moves_every_judgment_of_its_object():
    habitat = fresh(new_pen("badger", 7))
    habitat.trial.drop("a red apple")
    habitat.step(3)
    apple = habitat.trial.pen.things[-1]
    habitat.trial.edit(Correction(id=apple.id, properties=apple.properties.model_copy(update={"poison": True})))
    logged = Report()
    for line in habitat.history.log(habitat.trial.edits):
        logged.add(parse_decision(zlib.decompress(line)))
    [live] = AskForReport().answer(habitat)["brains"]
    assert [live] == logged.figures()
    assert list(live["judgments"]) == ["builtIn", "corrected"]
    edible = live["judgments"]["corrected"]["aspects"]["edible"]
    assert (edible["judgments"], edible["accuracy"]) == (3, 0)
