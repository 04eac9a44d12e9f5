"""One call for every treatment and seed."""

import contextlib
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from terrarium import InputError, World, kept_runs, replicate
from terrarium.evidence.live import wait_for
from terrarium.lab.fingerprint import fingerprint
from terrarium.lab.results import Results

quietly = partial(replicate, seeds=[1, 2], workers=1, progress=False)


def test_a_table_of_real_runs_with_intervals():
    def population(seed, food):
        world = World("classic", seed, {"food.spawnPerTick": food})
        world.step(500)
        return {"pop": world.snapshot()["pop"]}

    results = replicate(population, {"food": [3, 10]}, [1, 2, 3], workers=2, progress=False)
    table = pd.DataFrame(results)
    assert table.iloc[-1].to_dict() == {"food": 10, "seed": 3} | population(3, 10)
    rich, summary = table["pop"][3:], pd.DataFrame(results.summary()).iloc[1]
    assert summary[["food", "measure", "seeds"]].tolist() == [10, "pop", 3]
    assert (summary["mean"], summary["high"]) == pytest.approx((rich.mean(), rich.mean() + 4.303 * rich.sem()))


def test_it_keeps_what_finished_and_resumes_with_the_rest(tmp_path):
    calls, broken = tmp_path / "calls", tmp_path / "broken"

    def flaky(seed):
        with calls.open("a") as file:
            file.write(str(seed))
        if seed == 2 and broken.exists():
            raise ZeroDivisionError
        return [{"tick": tick, "value": seed * tick} for tick in (1, 2)]

    broken.touch()
    with pytest.raises(ZeroDivisionError, match="The other 2 are kept"):
        replicate(flaky, seeds=[1, 2, 3], folder=tmp_path / "runs", workers=1, progress=False)
    broken.unlink()
    results = replicate(flaky, seeds=[1, 2, 3], folder=tmp_path / "runs", workers=1, progress=False)
    assert calls.read_text() == "1232"
    assert results.summary("tick")["mean"].tolist() == [2, 4]


NOTEBOOK = """
import dataclasses, enum, functools, os, re, numba, numpy as np, pandas as pd, terrarium
from functools import partial
GAIN, NAMES, TABLE = 1, {"a", "b", "c"}, pd.DataFrame({"x": [1.5], "y": ["why"]})
world = terrarium.World("classic", 1, scale=0.6)
class Mode(enum.Enum):
    ON = 10
@dataclasses.dataclass
class Plague:
    spread: float = 0.25
    rate = 3
    @property
    def cost(self):
        return 4
    @functools.wraps(abs)
    def tick(self):
        return self.spread * 5
@functools.cache
def helper(x=6):
    return x + 7
@numba.njit
def fast():
    return 11
def closure(k):
    return lambda: k
tick, inner, pattern = Plague(0.5).tick, closure(8), re.compile("ab")
def f(seed, gain):
    data = [GAIN for _ in NAMES], TABLE, world, Mode.ON, pattern, np.pi, os.getenv("DOSE")
    return data, tick(), helper(), inner(), fast()
function = functools.update_wrapper(partial(f, gain=9), f)
"""


def print_of(source):
    names = {"__name__": "__main__"}
    exec(source, names)
    return fingerprint(names["function"])


@pytest.mark.parametrize(
    "change",
    [
        *[
            "GAIN, NAMES, TABLE = 1>GAIN, NAMES, TABLE = 2",
            '"c">"d"',
            "1.5>1.6",
            "why>how",
            '"classic", 1>"classic", 2',
        ],
        *["ON = 10>ON = 0", "rate = 3>rate = 0", "return 4>return 0", "* 5>/ 5", "x=6>x=0", "+ 7>+ 0", "(8)>(0)"],
        *["return 11>return 0", "Plague(0.5)>Plague(0.6)", "gain=9>gain=0", '"ab">"ba"', "np.pi>np.e"],
        "def f(>world.step(1)\ndef f(",
    ],
)
def test_whatever_a_function_depends_on_is_in_its_fingerprint(change):
    old, new = change.split(">")
    assert print_of(NOTEBOOK.replace(old, new)) != print_of(NOTEBOOK)


def test_a_fingerprint_follows_the_environment_but_not_comments_or_the_process(monkeypatch):
    script = f"{NOTEBOOK}from terrarium.lab.fingerprint import *\npickled(function)\nprint(fingerprint(function))"
    prints = {
        subprocess.check_output([sys.executable, "-c", text]) for text in (script, f"# a note\nUNUSED = 1{script}")
    }
    assert len(prints) == 1
    before = print_of(NOTEBOOK)
    assert print_of(NOTEBOOK) == before
    monkeypatch.setenv("DOSE", "2")
    assert print_of(NOTEBOOK) != before


