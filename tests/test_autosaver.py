"""Nothing is lost."""

import resource
import signal
import sys

import pytest

from terrarium import World
from terrarium.evidence.live import wait_for
from terrarium.habitats.evolution import EVOLUTION
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.live.autosaver import Autosaver
from terrarium.live.runner import Runner
from terrarium.live.stage import Opening
from terrarium.saves.store import Store, autosaves_in
from tests.helpers import CLASSIC, hash_of, world


def autosaves(data_folder, name="evolution"):
    return sorted((data_folder / name).glob("autosave-*"))


def advance(server, ticks):
    goal = server.status()["tick"] + ticks
    with server.viewer() as viewer:
        viewer.command("step", ticks=ticks)
    wait_for(lambda: server.status()["tick"] == goal)
    return server.status()


def bring_back(viewer):
    while not viewer.run.get("shelved"):
        viewer.receive()
    assert "error" not in viewer.command("open", id=viewer.run["shelved"]["id"])


def stop(server, how=signal.SIGTERM):
    server.process.send_signal(how)
    return server.process.wait()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_it_saves_on_exit_and_resumes(how, serve):
    first = serve(*CLASSIC, "--paused")
    before = advance(first, 321)
    assert stop(first, how) == 0
    assert serve("--paused").status() == before


def test_it_autosaves_as_it_runs_and_resumes_after_a_kill(serve, data_folder):
    first = serve(*CLASSIC, "--paused")
    before = advance(first, 321)
    wait_for(lambda: any("tick-321" in path.name for path in autosaves(data_folder)), 30)
    stop(first, signal.SIGKILL)
    assert serve("--paused").status() == before


def test_a_damaged_autosave_falls_back_and_is_kept_aside(serve, data_folder):
    first = serve(*CLASSIC, "--paused")
    advance(first, 50)
    stop(first)
    *_, older, newest = autosaves(data_folder)
    newest.write_bytes(damaged := newest.read_bytes()[:5000])

    second = serve("--paused")
    assert second.status()["hash"] == World.load(older).snapshot()["hash"]
    assert newest.with_name(f"unreadable-{newest.name}").read_bytes() == damaged
    with second.viewer() as viewer:
        assert "set aside" in viewer.receive()["run"]["notice"]


def test_a_replaced_world_can_be_brought_back(serve):
    server = serve(*CLASSIC, "--paused")
    before = advance(server, 77)
    with server.viewer() as viewer:
        viewer.command("new", preset="wild", seed=4, scale=0.5)
        assert server.status()["hash"] == hash_of(world("wild", 4, scale=0.5))
        bring_back(viewer)
    assert server.status() == before


def test_asking_for_another_world_at_the_start_keeps_the_last(serve):
    first = serve(*CLASSIC, "--paused")
    before = advance(first, 77)
    stop(first)
    second = serve("--seed", 2, "--paused")
    assert second.status()["tick"] == 0
    with second.viewer() as viewer:
        bring_back(viewer)
    assert second.status() == before


def test_two_servers_on_one_folder_keep_their_own_worlds(serve, data_folder):
    servers = serve(*CLASSIC, "--paused"), serve("--seed", 2, "--paused")
    hashes = [advance(server, 30)["hash"] for server in servers]
    for server in servers:
        stop(server)
    assert [
        World.load(autosaves(data_folder, name)[-1]).snapshot()["hash"] for name in ("evolution", "evolution-2")
    ] == hashes


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_full_disk_is_reported_and_harms_no_earlier_save(serve, data_folder, capfd):
    server = serve(*CLASSIC, "--paused")
    [earlier] = wait_for(lambda: autosaves(data_folder))
    content = earlier.read_bytes()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (50_000, 50_000))  # writes now fail partway
    before = advance(server, 100)
    with server.viewer() as viewer:
        assert "could not be kept" in viewer.command("new")["error"]
        viewer.until(lambda _: "Autosave failed" in viewer.run["trouble"])
    assert server.status() == before | {"saveError": viewer.run["trouble"]}
    assert stop(server) == 1
    assert "not on disk" in capfd.readouterr().err
    assert autosaves(data_folder) == [earlier]
    assert not list(data_folder.rglob(".*"))
    assert earlier.read_bytes() == content


def test_a_fault_pauses_the_world_and_leaves_its_last_good_save(tmp_path):
    class Faulty(Evolution):
        def step(self, ticks):
            super().step(ticks)
            if self.tick > 10:
                raise ZeroDivisionError("boom")

    store = Store(tmp_path, "evolution")
    runner = Runner(EVOLUTION, Opening(lambda: Faulty(world())), Autosaver(store, every=0.01))
    runner.start()
    assert "boom" in wait_for(lambda: runner.scene.run["trouble"])
    assert runner.status().result()["paused"]
    runner.stop()
    assert 0 <= autosaves_in(store.folder)[0].tick <= 10


def test_any_failure_to_save_is_reported(tmp_path):
    class Unsavable(Evolution):
        def dump(self, at_horizon=False):
            raise MemoryError

    runner = Runner(EVOLUTION, Opening(lambda: Unsavable(world())), Autosaver(Store(tmp_path, "evolution")))
    runner.start()
    assert "MemoryError" in wait_for(lambda: runner.pulse()["saveError"])
    runner.stop()


def test_looking_at_the_past_or_forking_it_never_costs_the_present(serve):
    first = serve(*CLASSIC, "--paused")
    present = advance(first, 1500)
    with first.viewer() as viewer:
        viewer.command("rewind", tick=10)
    stop(first)
    second = serve("--paused")
    assert second.status() == present

    later = advance(second, 100)
    with second.viewer() as viewer:
        viewer.command("rewind", tick=1550)
        viewer.command("sow", x=0, y=0)
        bring_back(viewer)
    assert second.status() == later
