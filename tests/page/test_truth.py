"""Whatever is done, and in whatever order, what the page says is what the server knows."""

import contextlib
import random
import signal
import sys

import pytest
from playwright.sync_api import expect

from tests.helpers import CLASSIC, saved, world
from tests.page.actions import click, command, step

PARTS = """async () => {
    const { attribute } = await import("/static/js/terrarium/study/explanation.js");
    const { thought, weights } = T.selection;
    const muscles = attribute(thought, weights, T.model.about.senses);
    const sums = muscles.map((parts) => parts.reduce((sum, { push }) => sum + push, 0));
    return [sums, [...thought.outputs]];
}"""


def check(page, server):
    status = server.status()
    expect(page.locator("#world-line")).to_have_text(f"classic · seed {status['seed']} · tick {status['tick']:,}")
    for name, key in (("grazers", "grazers"), ("hunters", "hunters"), ("plants", "food")):
        expect(page.locator(f"#count-{name}")).to_have_text(f"{status[key]:,}")
        expect(page.locator("#chart-study figcaption")).to_contain_text(f"{name} {status[key]:,}")

    if (chosen := page.evaluate("T.selection.id")) is None:
        return expect(page.locator("#inspector")).to_be_hidden()
    expect(page.locator("#creature-name")).to_contain_text(f"#{chosen}")
    with server.viewer() as viewer:
        truth = viewer.command("inspect-creature", id=chosen).get("result")
        ancestors = viewer.command("family", id=chosen)["result"]["ancestors"]
    expect(page.locator("#obituary")).to_be_visible(visible=not truth)
    if truth:
        expect(page.locator("#facts")).to_contain_text(f"Age{truth['age']:,} ticks")
    if page.locator("#family").is_hidden():
        click(page, "Family")
    expect(page.locator("#family")).not_to_have_class("stale")
    return expect(page.locator("#ancestors li")).to_contain_text([f"#{each['id']} " for each in ancestors] or [])


@pytest.mark.parametrize("seed", [1, 2])
def test_after_every_random_act_the_page_agrees_with_the_server(seed, serve, visit, tmp_path):
    dice, server = random.Random(seed), serve(*CLASSIC, "--paused")
    page, file = visit(server.url), saved(world(seed=5), tmp_path / "other.terrarium")
    click(page, "Study", "Causes")
    step(page, 400)

    def rewind():
        counts = page.evaluate("T.model.counts")
        command(page, "rewind", tick=dice.randint(counts["earliest"], counts["latest"]))

    def load():
        world_before = page.evaluate("T.model.about.world")
        page.locator("#file").set_input_files(file)
        page.wait_for_function("(before) => T.model.about.world !== before", arg=world_before)

    def play_and_pause():
        tick = page.evaluate("T.model.counts.tick")
        command(page, "pause", paused=False)
        page.wait_for_function(f"T.model.counts.tick > {tick}")
        command(page, "pause")

    def disconnect():
        server.process.terminate()
        server.process.wait()
        expect(page.locator("#trouble")).to_contain_text("Reconnecting")
        page.evaluate("T.selection.next()")
        expect(page.locator("#creature-line")).to_have_text("Asking the server…")
        serve("--port", server.port, "--paused")
        expect(page.locator("#trouble")).to_be_hidden()

    acts = [
        *[lambda: page.evaluate("T.selection.choose(T.model.flock.ids.at(-1))")] * 5,
        *[lambda: step(page, dice.randint(1, 300))] * 5,
        *[rewind] * 5,
        *[lambda: command(page, "fork"), lambda: command(page, "cull", x=0, y=0, radius=300), play_and_pause] * 2,
        *(load, disconnect),
    ]
    for act in dice.sample(acts, len(acts)):
        act()
        check(page, server)


def test_the_parts_of_an_explanation_add_up_and_the_first_points_the_way_that_it_turns(page):
    page.keyboard.press("n")
    click(page, "Explain its brain")
    for _ in range(12):
        page.keyboard.press("n")
        page.wait_for_function("T.selection.thought && T.selection.weights.length")
        sums, outputs = page.evaluate(PARTS)
        assert sums == pytest.approx(outputs, abs=1e-3)
        expect(page.locator("#drivers dd").first).to_contain_text("left " if outputs[0] < 0 else "right ")
    command(page, "cull", id=page.evaluate("T.selection.id"))
    expect(page.locator("#why-gone")).to_be_visible()
    expect(page.locator("#reflexes")).to_be_hidden()
    click(page, "Explain its brain")
    expect(page.locator("#dossier")).to_be_hidden()


def test_slow_time_is_ticked_only_while_it_holds(page):
    page.keyboard.press("n")
    page.keyboard.press("Space")
    expect(page.locator("#speed-value")).to_contain_text("slowed")
    page.keyboard.press("]")
    expect(page.get_by_label("Slow time")).not_to_be_checked()
    command(page, "pause")
    page.wait_for_function("T.model.run.paused")
    page.keyboard.press("n")
    page.get_by_label("Slow time").check()
    page.wait_for_function("T.model.run.slowed")
    command(page, "cull", id=page.evaluate("T.selection.id"))
    page.wait_for_function("!T.model.run.slowed")


@pytest.mark.skipif(sys.platform == "win32", reason="It stops a process with a signal")
def test_a_hung_server_is_noticed_and_save_says_so(page, server):
    with contextlib.ExitStack() as stack:
        server.process.send_signal(signal.SIGSTOP)
        stack.callback(server.process.send_signal, signal.SIGCONT)
        expect(page.locator("#trouble")).to_contain_text("not answering")
        click(page, "Save")
        expect(page.locator("#toasts")).to_contain_text("Nothing was saved")
    expect(page.locator("#trouble")).to_be_hidden()
    expect(page.get_by_role("button", name="Step")).to_be_enabled()


def test_blank_copies_get_a_sentence(page):
    click(page, "Study", "Tools")
    page.get_by_label("Copies").fill("")
    click(page, "Choose a file")
    expect(page.locator("#toasts")).to_have_text("Copies must be a whole number from 1 to 1,000.")
