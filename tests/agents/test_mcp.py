"""The real client, against a real server."""

import asyncio
import base64
import io
import json

import httpx
import pytest
from mcp import Client
from PIL import Image

from terrarium import World
from tests.agents.calls import call, cancelled_under_way, refusal, settled

pytestmark = pytest.mark.anyio
BOTH_MODES = pytest.mark.parametrize("mode", ["auto", "legacy"])
GLIDER = "bob$2bo$3o!"


@pytest.fixture
def mode():
    return "auto"


@pytest.fixture
async def client(server, mode):
    async with Client(f"{server.url}/mcp", mode=mode) as client:
        yield client


@BOTH_MODES
async def test_a_glider_is_placed_seen_advanced_and_found(client):
    await call(client, "create_world", width=12, height=8)
    await call(client, "place_pattern", rle=GLIDER, x=8, y=1)
    grid = (await call(client, "observe_world", x=8, y=1, width=9, height=3))["grid"]
    assert grid.split("\n") == ["    11", "  8901", "1 .#..", "2 ..#.", "3 ###."]
    assert (await call(client, "advance", generations=4))["bbox"] == {"x": 9, "y": 2, "width": 3, "height": 3}
    [found] = (await call(client, "find_objects"))["objects"]
    assert (found["name"], found["x"], found["period"]) == ("glider", 9, 4)
    await call(client, "place_pattern", rle="3b$3b$o!", x=9, y=2, clear_rect=True)
    assert (await call(client, "set_cells", alive=[[0, 0], [1, 0]], dead=[[9, 4]]))["population"] == 2
    cleared = await call(client, "clear_world")
    assert (cleared["generation"], cleared["population"], cleared["bbox"], cleared["width"]) == (0, 0, None, 12)


async def test_a_preview_touches_nothing_and_agrees_with_the_advance(client):
    before = await call(client, "create_world", width=64, height=64, random_fill=0.3, seed=5)
    preview = await call(client, "preview_generations", count=5003, sample_every=1000)
    assert (await call(client, "get_world_status"))["state_hash"] == before["state_hash"]
    assert await call(client, "advance_generations", count=5003, sample_every=1000) == preview
    samples, summary = preview["samples"], preview["summary"]
    assert [each["generation"] for each in samples] == [1000, 2000, 3000, 4000, 5000, 5003]
    assert before["population"] + sum(each["births"] - each["deaths"] for each in samples) == samples[-1]["population"]
    assert (summary["end_generation"], summary["outcome"], summary["period"]) == (5003, "cycle", 2)
    assert (await call(client, "get_world_status"))["state_hash"] == samples[-1]["state_hash"]


@pytest.mark.parametrize("tool", ["advance_generations", "preview_generations"])
async def test_the_two_caps_are_results_that_name_what_fits(client, tool):
    await call(client, "create_world", width=4096, height=4096)
    assert "that fits is 3." in (await call(client, tool, count=1001, sample_every=2))["error"]
    assert "largest count is 11920." in (await call(client, tool, count=10**15))["error"]
    assert (await call(client, "get_world_status"))["generation"] == 0


async def test_errors_say_what_to_do_and_change_nothing(client):
    before = await call(client, "create_world", width=300, height=100, random_fill=0.1)
    for tool, arguments, words in [
        ("advance", {"generation": 5}, "choose from generations"),
        ("advance", {"generations": 101}, "less than or equal to 100"),
        ("get_world_status", {"x": 1}, "takes no arguments"),
        ("observe_world", {}, "at most 20,000"),
        ("set_cells", {"alive": [[1, 1], [300, 1]]}, "x runs from 0 to 299"),
        ("place_pattern", {"rle": "x=1,y=1,rule=B36/S23\no!"}, "make a board with its rule"),
        ("create_world", {"rule": "B0/S8"}, "B0"),
        ("terrarium_stats", {}, "did you mean terrarium_status?"),
        ("terrarium_set_knobs", {"knobs": {"food.spawnPerTik": 1}}, "did you mean food.spawnPerTick?"),
        ("terrarium_inspect_creature", {"id": 10**9}, "not alive"),
        ("terrarium_cull", {}, "ive an id, a species"),
        ("terrarium_release", {"genes": {"diet": 7}}, "diet"),
        ("terrarium_save_checkpoint", {"name": "../escape"}, "never a path"),
        ("game_status", {"token": "nobody"}, "game_register"),
    ]:
        assert words in await refusal(client, tool, **arguments)
    assert (await call(client, "get_world_status"))["state_hash"] == before["state_hash"]


