"""A real server, over its socket."""

import json
import time

import numpy as np
import pytest

from terrarium.evidence.live import wait_for
from tests.helpers import CLASSIC, hash_of, saved, world


def places(frame, key="places"):
    left, top, width, height = frame["window"]
    x, y = np.frombuffer(frame[key], np.uint16).reshape(2, -1) + 0.5
    return left + x * width / 2**16, top + y * height / 2**16


def step(viewer, ticks):
    goal = viewer.latest["counts"][0] + ticks
    viewer.command("step", ticks=ticks)
    return (
        viewer.latest if viewer.latest["counts"][0] == goal else viewer.until(lambda frame: frame["counts"][0] == goal)
    )


@pytest.fixture
def server(serve):
    return serve(*CLASSIC, "--paused")


@pytest.fixture
def viewer(server):
    with server.viewer() as viewer:
        viewer.until(lambda frame: "counts" in frame)
        yield viewer


def test_the_live_world_is_the_headless_world_and_its_commands_are_logged(server, viewer, data_folder):
    step(viewer, 200)
    assert "error" not in viewer.command("set", rules={"food.spawnPerTick": 4.5})
    frame = step(viewer, 100)

    sim = world()
    sim.step(200)
    sim.set_rules({"food.spawnPerTick": 4.5})
    sim.step(100)
    assert server.status()["hash"] == hash_of(sim)
    assert np.frombuffer(frame["ids"], np.uint32).tolist() == sim.creatures()["id"].tolist()
    assert places(frame)[0] == pytest.approx(sim.creatures()["x"], abs=0.02)
    logged = [json.loads(line) for line in (data_folder / "evolution" / "commands.log").read_text().splitlines()]
    assert [(line["tick"], line["type"], line["source"]) for line in logged][1] == (200, "set", "page")


@pytest.mark.parametrize("window", [(100, 100, 300, 200), (1200, 700, 300, 200), (50, 750, 5000, 300)])
def test_a_viewer_gets_just_its_window_even_across_the_edges(window, viewer):
    left, top, width, height = window
    viewer.tell("look", left=left, top=top, width=width, height=height)
    x, y = places(viewer.until(bool), "plants")
    plants = world().state.plants[:1000]
    inside = plants[((plants["x"] - left) % 1280 < width) & ((plants["y"] - top) % 800 < height)]
    assert len(inside) > 20
    assert np.concatenate([x % 1280, y % 800]) == pytest.approx(np.concatenate([inside["x"], inside["y"]]), abs=0.02)


def test_a_crowd_comes_as_a_steady_sample_that_fits_the_pixels_and_whole_from_close_up(serve, tmp_path):
    sim = world("reef", scale=5, rules={"creature.startCount": 50_000})
    everyone = {"left": 0, "top": 0, "width": sim.rules["world.width"], "height": sim.rules["world.height"]}
    with serve("--load", saved(sim, tmp_path / "a"), "--paused").viewer() as viewer:

        def look(**window):
            viewer.tell("look", **everyone | window)
            frame = viewer.until(bool)
            return set(np.frombuffer(frame["ids"], np.uint32).tolist()), frame

        assert len(viewer.until(lambda frame: "ids" in frame)["ids"]) == 4 * 50_000
        (laptop, large), (phone, small) = look(pixels=1440 * 900), look(pixels=390 * 844)
        assert (len(laptop), large["oneIn"], len(phone), small["oneIn"]) == (25_000, 2, 6250, 8)
        assert phone < laptop
        kept = np.unpackbits(np.frombuffer(small.get("plantsKept", b""), np.uint8)).sum()
        assert kept + len(small["plants"]) / 4 == pytest.approx(sim.tally["food"] / 8, rel=0.05)
        assert small["counts"][1] == 50_000

        near, close = look(pixels=390 * 844, width=2000, height=1000)
        creatures = sim.creatures()
        assert near == set(creatures["id"][(creatures["x"] < 2000) & (creatures["y"] < 1000)].tolist())
        assert "oneIn" not in close
        look(pixels=390 * 844)
        assert set(np.frombuffer(step(viewer, 1)["ids"], np.uint32).tolist()) >= phone


@pytest.mark.parametrize("preset", ["wild", "reef", "lagoon"])
def test_a_frame_takes_at_most_20_bytes_a_creature(preset, serve, mature, tmp_path):
    with serve("--load", saved(mature(preset), tmp_path / "a"), "--paused").viewer() as viewer:
        about = viewer.until(lambda frame: "counts" in frame)["about"]
        viewer.tell("look", left=0, top=0, width=about["width"], height=about["height"])
        sizes = [(len(step(viewer, 2)["ids"]) / 4, viewer.size) for _ in range(30)]
    creatures, size = np.sum(sizes, axis=0)
    assert size / creatures <= 20


def test_a_viewer_that_stops_acknowledging_gets_no_more_and_later_misses_no_history(server, viewer):
    with server.viewer() as hidden:
        hidden.tell = lambda *_: None
        rows = hidden.until(bool)["history"]["columns"]["tick"]
        for _ in range(10):
            step(viewer, 100)
        frames = [hidden.receive()]
        with pytest.raises(TimeoutError):
            hidden.socket.recv(timeout=0.3)
        del hidden.tell
        hidden.tell("ack")
        frames.append(hidden.receive())
    for history in (frame["history"] for frame in frames if "history" in frame):
        rows[history["first"] :] = history["columns"]["tick"]
    assert rows == list(range(0, 1001, 20))


