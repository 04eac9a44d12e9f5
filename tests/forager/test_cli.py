import json

import pytest
from typer.testing import CliRunner

from terrarium import InputError
from terrarium.cli import app
from terrarium.habitats.forager import recording
from tests.helpers import ROOT, terrarium


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def forager(*arguments):
    result = CliRunner().invoke(app, ["forager", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def events_in(folder):
    return [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_benchmark_meets_its_targets_and_the_manual():
    results = json.loads(terrarium("forager", "benchmark", "--json").stdout)
    assert list(results) == ["learner", "frozen", "scripted"]
    learner, frozen, scripted = results.values()
    assert learner["survived"] >= 27
    assert frozen["survived"] <= 1
    assert 250 <= frozen["meanSurvivalTicks"] <= 500
    assert 17 <= scripted["survived"] <= 25
    manual = (ROOT / "docs" / "results.md").read_text("utf-8")
    for policy, result in results.items():
        records = result["records"]
        assert [record["seed"] for record in records] == list(range(101, 131))
        assert result["survived"] == sum(record["energy"] > 0 and record["survivalTicks"] == 3600 for record in records)
        figures = (
            f"{result['survived']}/{result['runs']} | {result['meanFood']:.1f} | {result['meanSurvivalTicks']:,.0f}"
        )
        assert f"| {policy} | {figures} |" in manual
    # The same on every machine and Python. If a change moves this, raise ENGINE.
    assert learner["records"][0]["hash"] == "905afd8989c42bd5"


def test_the_benchmark_names_the_seeds_that_starve():
    assert "The learner starved on 200690 (tick 173)." in forager("benchmark", "--seeds", "200690")


def test_continuing_is_the_same_as_never_stopping_and_alters_nothing(tmp_path):
    whole = forager("observe", "--seed", 8, "--ticks", 1900, "--out", "whole", "--json")
    first = forager("observe", "--seed", 8, "--ticks", 1000, "--out", "first", "--json")
    before = contents(tmp_path / "first")
    rest = forager("continue", "first", "--ticks", 900, "--json")
    again = forager("continue", "first/checkpoint.terrarium", "--ticks", 900, "--json")
    with pytest.raises(InputError, match="first is not empty"):
        forager("continue", "first", "--out", "first")

    assert contents(tmp_path / "first") == before
    assert whole["hash"] == rest["hash"] == again["hash"] != first["hash"] == rest["startHash"]
    assert again["folder"] == rest["folder"] + "-2"
    events = events_in(tmp_path / "whole")
    assert events == events_in(tmp_path / "first") + events_in(tmp_path / rest["folder"])
    assert sum(event["event"] == "ate" for event in events) == whole["food"]
    assert [event["tick"] for event in events if event["event"] == "sitesMoved"] == [1800]
    meal = next(event for event in events if event["event"] == "ate")
    assert {"tick": meal["tick"] + 45, "event": "regrew", "place": meal["place"]} in events
    assert json.loads((tmp_path / "whole" / "summary.json").read_text()) | {"folder": "whole"} == whole


def test_a_long_run_has_fewer_frames_and_ends_with_the_last(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_FRAMES", 4)
    assert "alive with" in forager("observe", "--seed", 8, "--ticks", 10, "--out", "run")
    frames = json.loads((tmp_path / "run" / "recording.json").read_text())["frames"]
    assert [frame["tick"] for frame in frames] == [0, 3, 6, 9, 10]


def test_a_starved_bug_ends_its_run_and_cannot_go_on(tmp_path):
    summary = forager("observe", "--seed", 1, "--policy", " Frozen", "--out", "run", "--json")
    last = events_in(tmp_path / "run")[-1]
    assert (last["event"], last["tick"], summary["alive"]) == ("starved", summary["tick"], False)
    with pytest.raises(InputError, match="that is final"):
        forager("continue", "run")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("observe --policy clever", "no policy 'clever'"),
        ("observe --seed -1", "The seed must be"),
        ("observe --out notes", "it is a file"),
        ("continue missing", "Cannot read missing"),
        ("continue notes", "not a Terrarium save"),
        ("benchmark --seeds 9-1", "rising ranges"),
        ("benchmark --seeds 1,1", "same seed twice"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match=cause):
        forager(*arguments.split())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes", "mine")]
