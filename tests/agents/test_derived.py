"""Every command and query reaches agents, within a budget of words."""

import json

import httpx
import pytest
from mcp import Client

from terrarium import World
from terrarium.agents import derived
from terrarium.agents.activity import Activity
from terrarium.agents.game import GAME
from terrarium.agents.tool import Caller, compact
from terrarium.sim.control.commands import EDITS
from terrarium.sim.control.queries import QUERIES
from tests.agents.calls import call, refusal

pytestmark = pytest.mark.anyio
BUDGET = 30_000  # characters of the listing, which are some 7,600 tokens


@pytest.fixture
async def client(server):
    async with Client(f"{server.url}/mcp?tools=terrarium") as client:
        yield client


async def test_a_cause_that_someone_else_planted_is_found_in_one_call(client, server):
    await call(client, "terrarium_new_world", preset="reef", seed=5, scale=0.3)
    await call(client, "terrarium_advance", ticks=2000)
    with server.viewer() as person:
        for command, details in [("sow", {"x": 9, "y": 9}), ("set", {"rules": {"creature.metabBase": 1}})]:
            person.command(command, **details)
            await call(client, "terrarium_advance", ticks=200)
    answer = await call(client, "terrarium_why")
    while "next" in answer:
        answer = await call(client, "terrarium_ask", query="trial", arguments={"number": answer["trial"]})
    assert answer["sure"]
    assert "creature.metabBase" in answer["acts"][answer["main"]]["text"]
    assert len(compact(answer)) < 2000


async def test_every_query_and_command_is_offered_and_answers_as_in_python(client):
    offered = await call(client, "terrarium_help")
    assert all(offered["queries"][each.name] for each in QUERIES)
    assert all(offered["commands"][each.name] for each in EDITS)
    assert (await call(client, "terrarium_help", name="clone"))["arguments"]["required"] == ["id"]

    await call(client, "terrarium_new_world", preset="lagoon", seed=3, scale=0.2)
    await call(client, "terrarium_advance", ticks=500)
    world = World("lagoon", 3, scale=0.2)
    world.step(500)
    eldest = int(world.creatures["id"][0])
    for command, arguments in [("clone", {"id": eldest}), ("steer", {"id": None})]:
        reply = await call(client, "terrarium_apply", command=command, arguments=arguments)
        assert reply["result"] == world.apply(command, **arguments)
    asked = {name: {} for name in ("history", "food-web", "account", "why", "species", "records")}
    for query, arguments in (asked | {"mind": {"id": eldest}, "reflexes": {"id": eldest}}).items():
        reply = await call(client, "terrarium_ask", query=query, arguments=arguments, most=10**6)
        assert reply.get("result", reply) == json.loads(json.dumps(world.ask(query, **arguments)))
    assert (await call(client, "terrarium_ask", query="causes"))["totals"] == world.ask("causes")["totals"]
    assert (await call(client, "terrarium_ask", query="contest"))["progress"] > 0.1
    assert (await call(client, "terrarium_apply", command="rewind", arguments={"tick": 100}))["tick"] == 100


async def test_mistakes_are_explained(client):
    for tool, arguments, words in [
        ("terrarium_ask", {"query": "foodweb"}, "did you mean food-web?"),
        ("terrarium_ask", {"query": "family"}, "terrarium_help describes family"),
        ("terrarium_ask", {"query": "knobs", "most": 100}, "raise `most`"),
        ("terrarium_ask", {"query": "trial", "arguments": {"number": 10**9}}, "run it again"),
        ("terrarium_apply", {"command": "why"}, "no command 'why'"),
        ("terrarium_preview", {"ticks": 1, "commands": [{"guild": "hunters"}]}, "no command None"),
        ("game_list", {}, "no tool"),
    ]:
        assert words in await refusal(client, tool, **arguments)


async def test_a_preview_can_cull(client):
    before = await call(client, "terrarium_new_world", preset="classic", seed=3)
    cull = {"x": 0, "y": 0, "radius": 400}
    preview = await call(client, "terrarium_preview", ticks=50, commands=[{"type": "cull", **cull}])
    assert (await call(client, "terrarium_status"))["hash"] == before["hash"]
    assert (await call(client, "terrarium_cull", **cull))["culled"] == preview["culled"] > 0
    assert await call(client, "terrarium_advance", ticks=50) == preview


async def test_fields_leave_out_the_census_unless_it_is_one():
    class Reef:
        async def ask(self, route, token, body, id):
            return {"status": "done", "result": {"census": {}, "fields": body.get("fields")}}

    for fields, expected in [
        (None, {"census": {}, "fields": None}),
        (["pop"], {"fields": ["pop"]}),
        (["census"], {"census": {}, "fields": ["tick"]}),
    ]:
        asked = {"token": "t", "fields": fields}
        assert await GAME.call("game_experiment", asked, Caller(Reef()), Activity()) == expected


async def test_a_slow_trial_says_how_to_go_on_waiting(monkeypatch):
    class Slow:
        async def send(self, query):
            return {"progress": 0.5}

    monkeypatch.setattr(derived, "WAIT", -1)
    reply = await derived._finished(None, Slow(), 7)
    assert (reply["trial"], "terrarium_ask" in reply["next"]) == (7, True)


async def test_the_tools_fit_the_budget_and_one_worlds_can_be_had_alone(server):
    async def listed(query):
        async with Client(f"{server.url}/mcp{query}") as client:
            tools = (await client.list_tools()).tools
            return {tool.name: tool.model_dump(by_alias=True, exclude_none=True) for tool in tools}

    everything = await listed("")
    assert len(compact([*everything.values()])) <= BUDGET
    assert [*await listed("?tools=library,game")] == [name for name in everything if name.startswith(("game", "lib"))]


def test_an_unknown_set_of_tools_is_refused(server):
    refused = httpx.post(f"{server.url}/mcp?tools=reef", json={}, trust_env=False)
    assert (refused.status_code, "terrarium, game, life, library" in refused.text) == (400, True)
