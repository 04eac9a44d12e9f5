"""One call for every treatment and seed."""

import pandas as pd
import pytest
from distributed import LocalCluster

from terrarium import InputError, World, replicate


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