def test_runs_are_reused_only_with_the_same_code_modules_and_files_and_none_is_lost(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_settings.py").write_text("OFFSET = 0")
    (dose := tmp_path / "dose.txt").write_text("1")
    import my_settings

    def measure(seed, gain):
        return {"value": seed * gain * int(dose.read_text()) + my_settings.OFFSET, "when": time.time()}

    def run(gain, **options):
        return quietly(partial(measure, gain=gain), folder=tmp_path / "runs", **options)

    first = run(1)
    assert run(100)["value"].tolist() == [100, 200]
    dose.write_text("3")
    assert run(1, seeds=[1, 2, 3])["value"].tolist() == [3, 6, 9]
    dose.write_text("1")
    my_settings.OFFSET = 5
    assert run(1)["value"].tolist() == [6, 7]
    my_settings.OFFSET = 0
    assert run(1)["when"].tolist() == first["when"].tolist()
    assert [each["value"].tolist() for each in kept_runs(tmp_path / "runs")] == [[1, 2], [100, 200], [3, 6, 9], [6, 7]]


def test_a_folder_that_gains_a_file_and_a_file_that_appears_are_noticed(tmp_path):
    (worlds := tmp_path / "worlds").mkdir()

    def measure(seed):
        with contextlib.suppress(FileNotFoundError):
            return {"count": int((tmp_path / "override").read_text())}
        return {"count": len(list(worlds.glob("*")))}

    counts = []
    for change in (tmp_path.touch, (worlds / "a").touch, partial((tmp_path / "override").write_text, "7")):
        change()
        counts += quietly(measure, seeds=[1], folder=tmp_path / "runs")["count"].tolist()
    assert counts == [0, 1, 7]


def test_a_run_that_changes_its_world_or_writes_files_is_still_independent_and_reused(tmp_path):
    world = World("classic", 1, scale=0.6)

    def measure(seed):
        with world.record(tmp_path / str(seed)) as lives:
            world.step(5)
        return {"end": lives.origin["end"], "when": time.time()}

    first, again = (pd.DataFrame(quietly(measure, folder=tmp_path / "runs")) for _ in range(2))
    assert first["end"].tolist() == [5, 5]
    assert first.equals(again)


def test_a_measure_may_repeat_an_argument_but_not_take_its_place():
    assert quietly(lambda seed, food: {"food": food, "seed": seed}, {"food": [3]})["food"].tolist() == [3, 3]
    with pytest.raises(InputError, match="measure food has the name of an argument"):
        quietly(lambda seed, food: {"food": 900}, {"food": [3]})


def series(time):
    rows = [
        {"dose": dose, "seed": seed, time: step, "value": 100 * seed + dose * step * (seed + 1)}
        for dose in (0, 1)
        for seed in (1, 2, 3)
        for step in (1, 2)
    ]
    return Results.of(rows, ["dose"], {})


def test_a_time_series_is_never_averaged_unasked():
    assert series("tick").summary()["mean"].tolist() == [200, 200, 203, 206]
    with pytest.raises(InputError, match="several rows"):
        series("day").summary()
    assert series("day").summary("day")["mean"].tolist() == [200, 200, 203, 206]
    assert series("day").summary(average=True)["mean"].tolist() == [1.5, 200, 1.5, 204.5]


def test_a_contrast_pairs_each_run_with_its_twin():
    results = series("tick")
    last = pd.DataFrame(results.contrast("dose", 0)).iloc[-1]
    assert last[["dose", "tick", "mean", "seeds"]].tolist() == [1, 2, 6, 3]
    assert last["high"] == pytest.approx(6 + 4.303 * 2 / 3**0.5)
    unpaired = results.where((results["dose"] == 1) | (results["seed"] > 1))
    assert unpaired.contrast("dose", 0)["mean"].tolist() == [3.5, 7]
    with pytest.raises(InputError, match="No run has dose at 7"):
        results.contrast("dose", 7)


def test_it_fills_a_cluster_that_grows(tmp_path):
    def meet(seed):
        (tmp_path / str(seed)).touch()
        return {"met": bool(wait_for(lambda: len(list(tmp_path.iterdir())) == 5, 60))}

    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster, ThreadPoolExecutor() as caller:
        results = caller.submit(replicate, meet, seeds=range(5), scheduler=cluster.scheduler_address)
        wait_for(lambda: list(tmp_path.iterdir()))
        cluster.scale(6)
        assert results.result()["met"].all()


def test_it_runs_on_dask():
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        results = replicate(lambda seed: {"twice": 2 * seed}, seeds=[1, 2], scheduler=cluster.scheduler_address)
    assert results["twice"].tolist() == [2, 4]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"treatments": {"food": 5}}, "a list of values"),
        ({"treatments": {"food": [1, 1]}}, "only once"),
        ({"treatments": {"seed": [1]}}, "go in `seeds`"),
        ({"seeds": range(10**9)}, "limit is 100,000"),
        ({"seeds": [1]}, "must return a dict"),
    ],
)
def test_a_bad_call_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        replicate(lambda seed: 5, progress=False, **arguments)


def test_no_worker_outlives_a_caller_that_is_killed():
    script = (
        "import os, time, terrarium\n"
        "terrarium.replicate(lambda seed: print(os.getpid(), flush=True) or time.sleep(600), seeds=[1], progress=False)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        worker = psutil.Process(int(caller.stdout.readline()))
        caller.kill()
    with contextlib.suppress(psutil.NoSuchProcess):
        assert wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE, 30)
