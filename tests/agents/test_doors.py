"""The other ways in: stdio, a remote game, and A2A."""

import os

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_message, new_text_message
from a2a.types import Role, SendMessageRequest
from mcp import Client, StdioServerParameters

from terrarium.cli.listening import listen
from terrarium.lab.live import TERRARIUM, serving, wait_for
from terrarium.live.discovery import Whereabouts
from tests.agents.calls import call, cancelled_under_way, refusal, settled

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
def game_server(home):
    with serving(home, game=True) as server:
        yield server


def stdio(data, *arguments):
    environment = os.environ | {"TERRARIUM_DATA_DIR": str(data)}
    return Client(
        StdioServerParameters(command=TERRARIUM[0], args=[*TERRARIUM[1:], "mcp", *arguments], env=environment)
    )


async def test_stdio_finds_the_running_server(server, home):
    async with stdio(home) as client:
        made = await call(client, "terrarium_new_world", preset="classic", seed=9)
        assert server.status()["hash"] == made["hash"]
        assert "choose from generations" in await refusal(client, "advance", generation=1)
        await cancelled_under_way(client, "terrarium_advance", ticks=1_000_000)
        assert (await settled(lambda: call(client, "terrarium_status")))["tick"] < 100_000
    assert server.status()["ready"]


async def test_stdio_starts_a_server_which_saves_and_ends_with_it(data_folder):
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    there = Whereabouts(f"http://127.0.0.1:{port}")
    async with stdio(data_folder, "--port", str(port)) as client:
        await call(client, "set_cells", alive=[[1, 1]])
        await call(client, "advance", generations=3)
        assert (await call(client, "get_world_status"))["page"] == f"{there.url}/life"
        assert there.answers()
    wait_for(lambda: not there.answers())
    wait_for(lambda: list(data_folder.glob("life/autosave-*-tick-3.terrarium")))


async def test_stdio_plays_the_game_on_either_sort_of_server(server, game_server, data_folder):
    for url in (server.url, game_server.url):
        async with stdio(data_folder, "--url", url) as client:
            assert all(tool.name.startswith("game_") for tool in (await client.list_tools()).tools)
            token = (await call(client, "game_register", name="wallace"))["agentToken"]
            assert (await call(client, "game_status", token=token))["name"] == "wallace"
            assert "game_register" in await refusal(client, "game_status", token="nobody")
            assert "bloom" in await refusal(client, "game_show", challenge="blom")
    assert not data_folder.exists()


@pytest.mark.parametrize("which", ["server", "game_server"])
async def test_the_a2a_client_plays_from_the_card(which, request):
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        client = await create_client(request.getfixturevalue(which).url, ClientConfig(httpx_client=http))

        async def say(asked):
            message = (new_text_message if isinstance(asked, str) else new_data_message)(asked, role=Role.ROLE_USER)
            [response] = [each async for each in client.send_message(SendMessageRequest(message=message))]
            return get_data_parts(response.message.parts)[0]

        assert "game_guess" in (await say("What can you do?"))["skills"]
        assert (await say('{"skill": "game_show", "challenge": "giants"}'))["bounty"] == 300
        token = (await say({"skill": "game_register"}))["agentToken"]
        founders = [{"count": 30, "diet": 0}]
        result = await say({"skill": "game_experiment", "token": token, "ticks": 120, "founders": founders})
        assert result["trajectory"][-1]["tick"] == 120
        assert "no tool" in (await say({"skill": "terrarium_status"}))["error"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{", -32700),
        ("[]", -32600),
        ('{"jsonrpc": "2.0", "id": 1, "method": "Dance"}', -32601),
        ('{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": 5}}', -32602),
        ('{"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "x"}}', -32001),
    ],
)
def test_bad_json_rpc(game_server, body, code):
    assert httpx.post(f"{game_server.url}/a2a", content=body, trust_env=False).json()["error"]["code"] == code
