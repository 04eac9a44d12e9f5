"""The library, on real servers and a real data folder."""

import contextlib
import gzip
import json
import signal
import subprocess
import threading

import httpx
import pytest

from terrarium import World
from terrarium.evidence.bench.library import Wanderer
from terrarium.evidence.live import TERRARIUM, wait_for
from terrarium.habitats import WORLDS
from terrarium.saves.cards import Summary, expendable
from terrarium.saves.library import new_card
from terrarium.sim.presets import PRESETS
from tests.helpers import CLASSIC, hash_of, saved, world
from tests.test_autosaver import advance, stop


def ask(server, method, path="", expect=200, **options):
    response = httpx.request(method, f"{server.url}/api/library{path}", trust_env=False, timeout=120, **options)
    assert response.status_code == expect, response.text
    return response.json() if "json" in response.headers["content-type"] else response.content


def cards(server):
    return ask(server, "GET")["worlds"]


def command(server, kind, suffix="", **details):
    with server.viewer(suffix) as viewer:
        reply = viewer.command(kind, **details)
    assert "error" not in reply
    return reply["result"]


def first_frame(server):
    with server.viewer() as viewer:
        return viewer.until(lambda frame: "counts" in frame) | {"run": viewer.run}


@pytest.mark.parametrize("seed", [1, 2])
def test_every_world_that_was_left_and_not_deleted_opens_with_its_hash(seed, data_folder):
    with contextlib.closing(Wanderer(data_folder, seed)) as user:
        for ending in (user.restart, user.be_killed, user.check_library):
            for _ in range(40):
                user.act()
            ending()
        user.open_everything()
    assert user.faults == []
    assert len({state.world for state in user.left}) >= 4


def test_an_entry_can_be_named_pinned_copied_downloaded_deleted_and_restored(serve, tmp_path):
    server = serve(*CLASSIC, "--paused")
    before = advance(server, 77)
    command(server, "new", seed=2)
    [card] = cards(server)
    assert (card["kind"], card["tick"], card["population"]) == ("evolution", 77, before["pop"])
    assert (card["hash"], card["reason"]) == (before["hash"], "replaced by a new world")
    path = f"/{card['id']}"
    assert ask(server, "GET", f"{path}/picture").startswith(b"\x89PNG")
    assert ask(server, "PATCH", path, json={"name": " Zoë’s ", "pinned": True})["name"] == "Zoë’s"
    assert "40 characters" in ask(server, "PATCH", path, 400, json={"name": "x" * 41})["error"]
    copy = ask(server, "POST", f"{path}/duplicate")
    for _ in range(2):
        ask(server, "DELETE", path)
    assert [each["name"] for each in cards(server)] == ["Zoë’s (copy)"]
    ask(server, "POST", f"{path}/open", 404)
    (tmp_path / "down").write_bytes(ask(server, "GET", f"/{copy['id']}/world"))
    assert World.load(tmp_path / "down").snapshot()["hash"] == before["hash"]
    assert ask(server, "POST", f"{path}/restore")["pinned"]
    listed = subprocess.run([*TERRARIUM, "worlds", "--json"], capture_output=True, check=True).stdout
    assert json.loads(listed)["worlds"] == cards(server)


def test_every_preset_is_shelved_with_a_picture(serve):
    server = serve(*CLASSIC, "--paused")
    for preset in (*PRESETS, "wild"):
        command(server, "new", preset=preset, scale=0.6)
        assert ask(server, "GET", f"/{cards(server)[0]['id']}/picture").startswith(b"\x89PNG")


def test_flipping_between_two_worlds_or_making_one_twice_adds_nothing(serve):
    server = serve(*CLASSIC, "--paused")
    for _ in range(2):
        command(server, "new", seed=2)
    assert len(cards(server)) == 1
    for _ in range(5):
        ask(server, "POST", f"/{cards(server)[-1]['id']}/open")
    assert len(cards(server)) == 2


def test_the_budget_spares_the_named_the_pinned_and_the_eldest_and_says_what_went(serve):
    server = serve(*CLASSIC, "--paused", environment={"TERRARIUM_LIBRARY_MIB": "0"})
    advance(server, 50)
    for seed, edit in ((2, None), (3, {"name": "mine"}), (4, {"pinned": True}), (5, None), (6, None)):
        command(server, "new", seed=seed)
        if edit:
            ask(server, "PATCH", f"/{cards(server)[0]['id']}", json=edit)
    listing = ask(server, "GET")
    assert [card["name"] for card in listing["worlds"]] == ["wild, seed 5", "wild, seed 3", "mine", "classic, seed 1"]
    assert [card["name"] for card in listing["removed"]] == ["wild, seed 4"]
    assert first_frame(server)["run"]["shelved"]["removed"] == ["“wild, seed 4” at tick 0"]


@pytest.mark.parametrize("way", ["restart", "library"])
def test_a_world_comes_back_with_its_speed_pause_timeline_and_other_future(way, serve):
    server = serve(*CLASSIC, "--paused")
    advance(server, 1500)
    command(server, "rewind", tick=1200)
    command(server, "set", rules={"food.energy": 55})
    between = advance(server, 100)
    command(server, "sow", x=5, y=5)
    command(server, "rewind", tick=1299)
    earlier = server.status()
    command(server, "rewind")
    present = advance(server, 900)
    command(server, "speed", speed=5)
    assert [card["reason"] for card in cards(server)] == ["forked at tick 1,200"]
    if way == "restart":
        stop(server)
        server = serve()
    else:
        command(server, "new")
        command(server, "speed", speed=1)
        command(server, "pause", paused=False)
        ask(server, "POST", f"/{cards(server)[0]['id']}/open")
    frame = first_frame(server)
    assert (server.status(), frame["run"]["speed"], frame["ghosts"][0]["forked"]) == (present, 5, 1200)
    command(server, "rewind", tick=1299)
    assert server.status() == earlier != between
    command(server, "step", ticks=901)
    wait_for(lambda: server.status() == present, 30)


