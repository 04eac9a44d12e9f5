"""`terrarium agent --watch`, where the players are creatures."""

import json
import subprocess

from playwright.sync_api import expect

from tests.helpers import TERRARIUM
from tests.page.test_island import watching

LAGOON = "--env lagoon-v1 --agent greedy --seed 1 --set scale=0.3 --set opponents=300 --set players=3"


def send(page, message):
    return page.evaluate("({ type, ...rest }) => T.link.command(type, rest).catch((error) => error.message)", message)


def test_the_terrarium_s_page_rings_the_seats_and_shows_their_senses(visit, tmp_path, data_folder):
    flags = f"{LAGOON} --set horizon=60 --episodes 2"
    with watching(flags, tmp_path) as (process, url):
        page = visit(url)
        expect(page.locator("#trouble")).to_have_text("That was the last episode.", timeout=60_000)
        assert page.evaluate("T.camera.zoom === T.camera.fillZoom")
        creature, name = page.evaluate("T.model.names[0]")
        page.evaluate("(id) => T.selection.choose(id)", creature)
        expect(page.locator("#inspector")).to_contain_text(name)
        page.wait_for_function("T.model.marks[T.model.flock.find(T.selection.id)] === 1")
        assert name.endswith(": greedy")
        expect(page.locator("#habits")).to_contain_text("An agent drives it")
        page.locator("#inspector").get_by_role("button", name="Explain").click()
        expect(page.locator("#other-senses")).to_contain_text("constant: 1.00 · rock, left")
        expect(page.locator("#eyes")).to_contain_text("threat")
        expect(page.locator("#drivers")).to_be_hidden()
        for meddling in ({"type": "cull", "guild": "grazers"}, {"type": "new"}, {"type": "rewind", "tick": 0}):
            assert "Your agents are playing" in send(page, meddling)
        process.terminate()
        watched = process.communicate()[0]
    unwatched = subprocess.run([*TERRARIUM, "agent", *flags.split(), "--json"], capture_output=True, text=True).stdout
    assert (process.returncode, watched) == (0, unwatched)
    assert [json.loads(line)["seed"] for line in watched.splitlines()] == [1, 2]
    assert [folder.name for folder in data_folder.iterdir()] == ["opponents"]


def test_it_tells_of_an_agent_s_failure(visit, tmp_path):
    (tmp_path / "brief.py").write_text(
        "class Agent:\n    act = lambda self, senses, reward, tick: [0, 1 / (5 - tick), 0]\n"
        "create_agent = lambda *_: Agent()"
    )
    with watching("--env terrarium-v1 --agent brief.py --seed 1 --set warm_up=0", tmp_path) as (process, url):
        page = visit(url)
        expect(page.locator("#trouble")).to_contain_text("brief.py, as player 0, failed in act() at tick 5")
        expect(page.locator("#world-line")).to_contain_text("tick 5")
        process.terminate()
        out, errors = process.communicate()
    assert (process.returncode, out) == (2, "")
    assert "\nterrarium: brief.py, as player 0, failed" in errors
