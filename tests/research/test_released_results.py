"""A sweep, a `replicate` folder and a record, as the release that introduced each left them."""

import tarfile

import pandas as pd
import pytest

from terrarium import Lives, kept_runs, replicate
from tests.helpers import FIXTURES, terrarium


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(FIXTURES / "results-1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_a_sweep_resumes_and_gives_the_same_figures(stored):
    folder = stored / "sweep"
    summary, runs = (folder / "summary.csv").read_bytes(), pd.read_csv(folder / "runs.csv")
    (folder / "runs" / "000002.json").unlink()
    run = terrarium("sweep", "--manifest", folder / "manifest.json", "--out", folder)
    assert "3 of 4 runs are done" in run.stderr
    assert (folder / "summary.csv").read_bytes() == summary
    assert pd.read_csv(folder / "runs.csv")[runs.columns].equals(runs)


def test_kept_runs_open_and_stay_but_are_not_taken_for_new_ones(stored):
    def twice(seed, gain):
        return {"value": -1}

    assert set(replicate(twice, {"gain": [1]}, [1], folder=stored / "replicate", progress=False)["value"]) == {-1}
    [table] = (pd.DataFrame(each) for each in kept_runs(stored / "replicate") if len(each["seed"]) == 4)
    assert table.sort_values(["gain", "seed"]).to_numpy().tolist() == [[1, 1, 2], [1, 2, 4], [3, 1, 6], [3, 2, 12]]


def test_a_record_opens_and_gives_a_tree(stored):
    lives = Lives(stored / "record")
    lives.write_phylogeny(stored / "tree.csv")
    assert (lives.origin["start"], lives.origin["end"]) == (500, 800)
    living = pd.read_csv(stored / "tree.csv").query("destruction_time == 'none'")
    assert living["id"].tolist() == lives["id"][lives["cause"] == "alive"].tolist() != []
