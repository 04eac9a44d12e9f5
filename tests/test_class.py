"""A class on a real server, through its routes and sockets."""

import contextlib
import csv
import io
import json
import signal
import subprocess

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from terrarium.classroom.guesses import FROM_ONE_ADDRESS
from terrarium.classroom.register import MOST_PUPILS
from terrarium.evidence.live import TERRARIUM, serving, wait_for


class Class:
    def __init__(self, server):
        self.server = server
        self.code = self.teach("GET")["code"]

    def ask(self, token, method, path, body=None, expect=200):
        url, headers = f"{self.server.url}{path}", {"authorization": f"Bearer {token}"} if token else {}
        response = httpx.request(method, url, json=body, headers=headers, trust_env=False, timeout=200)
        assert response.status_code == expect, response.text
        return response.json() if "json" in response.headers["content-type"] else response.text

    def teach(self, method, path="", body=None, expect=200):
        return self.ask(self.server.token, method, f"/api/class{path}", body, expect)

    def join(self, name, expect=200, **given):
        reply = self.ask(None, "POST", "/api/class/join", {"code": self.code, "name": name} | given, expect)
        return reply.get("token") or reply["error"]

    def send(self, token, kind, **details):
        with self.server.viewer(f"?token={token}") as viewer:
            return viewer.command(kind, **details)

    def step(self, token, ticks):
        """Returns all that can be seen of the world then."""
        with self.server.viewer(f"?token={token}") as viewer:
            goal = viewer.until(lambda frame: "counts" in frame)["counts"][0] + ticks
            if ticks:
                viewer.command("step", ticks=ticks)
            while viewer.latest["counts"][0] != goal:
                viewer.receive()
            return goal, viewer.latest["places"]

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.teach("GET", "/results.csv").removeprefix("\ufeff"))))


@pytest.fixture
def begin(data_folder):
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
    room.ask(tokens[0], "POST", "/api/class/answers", {"handout": 1, "prediction": "Both", "answers": ["@a\nb", "c"]})
    seen = [room.step(token, 500) for token in tokens]
    rows = room.rows()
    last = {row["pupil"]: row for row in rows if row["tick"] == "500"}
    assert list(last) == ["'=SUM(A1)", *names[1:]]
    assert (rows[0]["prediction"], rows[0]["answer1"]) == ("Both", "'@a\nb")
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
    for path in ("/api/class", "/api/class/results.csv", "/api/class/choices", "/api/library", "/api/world"):
        room.ask(ada, "GET", path, expect=403)
    room.ask(ada, "DELETE", f"/api/class/pupils/{its}", expect=403)
    room.ask(ada, "POST", "/mcp", expect=404)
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
def test_ending_a_class_can_delete_it(how, begin, data_folder):
    room = begin()
    room.join("Ada")
    if how == "page":
        room.teach("POST", "/end", {"delete": True})
    else:
        room.server.process.send_signal(signal.SIGTERM)
    assert room.server.process.wait() == 0
    if how == "flag":
        assert list(data_folder.glob("classes/*/class.json"))
        subprocess.run([*TERRARIUM, "class", "--delete"], check=True)
    assert list((data_folder / "classes").iterdir()) == []
