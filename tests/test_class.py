"""A class on a real server, through its routes and sockets."""

import contextlib
import csv
import io
import json
import os
import pty
import resource
import secrets
import signal
import subprocess
import tarfile
from types import SimpleNamespace

import httpx
import ifaddr
import openpyxl
import pytest
from websockets.exceptions import ConnectionClosed

from terrarium import InputError
from terrarium.classroom.guesses import FROM_ONE_ADDRESS
from terrarium.classroom.register import MOST_PUPILS
from terrarium.classroom.room import Room
from terrarium.common import addresses
from terrarium.evidence.live import TERRARIUM, serving, wait_for
from terrarium.saves.library import Library
from tests.helpers import FIXTURES

TINY = {"creature.startCount": 6, "pop.injectFloor": 0, "brain.hidden": 4}


def unpack(data, *folders):
    """From the class that the first release with classes stored. Its lesson, `small`, is over in a moment."""
    with tarfile.open(FIXTURES / "class-1.tar.gz") as archive:
        archive.extractall(data, [each for each in archive if each.name.startswith(folders)], filter="data")


def limit_files(server, most=resource.RLIM_INFINITY):
    """As on a disk that is filling up: a file of more than this many bytes cannot be written."""
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))


class Class:
    def __init__(self, server):
        self.server = server
        self.http = httpx.Client(base_url=server.url, trust_env=False, timeout=200)
        self.code = self.teach("GET")["code"]

    def request(self, token, method, path, body=None):
        headers = {"connection": "close"} | ({"authorization": f"Bearer {token}"} if token else {})
        return self.http.request(method, path, json=body, headers=headers)

    def ask(self, token, method, path, body=None, expect=200):
        response = self.request(token, method, path, body)
        assert response.status_code == expect, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text

    def teach(self, method, path="", body=None, expect=200):
        return self.ask(self.server.token, method, f"/api/class{path}", body, expect)

    def join(self, name, expect=200, **given):
        reply = self.ask(None, "POST", "/api/class/join", {"code": self.code, "name": name} | given, expect)
        return reply.get("token") or reply["error"]

    def me(self, token):
        return self.ask(token, "GET", "/api/class/me")

    def write(self, token, question, text, seen=None, handout=1, expect=200):
        """From a page of its own, which has `seen` a clock."""
        writer = secrets.token_hex(8)
        draft = {"handout": handout, "question": question, "writer": writer, "clock": (seen or {}) | {writer: 1}}
        return self.ask(token, "POST", "/api/class/answers", draft | {"text": text}, expect)

    def predict(self, token):
        me = self.me(token)
        self.write(token, 0, me["lesson"]["predict"]["choices"][1], handout=me["handout"])

    def send(self, token, kind, **details):
        with self.server.viewer(f"?token={token}") as viewer:
            return viewer.command(kind, **details)

    def step(self, token, ticks):
        """Returns all that can be seen of the world then."""
        with self.server.viewer(f"?token={token}") as viewer:
            goal = viewer.until(lambda frame: "counts" in frame)["counts"][0] + ticks
            if ticks:
                assert "error" not in viewer.command("step", ticks=ticks)
            while viewer.latest["counts"][0] != goal:
                viewer.receive()
            return goal, viewer.latest["places"]

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.teach("GET", "/results.csv").removeprefix("\ufeff"))))

    def workbook(self):
        data = self.request(self.server.token, "GET", "/api/class/results.xlsx").content
        return openpyxl.load_workbook(io.BytesIO(data))


@pytest.fixture
def begin(data_folder):
    unpack(data_folder, "lessons")
    with contextlib.ExitStack() as stack:
        yield lambda: Class(stack.enter_context(serving(data_folder, teaching=True)))


