import httpx
from playwright.sync_api import expect

from terrarium.evidence.live import serving
from tests.helpers import CLASSIC
from tests.page.actions import serious_findings

NAME = "<img src=x onerror=boom()>"


def queue(base, path, body):
    with httpx.Client(base_url=base, trust_env=False) as client:
        token = client.post("/register", json={"name": NAME}).json()["agentToken"]
        client.post(path, json=body, headers={"x-agent-token": token}).raise_for_status()


def test_a_match_shows_with_its_curves_and_opens_in_the_terrarium(serve, visit):
    server = serve(*CLASSIC, "--paused")
    queue(f"{server.url}/game", "/match", {"a": {"founders": [{"count": 2}]}, "b": {"founders": [{"count": 1}]}})
    page = visit(f"{server.url}/game/board", ready=False, module="board")
    expect(page.locator("#challenges li")).to_have_count(8)
    expect(page.locator("#leaders")).to_contain_text(NAME)
    expect(page.locator("#runs")).to_contain_text(f"{NAME} · match", timeout=60_000)
    expect(page.locator("#runs polyline")).to_have_count(2)
    assert serious_findings(page) == []
    page.get_by_label("Which world").select_option("game 4")
    page.get_by_role("button", name="Watch").click()
    expect(page.locator("#world-line")).to_have_text("classic · seed 2 · tick 0")
    assert server.status()["pop"] == 3


def test_the_board_shows_ratings_the_ladder_and_a_story(data_folder, visit):
    with serving(data_folder, game=True) as server, httpx.Client(base_url=server.url, trust_env=False) as client:
        queue(server.url, "/story", {"recipe": {"knobs": {}}, "ticks": 300})
        client.headers["x-agent-token"] = client.post("/register", json={"name": "quitter"}).json()["agentToken"]
        client.post("/attempts", json={"ladder": "ladder:bloom:0.300:1"})
        rating = client.post("/attempts/abandon").json()["rating"]["after"]
        page = visit(f"{server.url}/board", ready=False, module="board")
        expect(page.locator("#leaders li").first).to_have_text(f"quitterfield agent, provisional · 0 tokens{rating}")
        expect(page.locator("#ladder")).to_contain_text("ladder:giants:0.500")
        page.get_by_label("Order of the leaderboard").select_option("tokens")
        expect(page.locator("#leaders li").first).to_contain_text("unrated")
        page.get_by_text("Read the story").click(timeout=60_000)
        expect(page.get_by_text("began with 70 creatures")).to_be_visible()

        client.headers["x-agent-token"] = client.post("/register", json={"name": "quitter"}).json()["agentToken"]
        client.post("/attempts", json={"challenge": "inference"})
        passed = client.post("/guess", json={"knob": "food.energy", "value": 1e6}).json()["pass"]
        newest = page.locator("#runs li").first
        expect(newest).to_contain_text("quitter (no. 2 of that name) · inference guess, gradedfailed: the")
        assert not passed
        assert "food.energy" not in client.get("/runs").json()["runs"][0]["summary"]
        expect(page.locator("#leaders")).to_contain_text("quitter (no. 2 of that name)")
        expect(page.get_by_text("began with 70 creatures")).to_be_visible()
        assert serious_findings(page) == []


def test_the_game_alone_has_a_board_with_nothing_to_watch(data_folder, visit):
    with serving(data_folder, game=True) as server:
        queue(server.url, "/experiment", {"challenge": "bloom", "ticks": 300})
        page = visit(f"{server.url}/board", 390, 844, ready=False, module="board")
        expect(page.locator("#runs")).to_contain_text("bloom experiment, practicewould ")
        expect(page.locator("#runs li")).to_be_in_viewport()
        expect(page.get_by_role("button")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