async def test_autorun(client):
    await call(client, "create_world", random_fill=0.3)
    assert (await call(client, "set_autorun", enabled=True, fps=500))["autorun"] == {"enabled": True, "fps": 500}
    for _ in range(2000):
        if (await call(client, "get_world_status"))["generation"] > 20:
            break
    stopped = await call(client, "set_autorun", enabled=False)
    await asyncio.sleep(0.1)
    assert (await call(client, "get_world_status"))["generation"] == stopped["generation"] > 20


async def test_the_terrarium_under_tools_is_the_one_that_python_makes(client, home):
    await call(client, "terrarium_new_world", preset="classic", seed=3, knobs={"food.energy": 45})
    preview = await call(client, "terrarium_preview", ticks=600, knobs={"food.spawnPerTick": 6})
    await call(client, "terrarium_set_knobs", knobs={"food.spawnPerTick": 6})
    assert await call(client, "terrarium_advance", ticks=600) == preview
    world = World("classic", 3, {"food.energy": 45, "food.spawnPerTick": 6})
    world.step(600)
    assert world.snapshot()["hash"] == preview["hash"]
    logged = [json.loads(line) for line in (home / "evolution" / "commands.log").read_text().splitlines()]
    assert {"new", "set", "step"} <= {line["type"] for line in logged if line["source"] == "agent"}


async def test_a_preview_of_a_rewound_world_replays_the_edits_to_come(client, server):
    await call(client, "terrarium_new_world", preset="classic", seed=3)
    await call(client, "terrarium_advance", ticks=50)
    await call(client, "terrarium_sow", x=100, y=100, count=200)
    later = await call(client, "terrarium_advance", ticks=50)
    with server.viewer() as viewer:
        viewer.command("rewind", tick=10)
    assert (await call(client, "terrarium_preview", ticks=90))["hash"] == later["hash"]
    assert (await call(client, "terrarium_advance", ticks=90))["hash"] == later["hash"]


async def test_looking_and_handling(client):
    await call(client, "terrarium_new_world", seed=11)
    pop = (await call(client, "terrarium_advance", ticks=1000))["pop"]
    listed = await call(client, "terrarium_list_creatures", sort="kills", limit=5)
    kills = [each["kills"] for each in listed["creatures"]]
    assert (listed["matching"], kills) == (pop, sorted(kills, reverse=True))
    top = await call(client, "terrarium_inspect_creature", id=listed["creatures"][0]["id"], genome=True)
    assert (top["senses"]["constant"], len(top["genome"]["weights"])) == (1, 661)
    species = await call(client, "terrarium_list_species")
    assert sum(each["count"] for each in species["species"]) + species["unclassified"] == pop
    first = species["species"][0]
    assert (await call(client, "terrarium_inspect_species", id=first["id"]))["count"] == first["count"]
    assert (await call(client, "terrarium_get_knobs", search="toxin"))["knobs"]["food.toxin"]["high"] == 1000

    for source in ({"id": top["id"]}, {"creature": top["genome"], "x": 5, "y": 5}, {"genes": {"diet": 1}}):
        assert (await call(client, "terrarium_release", count=7, **source))["pop"] == (pop := pop + 7)
    assert (await call(client, "terrarium_cull", guild="hunters"))["hunters"] == 0

    picture = await client.call_tool("terrarium_picture", {"pixels": 800})
    image = Image.open(io.BytesIO(base64.b64decode(picture.content[1].data))).convert("RGB")
    colours = [colour for _, colour in image.getcolors()]
    assert image.size == (800, 500)
    assert any(green > 200 > red for red, green, _ in colours)
    assert not any(red > 200 and green < 130 for red, green, _ in colours)  # the hunters are gone


@pytest.mark.parametrize(
    ("name", "again"), [("Müller 2", "MU\u0308LLER  2"), ("50%2F a/b?", "50%2f A/B?"), ("🦈" * 40, "🦈" * 40)]
)
async def test_a_checkpoint_takes_any_name(client, name, again):
    await call(client, "terrarium_save_checkpoint", name=name)
    assert "overwrite" in await refusal(client, "terrarium_save_checkpoint", name=again)
    assert [card["name"] for card in (await call(client, "library_list"))["worlds"]].count(name.lower()) == 1
    assert await call(client, "terrarium_delete_checkpoint", name=again) == {"deleted": name.lower()}