def test_twins_share_a_future_unless_luck_or_treatment_differs(begin):
    room = begin()
    ada, bo = room.join("Ada"), room.join("Bo")
    room.send(room.server.token, "new", preset="classic", seed=1, scale=0.6)
    room.send(room.server.token, "pause")
    room.teach("POST", "/handout", {"sameLuck": True})
    late = room.join("Cy")
    assert room.step(ada, 200) == room.step(bo, 200) == room.step(late, 200) == room.step(room.server.token, 200)
    room.teach("POST", "/handout", {"sameLuck": False})
    assert room.step(ada, 0) == room.step(bo, 0)
    assert room.step(ada, 100) != room.step(bo, 100)

    groups = [{"name": "Control"}, {"name": "Hungry", "knobs": {"food.spawnPerTick": -1}}]
    assert "food.spawnPerTick" in room.teach("POST", "/handout", {"groups": groups}, 400)["error"]
    groups[1]["knobs"]["food.spawnPerTick"] = 0
    room.teach("POST", "/handout", {"groups": groups, "sameLuck": True})
    assert room.step(ada, 200) == room.step(late, 200) != room.step(bo, 200)
    assert "locked food.spawnPerTick" in room.send(bo, "set", rules={"food.spawnPerTick": 5})["error"]
    assert "error" not in room.send(bo, "set", rules={"food.spawnPerTick": 0, "food.energy": 41})
    assert "Start again" in room.send(bo, "new")["error"]
    assert {(row["handout"], row["edits"]) for row in room.rows() if row["pupil"] == "Bo"} >= {("1", "0"), ("3", "1")}


def test_a_lesson_is_pooled_exported_and_outlasts_a_kill(begin, data_folder):
    room = begin()
    names = ["=SUM(A1)", "Zoë, “Z”", "Cy", "Di"]
    tokens = [room.join(name) for name in names]
    room.teach("POST", "/handout", {"lesson": "variation"})
    assert "notes" not in room.ask(tokens[0], "GET", "/api/class/me")["lesson"]["explain"]
    for token in tokens:
        room.predict(token)
    room.write(tokens[0], 1, "@a\nb")
    seen = [room.step(token, 500) for token in tokens]
    rows = room.rows()
    last = {row["pupil"]: row for row in rows if row["tick"] == "500"}
    assert list(last) == ["'=SUM(A1)", *names[1:]]
    assert [last["'=SUM(A1)"][key] for key in ("prediction", "answer1")] == [
        "It will shrink only with mutation on.",
        "'@a\nb",
    ]
    off, on = room.ask(tokens[1], "GET", "/api/class/results")["groups"]
    radii = [float(row["radius"]) for row in last.values() if row["group"] == "Mutation on"]
    assert (off["mean"][-1], on["worlds"][-1]) == (8.5, 2)
    assert [on[key][-1] for key in ("low", "mean", "high")] == pytest.approx(
        [min(radii), sum(radii) / 2, max(radii)], 1e-4
    )

    wait_for(lambda: len(list(data_folder.glob("classes/*/pupils/*/*/autosave-*-tick-500.*"))) >= 4)
    room.server.process.kill()
    room.server.process.wait()
    again = begin()
    assert (again.code, again.server.token) == (room.code, room.server.token)
    assert [again.step(token, 0) for token in tokens] == seen
    assert again.rows() == rows


def test_a_pupil_reaches_nothing_but_their_own_world(begin):
    room = begin()
    room.teach("POST", "/handout", {"lesson": "variation"})
    ada, bo = room.join("Ada"), room.join("Bo")
    its = room.teach("GET")["pupils"][1]["id"]
    for path in (
        "/api/class",
        "/api/class/results.csv",
        "/api/class/results.xlsx",
        "/api/class/choices",
        "/api/library",
        "/api/world",
    ):
        room.ask(ada, "GET", path, expect=403)
    room.ask(ada, "DELETE", f"/api/class/pupils/{its}", expect=403)
    room.ask(ada, "POST", "/mcp", expect=404)
    room.predict(ada)
    room.step(f"{ada}&pupil={its}", 5)
    assert (room.step(ada, 0)[0], room.step(bo, 0)[0]) == (5, 0)
    assert room.step(f"{room.server.token}&pupil={its}", 0) == room.step(bo, 0)
    assert "no library" in room.send(ada, "shelve")["error"]
    with pytest.raises(ConnectionClosed, match="not in this class"):
        room.send("", "step")


