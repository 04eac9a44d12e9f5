import csv
import json
import socket

import pytest

from terrarium import World
from terrarium.sim.knobs import KNOBS
from tests.helpers import CLASSIC, terrarium

PROMISED = (
    "tick pop food avgDiet dietHist avgRadius avgVision maxGen carnFrac lineages avgEnergy avgAge"
    " predationRate biteRate genesisEvents hash"
)


def snapshots(*arguments):
    run = terrarium("run", "--json", *arguments)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_run_prints_a_snapshot_a_line_and_always_the_last_tick(tmp_path):
    rows = snapshots(*CLASSIC, "--ticks", 620, "--set", "food.energy = 45", "--csv", tmp_path / "a.csv")
    same = World(preset="classic", seed=1, rules={"food.energy": 45})
    same.step(620)
    assert [row["tick"] for row in rows] == [250, 500, 620]
    assert rows[-1] == same.snapshot()
    assert set(rows[-1]) >= set(PROMISED.split())
    assert sum(rows[-1]["dietHist"]) == rows[-1]["pop"]
    with (tmp_path / "a.csv").open() as file:
        assert [line["hash"] for line in csv.DictReader(file)] == [row["hash"] for row in rows]


def test_run_goes_on_from_a_save(tmp_path):
    [first] = snapshots("--seed", 2, "--ticks", 100, "--save", tmp_path / "a.terrarium")
    assert first["preset"] == "wild"
    assert snapshots("--load", tmp_path / "a.terrarium", "--ticks", 100) == snapshots("--seed", 2, "--ticks", 200)


def test_knobs_lists_every_knob():
    assert all(name in terrarium("knobs").stdout for name in ("food.spawnPerTick", "mutation.dietJump"))
    listed = json.loads(terrarium("knobs", "--json", "--preset", "classic").stdout)
    assert {knob["name"]: knob["default"] for knob in listed} == {name: knob.default for name, knob in KNOBS.items()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run --ticks 1 --set food.spawn=1", "did you mean food.spawnPerTick"),
        ("run --ticks 1 --set food.max", "KNOB=NUMBER"),
        ("run --ticks -1", "ticks"),
        ("run --ticks 1 --load nowhere.terrarium", "No such file"),
        ("run --ticks 1 --load a --seed 1", "cannot go with"),
        ("run --ticks 1 --save no/such/folder/a", "there is no folder"),
        ("run --ticks 1 --save a --csv a", "would overwrite"),
        ("--preset tame", "choose from lagoon, reef, wild, classic"),
        ("serve --load .", "Is a directory"),
        ("bench --only sped", "did you mean speed"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, cause, tmp_path):
    run = terrarium(*arguments.split(), cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


def test_a_busy_port_gets_a_clear_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = terrarium("--port", port)
    assert run.returncode == 2
    assert f"Port {port} is already in use" in run.stderr


def test_help_shows_a_flag_as_taking_no_value():
    shown = terrarium("serve", "--help").stdout
    assert "--paused" in shown
    assert "<bool>" not in shown
