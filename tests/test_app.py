"""A real server, over HTTP: the routes and the guard."""

import socket

import httpx
import psutil
import pytest
from starlette.datastructures import Headers
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from terrarium import World
from terrarium.common.cores import usable_cores
from terrarium.evidence.live import serving, wait_for
from terrarium.web.guard import Access
from tests.helpers import CLASSIC, hash_of, saved, world


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), *CLASSIC, "--paused") as server:
        yield server.ready()


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def test_the_page_answers_while_kernels_compile(data_folder, tmp_path):
    with serving(data_folder, environment={"NUMBA_CACHE_DIR": str(tmp_path / "empty")}) as cold:
        assert "<canvas" in httpx.get(cold.url, trust_env=False).text
        assert cold.status() == {"ready": False, "paused": False, "ticksPerSecond": 0, "saveError": None}
        with cold.viewer() as viewer:
            assert viewer.receive()["run"]["ready"] is False
    assert cold.process.returncode == 0


@pytest.mark.skipif(usable_cores() < 2, reason="one core compiles alone")
def test_a_first_start_compiles_in_a_second_process_that_ends_with_it(data_folder, tmp_path):
    with serving(data_folder, environment={"NUMBA_CACHE_DIR": str(tmp_path / "empty")}) as cold:
        cold.status()
        helper, *_ = wait_for(psutil.Process(cold.process.pid).children)
        assert helper.cmdline()[-1].endswith("head_start")
    wait_for(lambda: has_ended(helper))
    assert not list(tmp_path.rglob("squads.perceive-*")), "it ran on to the end"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_later_start_needs_no_helper(server):
    assert psutil.Process(server.process.pid).children() == []


def test_a_world_goes_up_and_comes_down_whole(http, mature, tmp_path):
    sim = mature("wild")
    assert http.put("/api/world", content=saved(sim, tmp_path / "up.json").read_bytes()).json()["hash"] == hash_of(sim)
    response = http.get("/api/world")
    (tmp_path / "down").write_bytes(response.content)
    assert World.load(tmp_path / "down").snapshot().items() <= http.get("/api/status").json().items()
    assert "wild-seed-11-tick-8000.terrarium" in response.headers["content-disposition"]


def test_a_bad_file_gets_one_sentence_and_leaves_the_world_alone(http, server):
    before = server.status()
    for content, cause in (
        (b"", "empty"),
        (b"hello", "not a Terrarium save"),
        (http.get("/api/world").content[:-99], "cut short"),
    ):
        response = http.put("/api/world", content=content)
        assert response.status_code == 400
        assert cause in response.json()["error"]
    assert server.status() == before


def test_an_oversized_upload_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port)) as line:
        line.sendall(b"PUT /api/world HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3000000000\r\n\r\n")
        assert line.recv(1000).startswith(b"HTTP/1.1 413")


FOREIGN = [
    ("evil.example", None),
    ("evil.example", "http://evil.example"),
    ("localhost.evil.example", None),
    ("localhost", "http://evil.example"),
    ("localhost", "http://localhost:1"),
    ("localhost", "null"),
]


@pytest.mark.parametrize(("host", "origin"), FOREIGN)
def test_foreign_hosts_and_origins_are_refused(host, origin, http, server):
    headers = {"host": host} | ({"origin": origin} if origin else {})
    assert {http.get(path, headers=headers).status_code for path in ("/", "/api/status", "/api/world")} == {403}
    # The name goes only into the header: the connection is to our own server.
    with socket.create_connection(("127.0.0.1", server.port)) as line, pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://{host}/ws", sock=line, origin=origin)


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:9", "[::1]:8000"])
def test_its_own_names_are_let_in(host, http):
    assert http.get("/", headers={"host": host, "origin": f"http://{host}"}).status_code == 200


def test_static_files_stay_inside_their_folder(http):
    assert http.get("/static/js/link.js").headers["content-type"].startswith("text/javascript")
    assert http.get("/static/%2e%2e/pyproject.toml").status_code == 404


def test_a_server_open_to_the_network_answers_to_addresses_but_not_to_strange_names():
    access = Access.for_host("0.0.0.0")
    assert access.refusal(Headers({"host": "192.0.2.7:8000"})) is None
    assert access.refusal(Headers({"host": "evil.example"}))
    assert Access.for_host("127.0.0.1").refusal(Headers({"host": "192.0.2.7:8000"}))


def test_visitors_watch_and_inspect_and_only_the_token_changes_anything(serve, tmp_path):
    # 127.1 is loopback to the system but not to the guard, so this never listens on the network.
    server = serve(*CLASSIC, "--paused", "--host", "127.1")
    file, before = saved(world(seed=9), tmp_path / "a").read_bytes(), server.status()
    with server.viewer("?token=wrong%ff") as visitor:
        for command in ("pause", "step", "new"):
            assert "Visitors may watch" in visitor.command(command)["error"]
        visitor.tell("select", id=1, slow=True)
        assert visitor.until(lambda frame: "selected" in frame)["selected"]["id"] == 1
        assert (visitor.run["inControl"], visitor.run["slowed"]) == (False, False)
    assert httpx.put(f"{server.url}/api/world", content=file, trust_env=False).status_code == 403
    assert server.status() == before

    with server.viewer(f"?token={server.token}") as owner:
        assert "error" not in owner.command("step")
    bearer = {"authorization": f"Bearer {server.token}"}
    assert httpx.put(f"{server.url}/api/world", content=file, headers=bearer, trust_env=False).json()["seed"] == 9


def test_the_server_decodes_a_persons_text_for_the_page(serve):
    url = f"{serve(*CLASSIC, '--paused').url}/api/text"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"):
        assert httpx.post(url, content='{"name": "Zoë"}'.encode(encoding), trust_env=False).text == '{"name": "Zoë"}'
    refused = httpx.post(url, content='{"name": "Zoë"}'.encode("cp1252"), trust_env=False)
    assert "not UTF-8" in refused.json()["error"]