def test_a_pupil_cannot_take_more_than_a_share_of_memory(begin):
    room = begin()
    ada = room.join("Ada")
    assert "too large for a class" in room.send(ada, "new", scale=8)["error"]
    assert "error" not in room.send(ada, "new", scale=1)
    assert "at most" in room.send(ada, "set", rules={"pop.softCap": 40_000})["error"]
    room.send(ada, "pause")
    assert "at most" in [room.send(ada, "found", count=1000, genes={}) for _ in range(8)][-1]["error"]


def test_the_teacher_pauses_renames_reunites_removes_and_closes_joining(begin, data_folder):
    room = begin()
    ada = room.join("Ada")
    assert "already called" in room.join(" ADA ", 400)
    path = f"/pupils/{room.teach('GET')['pupils'][0]['id']}"
    room.teach("PATCH", "", {"paused": True, "joining": False})
    assert "paused the class" in room.send(ada, "step")["error"]
    assert "closed joining" in room.join("Bo", 400)
    before = room.step(ada, 0)
    room.teach("PATCH", path, {"name": "Ada L"})

    code = room.teach("POST", f"{path}/reunite")["code"]
    moved = room.join("", code=code.lower())
    assert (room.ask(moved, "GET", "/api/class/me")["name"], room.step(moved, 0)) == ("Ada L", before)
    room.ask(ada, "GET", "/api/class/me", expect=403)
    room.join("", 400, code=code)
    room.teach("DELETE", path)
    room.ask(moved, "GET", "/api/class/me", expect=403)
    assert (room.rows(), list(data_folder.glob("classes/*/pupils/*"))) == ([], [])


def test_a_whole_class_gets_in_from_one_address_and_a_guesser_does_not(begin, data_folder):
    room = begin()
    for number in range(MOST_PUPILS - 1):
        assert "not this class's code" in room.join(f"Pupil {number}", 400, code="000000")  # all copy the same slip
        room.join(f"Pupil {number}")
    for guess in range(1, FROM_ONE_ADDRESS):
        room.join("Eve", 400, code=f"{guess:06}")
    assert "Too many wrong codes" in room.join("Eve", 429)
    key = json.loads(next(data_folder.glob("classes/*/class.json")).read_bytes())["key"]
    room.join("Last", key=key)
    assert f"limit is {MOST_PUPILS}" in room.join("Late", 400, key=key)


@pytest.mark.parametrize("how", ["page", "flag"])
def test_ending_a_class_tells_pupils_and_can_delete_all_but_the_teachers_world(how, begin, data_folder):
    room = begin()
    room.send(room.server.token, "new", preset="wild", seed=77, scale=0.3)
    with room.server.viewer(f"?token={room.join('Ada')}") as viewer:
        viewer.receive()
        if how == "page":
            room.teach("POST", "/end", {"delete": True})
        else:
            room.server.process.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionClosed, match="has ended" if how == "page" else "has stopped the class"):
            viewer.until(lambda _: False)
    assert room.server.process.wait() == 0
    for reply in (b"\n", b"y\n") if how == "flag" else ():
        assert list(data_folder.glob("classes/*/class.json"))
        keyboard, terminal = pty.openpty()
        os.write(keyboard, reply)
        asked = subprocess.run([*TERRARIUM, "class", "--delete"], stdin=terminal, capture_output=True, check=True)
        assert b"Delete the pupils' names" in asked.stdout
        os.close(keyboard)
        os.close(terminal)
    assert list((data_folder / "classes").iterdir()) == []
    assert "wild, seed 77" in [card.title for card in Library(data_folder).cards()]


def test_a_script_can_delete_a_class(data_folder):
    unpack(data_folder, "classes")
    subprocess.run([*TERRARIUM, "class", "--delete"], stdin=subprocess.DEVNULL, check=True)
    assert list((data_folder / "classes").iterdir()) == []
    assert [card.tick for card in Library(data_folder).cards()] == [71]