async def test_checkpoints(client):
    await call(client, "terrarium_new_world", preset="classic", seed=4)
    await call(client, "terrarium_save_checkpoint", name="Before the flood")
    future = await call(client, "terrarium_advance", ticks=200)
    assert "overwrite" in await refusal(client, "terrarium_save_checkpoint", name="before the flood")
    await call(client, "terrarium_autorun", enabled=True, speed=40)
    assert (await call(client, "terrarium_load_checkpoint", name="before the flood"))["tick"] == 0
    assert await call(client, "terrarium_advance", ticks=200) == future
    assert [each["name"] for each in (await call(client, "terrarium_list_checkpoints"))["checkpoints"]] == [
        "before the flood"
    ]
    await call(client, "terrarium_delete_checkpoint", name="before the flood")
    assert "no checkpoints" in await refusal(client, "terrarium_load_checkpoint", name="before the flood")


@BOTH_MODES
async def test_a_cancelled_advance_stops(client):
    await call(client, "terrarium_new_world", preset="classic", seed=4)
    await cancelled_under_way(client, "terrarium_advance", ticks=1_000_000)
    assert 0 < (await settled(lambda: call(client, "terrarium_status")))["tick"] < 100_000


async def test_the_person_can_watch_and_interrupt_an_advance(client, server):
    await call(client, "terrarium_new_world", preset="classic", seed=4)

    def watch_then_pause():
        with server.viewer() as viewer:
            viewer.until(lambda frame: frame.get("counts", [0])[0] > 100)
            viewer.command("pause")

    text, _ = await asyncio.gather(
        refusal(client, "terrarium_advance", ticks=1_000_000), asyncio.to_thread(watch_then_pause)
    )
    assert "Someone paused" in text


@pytest.mark.parametrize(
    ("other", "arguments"), [("clear_world", {}), ("create_world", {}), ("set_autorun", {"enabled": False})]
)
async def test_another_agent_interrupts_an_advance_even_between_its_samples(client, other, arguments):
    await call(client, "create_world", width=2048, height=2048, random_fill=0.3)
    begun = asyncio.Event()

    async def on_progress(*_):
        begun.set()

    asked = {"count": 500, "sample_every": 1}
    advance = asyncio.create_task(client.call_tool("advance_generations", asked, progress_callback=on_progress))
    await asyncio.wait_for(begun.wait(), 60)
    left = (await call(client, other, **arguments))["generation"]
    assert "Someone paused" in (await advance).content[0].text
    assert (await call(client, "get_world_status"))["generation"] == left


async def test_the_game_is_played_through_tools(client):
    token = (await call(client, "game_register", name="darwin"))["agentToken"]
    assert len((await call(client, "game_list"))["challenges"]) == 14
    await call(client, "game_start", token=token, challenge="inference")
    job = await call(client, "game_experiment", token=token, ticks=1000, wait=0)
    assert {"baseline", "altered"} <= set(await call(client, "game_job", jobId=job["jobId"], wait=200))
    assert not (await call(client, "game_guess", token=token, knob="food.energy", value=40))["pass"]

    ref = (await call(client, "game_ladder", token=token))["frontier"][0]["ref"]
    assert (await call(client, "game_start", token=token, challenge=ref))["ranked"]
    rating = (await call(client, "game_abandon", token=token))["rating"]["after"]
    assert (await call(client, "game_leaderboard", by="rating"))["leaderboard"][0]["rating"] == rating
    assert "seed 7" in (await call(client, "game_story", token=token, ticks=10, wait=200))["story"]

    clan = {"founders": [{"count": 60, "diet": 0}]}
    assert "did you mean count?" in await refusal(
        client, "game_match", token=token, a=clan, b={"founders": [{"cont": 1}]}
    )
    await cancelled_under_way(client, "game_match", token=token, a=clan, b=clan)
    assert (await settled(lambda: call(client, "game_status", token=token)))["job"] is None


def test_mcp_is_behind_the_guard(server):
    for headers in ({"origin": "http://elsewhere.example"}, {"host": "elsewhere.example"}):
        assert httpx.post(f"{server.url}/mcp", headers=headers, json={}, trust_env=False).status_code == 403
