"""One call for every treatment and seed."""

import contextlib
import subprocess
import sys

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from terrarium import InputError, World, replicate
from terrarium.evidence.live import wait_for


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