def test_a_prediction_comes_first_and_stays_and_a_stale_page_replaces_nothing(begin):
    room = begin()
    ada = room.join("Ada")
    room.teach("POST", "/handout", {"lesson": "small"})
    for kind, details in (("pause", {"paused": False}), ("step", {}), ("runTo", {"tick": 9})):
        assert "prediction first" in room.send(ada, kind, **details)["error"]
    room.ask(ada, "GET", "/api/class/results", expect=400)
    made = room.write(ada, 0, "Lean")
    assert "stays" in room.write(ada, 0, "Rich", made["clock"], expect=409)["error"]

    first = room.write(ada, 1, "Old")
    room.write(ada, 1, "New", first["clock"])
    assert room.write(ada, 1, "Old, and more", first["clock"])["text"] == "New\n\nOld, and more"
    room.write(room.server.token, 1, "The teacher's", expect=403)
    room.teach("POST", "/handout", {"lesson": "small"})
    room.write(ada, 2, "Late")
    row = next(row for row in room.rows() if row["handout"] == "1")
    assert (row["prediction"], row["answer1"], row["answer2"]) == ("Lean", "New\n\nOld, and more", "Late")


def test_a_finished_run_is_fixed_and_every_attempt_is_kept(begin):
    room = begin()
    ada, bo = room.join("Ada"), room.join("=Bo")
    room.teach("POST", "/handout", {"lesson": "small"})
    room.predict(ada)
    room.step(ada, 100)
    room.send(ada, "sow", x=1, y=1)
    room.step(ada, 100)
    room.send(ada, "rewind", tick=50)
    for energy in (41, 42, 43):  # one drag, which also undoes the sowing
        room.send(ada, "set", rules={"food.energy": energy}, gesture=7)
    assert "error" not in room.send(ada, "name", of="creature", id=1, text="Pip")
    room.step(ada, 250)
    finished = [row for row in room.rows() if row["handout"] == "1" and row["pupil"] == "Ada"]
    assert [(row["tick"], row["edits"], row["finished"]) for row in finished] == [
        (str(tick), "1", "1") for tick in (0, 100, 200, 300)
    ]

    room.step(ada, 25_000)
    room.send(ada, "rewind", tick=150)
    room.send(ada, "sow", x=1, y=1)
    room.ask(ada, "POST", "/api/class/again")
    assert [row for row in room.rows() if row["attempt"] == "1" and row["group"] == "Lean"] == finished
    assert room.teach("GET")["results"]["groups"][0]["tick"] == [0, 100, 200, 300]

    room.step(ada, 300)  # with no edits, so this one counts
    room.teach("PATCH", f"/pupils/{room.me(ada)['id']}", {"group": 1})
    assert "moved you to “Rich”" in room.me(ada)["news"]
    ends = {(row["pupil"], row["attempt"]): row for row in room.rows() if row["handout"] == "1"}
    assert [(row["group"], row["tick"], row["counted"]) for row in ends.values()] == [
        ("Lean", "300", "0"),
        ("Lean", "300", "1"),
        ("Rich", "0", "1"),
        ("Rich", "0", "1"),
    ]
    assert room.teach("GET")["results"]["groups"][0]["mean"][-1] == float(ends["Ada", "2"]["plants"])
    assert {row["pupil"] for row in room.rows() if row["handout"] == "0"} == {"Ada", "'=Bo"}

    room.predict(bo)
    room.step(bo, 300)
    book = room.workbook()
    assert book.sheetnames == ["Hand-out 1", "Free play", "Samples"]
    heads, hers, its = book["Hand-out 1"].values
    assert (hers[:2], hers[3:6]) == (("Ada", "Lean"), (3, "yes", 0))
    its = dict(zip(heads, its, strict=True))
    assert (its["Pupil"], its["Finished"], its["Which world will have more plants?"]) == ("=Bo", "yes", "Rich")
    assert (book["Hand-out 1"]["A3"].data_type, its["Plants at last"]) == ("s", float(room.rows()[-1]["plants"]))
    assert book["Samples"].max_row == len(room.rows()) + 1


