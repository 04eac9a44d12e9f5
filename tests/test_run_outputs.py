"""However `terrarium run` ends, and whatever its outputs held, no work is lost."""

import json
import os
import pty
import resource
import signal
import subprocess

import pandas as pd
import pytest
from imageio_ffmpeg import read_frames

from terrarium import World
from terrarium.evidence.live import TERRARIUM
from terrarium.saves.library import Library
from tests.helpers import CLASSIC, FIXTURES, terrarium

ENDLESS = [*TERRARIUM, "run", "--ticks", "100000000", "--every", "20", "--json", "--save", "w", "--csv", "c.csv"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    done = terrarium("run", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def last_row_is_the_save():
    return pd.read_csv("c.csv")["hash"].iloc[-1] == World.load("w").snapshot()["hash"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_its_whole_group_leaves_the_save_the_table_and_the_movie(how):
    command = [*ENDLESS, "--movie", "m.gif"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        first = process.stdout.readline()
        os.killpg(process.pid, how)
        last = [first, *process.stdout][-1]
    assert process.returncode == 128 + how
    assert World.load("w").snapshot() == json.loads(last)
    assert last_row_is_the_save()
    assert len(list(read_frames("m.gif"))) > 5


@pytest.mark.parametrize("ends", [os.pipe, pty.openpty])
def test_so_does_a_reader_or_a_terminal_that_goes_away(ends):
    ours, its = ends()
    with subprocess.Popen(ENDLESS, stdout=its, stderr=its):
        os.close(its)
        with os.fdopen(ours, "rb") as output:
            next(line for line in output if line.startswith(b"{"))
    assert last_row_is_the_save()


@pytest.mark.parametrize(
    "command",
    [
        *(f"run --ticks 1 --record r {flag}" for flag in ("--csv", "--phylogeny", "--gradients", "--movie")),
        "life run glider --generations 1 --out",
    ],
)
def test_a_save_is_never_turned_into_something_else(command, tmp_path):
    (tmp_path / "w.gif").write_bytes(content := (FIXTURES / "life-1.terrarium").read_bytes())
    done = terrarium(*command.split(), "w.gif")
    assert (done.returncode, "so it stays" in done.stderr, (tmp_path / "w.gif").read_bytes()) == (2, True, content)


@pytest.mark.parametrize("flag", ["--save", "--csv"])
def test_nor_is_a_file_of_the_user_s_own(flag, tmp_path):
    (tmp_path / "mine").write_text("tick,weight\n1,2\n")
    assert "so it stays" in terrarium("run", "--ticks", 1, flag, "mine").stderr


def test_a_script_may_run_again_and_a_displaced_world_goes_to_the_library(data_folder):
    for _ in range(2):
        run(*CLASSIC, "--ticks", 300, "--save", "w", "--csv", "c.csv")
    run("--load", "w", "--ticks", 10, "--save", "w")
    assert (Library(data_folder).cards(), pd.read_csv("c.csv")["tick"].tolist()) == ([], [250, 300])
    displaced = World.load("w").snapshot()
    assert "is now in the library" in run("--ticks", 1, "--save", "w").stderr
    assert [card.hash for card in Library(data_folder).cards()] == [displaced["hash"]]


def test_with_no_library_to_put_it_in_both_worlds_stay(data_folder):
    World("classic", 1).save("w")
    data_folder.write_text("not a folder")
    done = terrarium("run", "--ticks", 7, "--save", "w")
    assert (done.returncode, World.load("w").tick, World.load("w.terrarium").tick) == (2, 0, 7)


def test_going_on_from_a_save_keeps_the_earlier_rows_once():
    run(*CLASSIC, "--ticks", 500, "--save", "a", "--csv", "a.csv")
    for _ in range(2):
        run("--load", "a", "--ticks", 500, "--csv", "a.csv")
    run(*CLASSIC, "--ticks", 1000, "--csv", "whole.csv")
    assert pd.read_csv("a.csv").equals(pd.read_csv("whole.csv"))

    pd.read_csv("a.csv").astype({"tick": float}).assign(note="Zoë’s").to_csv("a.csv", index=False, encoding="cp1252")
    run("--load", "a", "--ticks", 250, "--csv", "a.csv")
    edited = pd.read_csv("a.csv", encoding="cp1252", keep_default_na=False)
    assert edited[["tick", "note"]].to_numpy().tolist() == [[250, "Zoë’s"], [500, "Zoë’s"], [750, ""]]


@pytest.mark.parametrize("name", ["m.mp4", "m.gif"])
def test_a_movie_whose_encoder_fails_is_an_error_and_leaves_the_old_one(name, tmp_path):
    command = ("run", *CLASSIC, "--ticks", 20, "--movie", name)
    assert terrarium(*command).returncode == 0
    old = (tmp_path / name).read_bytes()
    done = terrarium(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
    assert (done.returncode, "FFmpeg failed" in done.stderr) == (2, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]
