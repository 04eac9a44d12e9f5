"""The island's page: by itself, and under `terrarium agent --watch`."""

import contextlib
import json
import re
import subprocess

from playwright.sync_api import expect

from terrarium.evidence.live import TERRARIUM
from tests.page.actions import serious_findings

TALKER = """
class Agent:
    def act(self, observation, reward, tick):
        print("thinking")
        legal = {action["type"]: action for action in observation["legal_actions"]}
        return {"type": "say", "text": "<i>psst</i>"} if "say" in legal else legal.get("join") or legal["invite"]
    def vote(self, candidates, councils):
        return candidates[0]
def create_agent(id, seed, observation_shape):
    return Agent()
"""


def command(page, kind, **details):
    page.evaluate("([kind, details]) => T.page.link.command(kind, details)", [kind, details])


@contextlib.contextmanager
def watching(flags, folder):
    arguments = [*TERRARIUM, "agent", *flags.split(), "--watch", "--port", "0", "--json"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def test_by_itself_it_plays_the_example_agents(serve, visit):
    page = visit(serve("--paused", "--scale", 0.3).url + "/island", module="island")
    expect(page.locator("#world-line")).to_have_text(re.compile("island-v1 · seed .* the example agents"))
    page.get_by_label("Play", exact=True).click()
    page.wait_for_function("T.show.world.tick > 0")
    page.get_by_label("Pause").click()
    page.get_by_role("button", name="New world").click()
    page.locator("#seed").fill("3")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#caption")).to_have_text("Calm · council in 8")
    for beats, caption in ((7, "Storm · council in 1"), (1, "A council is called"), (5, "3 of 8 ballots")):
        command(page, "step", ticks=beats)
        expect(page.locator("#caption")).to_contain_text(caption)
    expect(page.locator("#councils li")).to_have_count(0)
    command(page, "step", ticks=6)
    expect(page.locator("#caption")).to_have_text("Player 6 is voted out, by lot")
    expect(page.locator("#players button").nth(6)).to_contain_text("voted out")
    page.keyboard.press("n")
    expect(page.locator("#players [aria-pressed=true]")).to_have_text("0greedy")
    page.locator("#world").click(position=page.evaluate("({x: T.figures.all[4].x, y: T.figures.all[4].y})"))
    expect(page.locator("#players [aria-pressed=true]")).to_have_text("4greedy")
    assert serious_findings(page) == []

    page.set_viewport_size({"width": 390, "height": 844})
    command(page, "new", env="social-v1", seed=3)
    command(page, "step", ticks=52)
    expect(page.locator("#talk-title")).to_contain_text("What player 4 knows")
    expect(page.locator("#facts")).to_contain_text("Step21")
    expect(page.locator("#talk")).not_to_contain_text("My vote")
    page.locator("#players button").nth(5).click()
    expect(page.locator("#talk")).to_contain_text("My vote goes to 7.")
    assert page.evaluate("document.querySelector('.readings').scrollWidth") <= 390


def test_a_days_talk_outlasts_its_council_and_the_new_dialog_starts_from_this_world(serve, visit):
    page = visit(serve("--paused", "--scale", 0.3).url + "/island", module="island")
    command(page, "pause")
    command(page, "new", env="social-v1", seed=3, players=5, cast=["greedy"])

    def step_until(condition):
        while not page.evaluate(condition):
            beat = page.evaluate("[T.show.world.tick, T.show.world.phase, T.show.view.beat].join()")
            command(page, "step", ticks=1)
            page.wait_for_function(f"[T.show.world.tick, T.show.world.phase, T.show.view.beat].join() !== '{beat}'")

    expect(page.locator("#players li")).to_have_count(5)
    step_until("T.show.sitting")
    expect(page.locator("#caption")).to_have_text("A council is called")
    said = page.locator("#talk").text_content()
    assert "My vote" in said
    step_until("T.show.counting")
    expect(page.locator("#caption")).to_contain_text("ballots")
    expect(page.locator("#talk")).to_have_text(said)
    step_until("!T.show.sitting")
    expect(page.locator("#talk")).not_to_have_text(said)
    page.get_by_label("Which day").select_option("Day 1")
    expect(page.locator("#talk")).to_have_text(said)

    page.get_by_role("button", name="New world").click()
    assert [page.input_value(field) for field in ("#env", "#cast", "#count")] == ["social-v1", "greedy", "5"]


def test_a_finished_game_waits_for_its_reader_and_can_be_reopened(serve, visit):
    page = visit(serve("--paused", "--scale", 0.3).url + "/island", module="island")
    command(page, "pause")
    command(page, "new", env="island-v1", seed=3)
    expect(page.locator("#world-line")).to_contain_text("seed 3")
    while not page.evaluate("T.show.over"):
        place = page.evaluate("[T.show.world.tick, T.show.view.beat].join()")
        command(page, "step", ticks=7)
        page.wait_for_function(f"[T.show.world.tick, T.show.view.beat].join() !== '{place}'")
    councils = page.locator("#councils").text_content()
    expect(page.locator("#councils li").last.locator(".badge")).to_have_count(
        8 + page.evaluate("T.show.councils[0].tally.filter(Boolean).length")  # every voter, and all who had a vote
    )
    page.locator("#players button").first.click()
    command(page, "step", ticks=20)
    expect(page.locator("#caption")).to_contain_text("Episode 1 is over")
    for _ in range(2):
        page.keyboard.press("Escape")
    expect(page.locator("#world-line")).to_contain_text("seed 4")
    page.get_by_label("Which episode").select_option("The end of episode 1")
    expect(page.locator("#councils")).to_have_text(councils)

    command(page, "new", env="legacy-v1", seed=1, cast=["greedy"], players=2)
    command(page, "step", ticks=600)
    expect(page.locator("#results")).to_contain_text("0 1 tied for most")


def test_watch_shows_your_agents_and_leaves_your_saves_alone(visit, tmp_path, data_folder):
    (tmp_path / "talker.py").write_text(TALKER)
    with watching("--env social-v1 --agent talker.py --set players=2 --episodes 2", tmp_path) as (process, url):
        page = visit(url, module="island", reduced_motion="reduce")
        expect(page.locator("#talk")).to_contain_text("<i>psst</i>")
        expect(page.locator("#players")).to_contain_text("talker.py")
        expect(page.locator("#new-world")).to_be_hidden()
        command(page, "rate", rate=200)
        expect(page.locator("#ending")).to_have_text("That was the last episode.")
        caption = page.locator("#caption").inner_text()
        process.terminate()
        results = [json.loads(line) for line in process.communicate()[0].splitlines()]
    assert (process.returncode, len(results), caption) == (0, 2, f"Player {results[1]['winner']} wins")
    assert not data_folder.exists()