def test_one_who_runs_far_ahead_thins_nobodys_chart(begin):
    room = begin()
    ada, bo = room.join("Ada"), room.join("Bo")
    room.send(room.server.token, "new", preset="wild", seed=3, scale=0.3, rules=TINY | {"food.max": 20})
    room.send(room.server.token, "pause")
    start, _ = room.step(room.server.token, 1037)
    room.teach("POST", "/handout", {})
    room.step(bo, 800)
    room.step(ada, 45_000)
    wait_for(lambda: room.teach("GET")["results"]["groups"][0]["tick"][-1] > 45_000)
    line = room.teach("GET")["results"]["groups"][0]
    assert line["tick"][:9] == [start, *range(start // 100 * 100 + 100, start + 801, 100)]
    assert line["worlds"][:10] == [2] * 9 + [1]
    assert len(line["tick"]) < 320


def test_on_a_full_disk_nothing_half_happens(begin, data_folder):
    room = begin()
    ada = room.join("Ada")
    room.teach("POST", "/handout", {"lesson": "small"})
    room.predict(ada)
    limit_files(room.server, 0)
    room.step(ada, 300)
    before = room.rows()
    assert not room.me(ada)["finished"]
    assert "not saved yet" in room.teach("GET")["pupils"][0]["trouble"]
    room.teach("POST", "/handout", {"lesson": "predators"}, 507)
    room.teach("PATCH", f"/pupils/{room.me(ada)['id']}", {"group": 1, "name": "Eve"}, 507)
    room.ask(ada, "POST", "/api/class/again", expect=507)
    room.write(ada, 1, "Lost?", expect=507)
    room.join("Bo", 507)
    assert (room.rows(), len(list(data_folder.glob("classes/*/pupils/*")))) == (before, 1)

    limit_files(room.server)
    wait_for(lambda: room.me(ada)["finished"])
    assert room.join("Bo", ticket="a" * 16) == room.join("Bo", ticket="a" * 16)  # as when the first reply is lost


def test_a_released_class_opens_whole(begin, data_folder):
    unpack(data_folder, "classes", "results.csv")
    with (data_folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        released = list(csv.DictReader(file))
    tokens = [
        each["token"] for each in json.loads(next(data_folder.glob("*/*/class.json")).read_bytes())["pupils"].values()
    ]
    for _ in range(2):
        room = begin()
        assert [{name: row[name] for name in released[0]} for row in room.rows()] == released
        assert [room.step(token, 0)[0] for token in (*tokens, room.server.token)] == [400, 150, 71]
        assert [room.me(token)["finished"] for token in tokens] == [True, False]
        room.server.process.terminate()
        room.server.process.wait()
    room = begin()
    room.step(tokens[1], 150)
    wait_for(lambda: [line["tick"] for line in room.teach("GET")["results"]["groups"]] == [[0, 100, 200, 300]] * 2, 20)


def test_a_class_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "class.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="newer Terrarium"):
        Room(tmp_path)


def test_a_damaged_file_costs_only_itself(begin, data_folder):
    unpack(data_folder, "classes")
    (zoe, ada) = sorted(data_folder.glob("classes/*/pupils/*"))
    (zoe / "results-1.json").write_text('{"pupil": ')
    room = begin()
    room.server.process.terminate()
    room.server.process.wait()
    (ada / "attempt-1-1.json").write_bytes(b"\0" * 50)
    next(zoe.glob("*/session-*")).write_bytes(b"")
    room = begin()
    assert [each["damaged"] for each in room.teach("GET")["pupils"]] == [
        ["damaged-attempt-1-1.json"],
        ["damaged-results-1.json"],
    ]
    assert [(row["pupil"], row["tick"], row["prediction"]) for row in room.rows() if row["handout"] == "1"] == [
        ("Ada", "", "Rich")
    ]
    assert len([row for row in room.rows() if row["handout"] == "2"]) == 4
    assert "could not be read" in room.teach("GET", f"/me?pupil={zoe.name}")["news"]


@pytest.mark.parametrize(
    ("routed", "first"), [("10.0.0.7", "10.0.0.7"), ("10.8.0.2", "10.0.0.7"), (None, "10.0.0.7"), ("172.20.0.1",) * 2]
)
def test_the_address_on_the_route_comes_first_unless_it_is_a_vpns(routed, first, monkeypatch):
    adapters = {
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "TAP-Windows Adapter V9": "10.8.0.2",
        "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "10.0.0.7",
        "Software Loopback Interface 1": "127.0.0.1",
    }
    assert addresses.routed_address(towards="127.0.0.1") == "127.0.0.1"
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "routed_address", lambda: routed)
    assert (next(iter(addresses.network_addresses())), len(addresses.network_addresses())) == (first, 4)
