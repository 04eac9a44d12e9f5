"""A story holds what the same world, run by anyone, shows."""

import re

from terrarium import World
from terrarium.game import plans, requests


def story(**body):
    return plans.plan_story(requests.parse(requests.StoryRequest, body)).do(lambda _: None).reply


def test_every_population_that_it_names_is_the_worlds_own():
    knobs = {"food.spawnPerTick": 3}
    reply = story(recipe={"knobs": knobs}, ticks=3000, counterfactual={"knob": "food.spawnPerTick"})
    claims = re.findall(r"ick ([\d,]+):? [Tt]he population (?:stood at|had fallen to|was) (\d+)", reply["story"])
    assert len(claims) == 3
    world = World("classic", 7, knobs)
    for tick, pop in claims:
        world.step(int(tick.replace(",", "")) - world.snapshot()["tick"])
        assert world.snapshot()["pop"] == int(pop)
    assert (reply["facts"]["hash"], reply["facts"]["births"]) == (world.snapshot()["hash"], world.snapshot()["births"])

    twin = World("classic", 7)
    twin.step(3000)
    assert (reply["counterfactual"]["baseline"], reply["counterfactual"]["basePop"]) == (10, twin.snapshot()["pop"])


def test_an_arena_tells_of_its_clans_and_an_empty_world_of_its_end():
    founders = [{"clan": clan, "count": 40, "spec": {"diet": 0.1}} for clan in (0, 1)]
    assert "Clan 0 had 40 members" in story(recipe={"founders": founders, "arena": True}, ticks=5)["story"]
    barren = story(recipe={"knobs": {"food.max": 0}, "founders": founders, "arena": True}, ticks=2000)
    assert barren["summary"]["collapsed"]
    assert "the last creature has died" in barren["story"]


def test_a_story_is_free_even_within_an_attempt_and_can_be_watched(serve, join):
    server = serve("--preset", "classic", "--paused")
    player = join(f"{server.url}/game")
    assert "counterfactual" in player.ask("/story")["body"]
    player.ask("/attempts", {"ladder": "bloom", "difficulty": 0.5})
    before = player.ask("/me")
    result = player.result("/story", {"recipe": None, "ticks": 50, "seed": 11, "counterfactual": None})
    assert player.ask("/me") == before
    player.ask(f"/runs/{player.ask('/runs')['runs'][0]['number']}/watch", {})
    with server.viewer() as viewer:
        viewer.command("step", ticks=50)
        viewer.until(lambda frame: frame["counts"][0] == 50)
    assert server.status()["hash"] == result["facts"]["hash"]