def test_the_paused_flag_holds_all_five_and_is_not_remembered(serve):
    server = serve("--paused")
    names = ["" if name == "terrarium" else name for name in WORLDS]
    assert all(server.ready(name).status(name)["paused"] for name in names)
    stop(server)
    server = serve()
    assert [name for name in names if server.ready(name).status(name)["paused"]] == ["life"]


def test_a_load_that_was_answered_outlasts_a_kill(serve, tmp_path):
    server, sim = serve(*CLASSIC, "--paused"), world(seed=9)
    httpx.put(f"{server.url}/api/world", content=saved(sim, tmp_path / "a").read_bytes(), trust_env=False)
    stop(server, signal.SIGKILL)
    assert serve("--paused").status()["hash"] == hash_of(sim)


def test_a_load_that_races_a_new_world_answers_with_its_own_status(serve, tmp_path):
    server, sim = serve(*CLASSIC, "--paused"), world(seed=9)
    content = saved(sim, tmp_path / "a").read_bytes()
    racer = threading.Thread(target=lambda: [command(server, "new", seed=n, scale=0.3) for n in range(30)])
    racer.start()
    while racer.is_alive():
        answer = httpx.put(f"{server.url}/api/world", content=content, trust_env=False, timeout=60).json()
        assert answer["hash"] == hash_of(sim)


def test_a_second_server_leaves_the_first_ones_note_and_its_world_in_the_library(serve, data_folder):
    first = serve(*CLASSIC, "--paused")
    note = (data_folder / "server.json").read_text()
    second = serve("--seed", 2, "--paused")
    its = advance(second, 5)
    assert ((data_folder / "server.json").read_text(), cards(first)) == (note, [])
    stop(second)
    assert (data_folder / "server.json").read_text() == note
    assert [card["hash"] for card in cards(first)] == [its["hash"]]


def test_a_damaged_card_or_timeline_costs_no_world(serve, data_folder):
    server = serve(*CLASSIC, "--paused")
    before = advance(server, 20)
    command(server, "new")
    [card] = cards(server)
    for path in (data_folder / "library" / card["id"]).iterdir():
        if path.name != "world.terrarium":
            path.write_text("{")
    [card] = cards(server)
    assert ask(server, "POST", f"/{card['id']}/open")["hash"] == before["hash"]


def test_an_entry_with_no_card_is_found(serve, data_folder):
    server = serve(*CLASSIC, "--paused")
    command(server, "new")
    [card] = cards(server)
    (data_folder / "library" / card["id"] / "card.json").unlink()
    assert [each["hash"] for each in cards(server)] == [card["hash"]]


def test_what_is_cheapest_to_make_again_goes_first():
    def card(tick, population):
        return new_card("evolution", Summary("", "", tick, population, "", bytes), "")

    grown, young, fresh = card(3000, 400), card(500, 400), card(0, 400)
    wreck, outlasted = (card(tick, 0).changed(continues=grown.id) for tick in (3000, 3001))
    assert expendable([wreck, grown, young, fresh]) == [fresh, wreck, young]
    assert expendable([outlasted, grown, young, fresh]) == [fresh, young, grown]


def test_a_name_and_a_pin_carry_on_to_a_continuation(serve):
    server = serve(*CLASSIC, "--paused", environment={"TERRARIUM_LIBRARY_MIB": "0"})
    command(server, "new")
    path = f"/{cards(server)[0]['id']}"
    ask(server, "PATCH", path, json={"name": "mine", "pinned": True})
    ask(server, "POST", f"{path}/open")
    advance(server, 5)
    assert first_frame(server)["run"]["entry"] == {"name": "mine", "pinned": True}
    command(server, "new")
    assert [cards(server)[0][key] for key in ("name", "named", "pinned")] == ["mine, continued", True, True]
    assert first_frame(server)["run"]["entry"] == {"name": "", "pinned": False}


@pytest.mark.parametrize("way", ["opened", "made again", "made again over it"])
def test_names_given_to_a_paused_world_are_kept(way, serve):
    server, again = serve(*CLASSIC, "--paused"), {"preset": "classic", "seed": 1}
    command(server, "new")
    if way == "opened":
        ask(server, "POST", f"/{cards(server)[0]['id']}/open")
    else:
        command(server, "new", **again)
    command(server, "name", of="creature", id=1, text="Darwin")
    command(server, "new", **(again if way == "made again over it" else {}))
    card = cards(server)[0]
    assert b"Darwin" in gzip.decompress(ask(server, "GET", f"/{card['id']}/world"))
    assert sum(each["hash"] == card["hash"] for each in cards(server)) == (1 if way == "opened" else 2)


def test_visitors_cannot_reach_the_library(serve):
    server = serve(*CLASSIC, "--paused", "--host", "127.1")
    ask(server, "GET", expect=403)
    assert ask(server, "GET", params={"token": server.token})["worlds"] == []