def test_a_viewer_that_never_reads_holds_up_nobody(server, viewer):
    with server.viewer(max_queue=1) as stalled:
        for number in range(3000):
            stalled.tell("ack")
            stalled.tell("look", left=number, top=0, width=2000, height=2000)
        assert step(viewer, 500)["counts"][0] == 500


def test_all_viewers_stay_in_step(server, viewer):
    with server.viewer() as other:
        viewer.command("speed", speed=5)
        viewer.command("set", rules={"mutation.weightRate": 0.3})
        frame = other.until(lambda frame: frame.get("events"))
        assert (other.run["speed"], frame["about"]["rules"]["mutation.weightRate"]) == (5, 0.3)
        assert frame["events"][0]["text"] == "mutation.weightRate was set to 0.3."


MALFORMED = [
    (b"\x00\x01", "JSON object"),
    ("not json", "JSON object"),
    ("[1]", "JSON object"),
    ("[" * 100_000, "JSON object"),
    ("{}", "no command None"),
    ('{"type": []}', "no command"),
    ('{"type": "pase"}', "did you mean pause"),
    ('{"type": "pause", "now": 1}', "now: extra inputs"),
    ('{"type": "pause", "\\ud800": 1}', "not valid"),
    ('{"type": "speed", "speed": NaN}', "speed"),
    ('{"type": "speed", "speed": 41}', "less than or equal to 40"),
    ('{"type": "step", "ticks": 0, "ref": 1e999}', "ticks"),
    ('{"type": "set", "rules": {"food.energy": 1, "food.max": -1}}', "food.max must be"),
    ('{"type": "set", "rules": {"world.width": 900}}', "fixed"),
    ('{"type": "new", "scale": 1000}', "scale must be"),
    ('{"type": "look", "left": 0, "top": 0, "width": 0, "height": 1}', "width"),
    ('{"type": "open", "id": "../evolution"}', "no world"),
]


def test_a_malformed_command_gets_an_error_on_its_own_socket_only(server, viewer):
    before = server.status()
    with server.viewer() as clumsy:
        for message, cause in MALFORMED:
            clumsy.socket.send(message)
            assert cause in clumsy.until(bool, "reply")["error"]
    assert server.status() == before
    viewer.tell("pause", ref=99)
    assert viewer.until(bool, "reply")["ref"] == 99


def test_selecting_slows_time_until_the_viewer_lets_go_or_leaves(server, viewer):
    with server.viewer() as other:
        for leave in (lambda: other.tell("select", id=None), other.socket.close):
            other.tell("select", id=3, slow=True)
            viewer.until(lambda _: viewer.run["slowed"])
            leave()
            viewer.until(lambda _: not viewer.run["slowed"])
    assert viewer.run["speed"] == 1


def test_a_dead_creature_is_explained_and_its_child_offered(serve, mature, tmp_path):
    sim = mature("wild")
    path, ids = saved(sim, tmp_path / "a"), sim.creatures()["id"]
    sim.step(40)
    dead = sim.state.statistics.obituaries
    victim = dead[(dead["killer"] > 0) & np.isin(dead["id"], ids) & np.isin(dead["id"], sim.creatures()["parent"])][-1]
    with serve("--load", path, "--paused").viewer() as viewer:
        viewer.tell("select", id=int(victim["id"]))
        assert len(viewer.until(lambda frame: "selected" in frame)["weights"]) == 4 * 661
        step(viewer, 40)
        facts = viewer.latest["selected"]
    assert facts["death"] == {"cause": "preyed", "tick": victim["died"], "killer": victim["killer"]}
    assert facts["kin"]["id"] in sim.creatures()["id"][sim.creatures()["parent"] == victim["id"]]


def test_a_young_wild_world_hurries_to_its_first_hunters_while_someone_watches(serve):
    server = serve("--preset", "wild", "--seed", 1, "--paused")
    with server.viewer() as viewer:
        viewer.until(lambda _: viewer.run["opening"] == 3)
        viewer.command("step", ticks=4000)
        viewer.until(lambda _: viewer.run["opening"] is None)
        assert viewer.latest["counts"][4] >= 10  # hunters
        assert viewer.run["speed"] == 1


def test_it_runs_by_itself_and_pauses(server, viewer):
    viewer.command("pause", paused=False)
    assert wait_for(lambda: server.status()["ticksPerSecond"]) > 0
    viewer.command("pause")
    still = server.status()
    time.sleep(0.2)
    assert (server.status(), still["paused"], still["ticksPerSecond"]) == (still, True, 0)


def test_a_long_rewind_shows_its_progress_and_gives_way_to_a_newer_one(serve):
    server = serve("--preset", "classic", "--seed", 1, "--scale", 4, "--paused")
    with server.viewer() as viewer:
        seen = {}
        for ticks in (700, 299):
            goal = server.status()["tick"] + ticks
            viewer.command("step", ticks=ticks)
            viewer.until(lambda frame, goal=goal: frame["counts"][0] == goal)
            seen[goal] = server.status()
        assert viewer.command("rewind", tick=998, gradually=True)["result"] == [998]
        frame = viewer.until(lambda _: viewer.run["steps"])
        assert frame["counts"][0] + viewer.run["steps"] == 998
        viewer.command("rewind", tick=700, gradually=True)
        viewer.until(lambda frame: frame["counts"][0] == 700 and not viewer.run["steps"])
        assert server.status() == seen[700]
