"""What Windows and other terminals do differently, acted out here."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from terrarium import saves
from terrarium.evidence.bench.memory import watched_peak
from terrarium.lab import workers
from terrarium.saves.session import Session
from terrarium.saves.store import Copy, Store, autosaves_in
from tests.helpers import FIXTURES, ROOT, terrarium


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_no_command_fails_on_its_output_s_encoding(encoding):
    def printed(*arguments):
        run = terrarium(*arguments, env=os.environ | {"PYTHONIOENCODING": encoding}, encoding=encoding)
        assert run.returncode == 0, run.stderr
        return run.stdout

    assert r"\u221aarea" in printed("knobs")
    assert "--help" in printed("run", "--help")
    decision = json.loads(printed("pen", "run", "--steps", 1, "--drop", "🍎 りんご"))
    assert decision["state"]["objects"][-1]["description"] == "🍎 りんご"


def test_a_pool_on_windows_has_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    with workers.processes(64) as pool:
        assert pool.room == 60


def test_peak_memory_can_be_had_without_wait4():
    script = "import sys, time; held = b'x' * 200_000_000; print(flush=True); time.sleep(0.5)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert 200e6 < watched_peak(process) < 300e6


def test_an_old_autosave_that_is_open_elsewhere_costs_no_new_one(data_folder, monkeypatch):
    def in_use(path, missing_ok=False):
        raise PermissionError

    store, save = Store(data_folder, "life"), saves.read(FIXTURES / "life-1.terrarium")
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", in_use)
        for tick in range(5):
            store.autosave(Copy(save, Session(), "soup", tick))
    store.autosave(Copy(save, Session(), "soup", 5))
    assert [entry.tick for entry in autosaves_in(store.folder)] == [5, 4, 3]


def test_webkit_has_its_own_spelling_of_every_user_select():
    for sheet in (ROOT / "static" / "css").glob("*.css"):
        text = sheet.read_text("utf-8")
        assert re.findall(r"(?<!-)user-select: (\w+)", text) == re.findall(r"-webkit-user-select: (\w+)", text), sheet


def test_a_container_s_quota_limits_the_cores():
    script = (
        "import builtins, io, os\n"
        "quota, real, exists = '/sys/fs/cgroup/cpu.max', open, os.path.exists\n"
        "builtins.open = lambda path, *a, **k: io.StringIO('1000 1000') if path == quota else real(path, *a, **k)\n"
        "os.path.exists = lambda path: path == quota or exists(path)\n"
        "from terrarium.common.cores import usable_cores\n"
        "print(usable_cores())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"
