"""The activity feed is public, so no slip in a call may put a secret on it."""

import secrets

import msgpack
import pytest
from mcp import Client
from websockets.asyncio.client import connect

from tests.agents.calls import call

pytestmark = pytest.mark.anyio


async def test_a_token_in_the_wrong_place_is_not_shown(server):
    async with Client(f"{server.url}/mcp") as client:
        token = (await call(client, "game_register", name=secrets.token_hex(4)))["agentToken"]
        slips = [
            ("game_status", {"tokn": token}),
            ("game_status", {"arguments": {"Token": token}}),
            ("game_status", {token: True}),
            ("game_start", {"token": "bloom", "challenge": token}),
            ("game_show", {"challenge": f"Bearer {token}"}),
            ("game_statos", {"key": token}),
            (token, {}),
            ("game_show", {"challenge": "bloom"}),
        ]
        for tool, arguments in slips:
            await client.call_tool(tool, arguments)
    async with connect(f"ws{server.url.removeprefix('http')}/ws/activity", proxy=None) as feed:
        shown = str(msgpack.unpackb(await feed.recv())["calls"])
    assert [token[start : start + 8] for start in range(25) if token[start : start + 8] in shown] == []
    assert "tokn=…" in shown
    assert "challenge=bloom" in shown
