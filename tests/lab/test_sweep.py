import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from distributed import LocalCluster

from terrarium import World
from terrarium.evidence.live import TERRARIUM, wait_for
from terrarium.lab.runner import dispatch
from terrarium.lab.workers import processes
from terrarium.sim.analysis.intervals import interval
from tests.helpers import saved, terrarium

GRID = "--preset classic --vary food.spawnPerTick=5,10 --vary food.energy=40,50 --seeds 1-2,7 --ticks 600".split()  # noqa: SIM905


def sweep(out, *arguments):
    run = terrarium("sweep", "--out", out, *arguments)
    assert run.returncode == 0, run.stderr
    return run


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    out = tmp_path_factory.mktemp("sweep")
    return out, json.loads(sweep(out, *GRID, "--json").stdout)


def test_each_row_is_a_tick_of_the_world_that_anyone_can_make(done):
    table = rows(done[0] / "runs.csv")
    assert [row["tick"] for row in table] == ["0", "250", "500", "600"] * 12
    same = World("classic", 7, {"food.spawnPerTick": 10, "food.energy": 50})
    same.step(600)
    last = table[-1]
    assert (last["food.spawnPerTick"], last["food.energy"], last["seed"], last["hash"]) == (
        "10.0",
        "50.0",
        "7",
        same.snapshot()["hash"],
    )
    assert (done[0] / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_means_and_intervals_are_over_seeds(done):
    out, cells = done
    late = [int(row["pop"]) for row in rows(out / "runs.csv")[:12] if int(row["tick"]) > 300]
    means = np.reshape(late, (3, 2)).mean(axis=1)
    assert cells[0]["metrics"]["pop"] == pytest.approx(
        {"mean": means.mean(), "ci95": 4.303 * means.std(ddof=1) / 3**0.5}
    )
    assert float(rows(out / "summary.csv")[0]["mean"]) == pytest.approx(means.mean(), rel=1e-5)


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (12, 2.201), (31, 2.042), (121, 1.980)])
def test_intervals_use_students_t(count, t):
    values = np.arange(count, dtype=float)
    assert interval(values)[1] == pytest.approx(t * values.std(ddof=1) / count**0.5, rel=5e-4)


def test_the_manifest_reproduces_it_on_a_dask_cluster(done, tmp_path):
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(
        n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet
    ) as cluster:
        sweep(tmp_path, "--manifest", done[0] / "manifest.json", "--scheduler", cluster.scheduler_address)
    for name in ("runs.csv", "summary.csv", "manifest.json"):
        assert (tmp_path / name).read_bytes() == (done[0] / name).read_bytes()


@pytest.mark.parametrize("working", [False, True])
def test_a_cluster_with_no_workers_and_a_lost_scheduler_each_get_a_sentence(working, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, **options))
            stack.callback(process.kill)
            return process

        dask, card = (sys.executable, "-m", "dask"), tmp_path / "scheduler.json"
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        scheduler = start(*dask, "scheduler", *local, "--port", "0", "--scheduler-file", card)
        address = json.loads(wait_for(lambda: card.exists() and card.read_text()))["address"]
        grid = [*GRID, "--seeds", "1-500", "--out", tmp_path / "out", "--scheduler", address]
        process = start(*TERRARIUM, "sweep", *grid, stderr=subprocess.PIPE, text=True)
        assert any("has no workers" in line for line in process.stderr)
        if working:
            start(*dask, "worker", address, *local, "--no-nanny", "--nthreads", "1")
            wait_for(lambda: list(tmp_path.glob("out/runs/*.json")))
        scheduler.kill()
        errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors) == (2, False), errors
    assert "has gone. Finished runs are kept" in errors
    assert bool(list(tmp_path.glob("out/runs/*.json"))) == working


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_sweep_resumes_without_repeating_a_run(how, done, tmp_path):
    with subprocess.Popen([*TERRARIUM, "sweep", *GRID, "--workers", "1", "--out", tmp_path]) as process:
        wait_for(lambda: list(tmp_path.glob("runs/*.json")))
        process.send_signal(how)
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*.json")}
    (tmp_path / "runs" / "000012.json").write_text('{"cell": ')
    assert "Resuming" in sweep(tmp_path, *GRID).stderr
    assert all(path.stat().st_mtime_ns == time for path, time in finished.items() if path.stem != "000012")
    assert (tmp_path / "runs.csv").read_bytes() == (done[0] / "runs.csv").read_bytes()


def test_from_a_save_the_seeds_differ_and_the_folder_needs_nothing_else(mature, tmp_path):
    start = saved(mature("classic"), tmp_path / "a.terrarium")
    sweep(tmp_path / "one", "--load", start, "--seeds", "11,12", "--ticks", 100)
    same = World.load(start)
    same.step(100)
    start.unlink()
    sweep(tmp_path / "two", "--manifest", tmp_path / "one" / "manifest.json")
    ends = [row["hash"] for row in rows(tmp_path / "two" / "runs.csv") if row["tick"] == "4100"]
    assert ends[0] == same.snapshot()["hash"] != ends[1]


def test_a_task_that_raises_or_kills_its_process_costs_no_other():
    tasks = [partial(abs, -1), partial(os._exit, 1), partial(abs, -2), partial(int, "x"), partial(abs, -3)]
    ended = dict(dispatch(range(5), tasks.__getitem__, partial(processes, 2)))
    assert [ended[task] for task in (0, 2, 4)] == [1, 2, 3]
    assert [type(ended[task]).__name__ for task in (1, 3)] == ["TerminatedWorkerError", "ValueError"]


def test_another_sweeps_folder_or_someone_elses_files_are_never_overwritten(done, tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    for out, cause in ((done[0], "different sweep"), (tmp_path, "already has a summary.csv")):
        run = terrarium("sweep", "--ticks", 5, "--out", out)
        assert (run.returncode, cause in run.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--vary food.enrgy=1,2", "did you mean food.energy"),
        ("--vary food.energy=1,-2", "from 0 to 1000"),
        ("--vary food.energy=1,1", "same value twice"),
        ("--seeds 9-1", "rising ranges"),
        ("--seeds 1-99999999999", "100,000 runs"),
    ],
)
def test_a_bad_plan_is_refused_before_anything_is_written(arguments, cause, tmp_path):
    run = terrarium("sweep", "--ticks", 5, "--out", tmp_path / "out", *arguments.split())
    assert (run.returncode, cause in run.stderr, (tmp_path / "out").exists()) == (2, True, False)
