import pytest
from mcp import Client

from tests.agents.calls import call, refusal
from tests.helpers import CLASSIC
from tests.test_library import ask, cards

pytestmark = pytest.mark.anyio


async def test_an_agent_lists_and_opens_worlds_and_checkpoints_are_among_them(serve):
    server = serve(*CLASSIC, "--paused")
    async with Client(f"{server.url}/mcp") as client:
        first = await call(client, "terrarium_save_checkpoint", name="dawn")
        await call(client, "terrarium_advance", ticks=30)
        [card] = (await call(client, "library_list", world="terrarium"))["worlds"]
        assert (card["name"], card["hash"]) == ("dawn", first["hash"])
        assert (await call(client, "library_open", id=card["id"]))["hash"] == first["hash"]
        assert "no world 'dusk'" in await refusal(client, "library_open", id="dusk")

        ask(server, "DELETE", f"/{card['id']}")
        assert (await call(client, "terrarium_list_checkpoints"))["checkpoints"] == []
        ask(server, "POST", f"/{card['id']}/restore")
        assert [each["id"] for each in cards(server) if each["checkpoint"]] == [card["id"]]
        await call(client, "terrarium_delete_checkpoint", name="dawn")
        assert [each["tick"] for each in cards(server)] == [30]
