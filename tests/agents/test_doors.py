"""The other ways in: stdio, and a remote game."""

import asyncio
import os
from types import SimpleNamespace

import msgpack
import pytest
from mcp import Client, StdioServerParameters
from websockets.asyncio.client import connect

from terrarium.agents.lease import RELAY
from terrarium.cli.listening import listen
from terrarium.evidence.live import TERRARIUM, wait_for
from terrarium.live.discovery import Whereabouts
from terrarium.web import usage
from tests.agents.calls import call, cancelled_under_way, refusal, settled

pytestmark = pytest.mark.anyio


def stdio(data, *arguments):
    environment = os.environ | {"TERRARIUM_DATA_DIR": str(data)}
    return Client(
        StdioServerParameters(command=TERRARIUM[0], args=[*TERRARIUM[1:], "mcp", *arguments], env=environment)
    )


async def test_stdio_finds_the_running_server(server, home):
    async with stdio(home, "--tools", "library") as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["library_list", "library_open"]
        assert "worlds" in await call(client, "library_list")
    async with stdio(home) as client:
        made = await call(client, "terrarium_new_world", preset="classic", seed=9)
        assert server.status()["hash"] == made["hash"]
        assert "choose from generations" in await refusal(client, "advance", generation=1)
        await cancelled_under_way(client, "terrarium_advance", ticks=1_000_000)
        assert (await settled(lambda: call(client, "terrarium_status")))["tick"] < 100_000
    assert server.status()["ready"]


@pytest.fixture
def port():
    with listen("127.0.0.1", 0) as free:
        return str(free.getsockname()[1])


async def test_stdio_starts_a_server_which_saves_and_ends_with_it(data_folder, port):
    there = Whereabouts(f"http://127.0.0.1:{port}")
    async with stdio(data_folder, "--port", port) as client:
        await call(client, "set_cells", alive=[[1, 1]])
        await call(client, "advance", generations=3)
        assert (await call(client, "get_world_status"))["page"] == f"{there.url}/life"
        assert there.answers()
    wait_for(lambda: not there.answers())
    wait_for(lambda: list(data_folder.glob("life/autosave-*-tick-3.terrarium")))


async def test_that_server_stays_for_another_client_and_then_for_a_page(data_folder, port):
    there = Whereabouts(f"http://127.0.0.1:{port}")
    started, joined = asyncio.Event(), asyncio.Event()

    async def start_and_leave():
        async with stdio(data_folder, "--port", port) as first:
            await call(first, "get_world_status")
            started.set()
            await joined.wait()

    leaving = asyncio.create_task(start_and_leave())
    await started.wait()
    async with stdio(data_folder, "--port", port) as second:
        await call(second, "set_cells", alive=[[1, 1]])
        joined.set()
        await leaving
        page = await connect(f"ws://127.0.0.1:{port}/ws/activity", proxy=None)
    async with page, stdio(data_folder, "--port", port) as third:
        await call(third, "get_world_status")
        calls = []
        while len(calls) < 3:  # the feed is in no save, so this is still the first server
            calls = msgpack.unpackb(await page.recv())["calls"]
    wait_for(lambda: not there.answers())


@pytest.mark.parametrize(
    ("kind", "path", "agent", "grace"),
    [("http", "/mcp", "other", 600), ("http", "/mcp", RELAY, 0), ("websocket", "/ws", "page", 5)],
)
async def test_how_long_it_waits_after_each_kind_of_use(monkeypatch, kind, path, agent, grace):
    async def app(*_):
        assert not used.ended

    monkeypatch.setattr(usage, "time", clock := SimpleNamespace(monotonic=lambda: 0))
    used = usage.Usage(app)
    clock.monotonic = lambda: 100
    await used({"type": kind, "path": path, "headers": [(b"user-agent", agent.encode())]}, None, None)
    assert not used.ended
    clock.monotonic = lambda: 100 + grace + 0.1
    assert used.ended


async def test_stdio_plays_the_game_on_either_sort_of_server(server, game_server, data_folder):
    for url in (server.url, game_server.url):
        async with stdio(data_folder, "--url", url) as client:
            assert all(tool.name.startswith("game_") for tool in (await client.list_tools()).tools)
            token = (await call(client, "game_register", name="wallace"))["agentToken"]
            assert (await call(client, "game_status", token=token))["name"] == "wallace"
            assert "game_register" in await refusal(client, "game_status", token="nobody")
            assert "bloom" in await refusal(client, "game_show", challenge="blom")
    assert not data_folder.exists()
