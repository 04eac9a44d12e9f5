import json
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from terrarium.evidence.live import serving, wait_for
from terrarium.habitats.pen.logfile import Log
from terrarium.habitats.pen.replay import Replay
from tests.page.actions import command, serious_findings
from tests.pen.service import KEY, refusing, running

MARKUP = '<img src=x onerror="alert(1)"> apple'


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    data = tmp_path_factory.mktemp("pen")
    with running() as service, serving(data, "--paused", environment=service.environment) as server:
        yield server.ready(), service, data


def step(page, steps):
    goal = page.evaluate("T.model.pen.step") + steps
    command(page, "step", ticks=steps)
    page.wait_for_function(f"T.model.pen.step === {goal}")


def saved_by(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path())


def test_a_person_drops_corrects_browses_and_then_tries_jev(visit, hosted):
    server, service, data = hosted
    page = visit(f"{server.url}/pen", module="pen", reduced_motion="reduce")
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    command(page, "pause")
    page.click("#new-world")
    page.select_option("#species", "badger")
    page.fill("#seed", "7")
    page.click("#new-form .primary")
    expect(page.locator("#world-line")).to_have_text("badger · step 0 · day · seed 7")
    step(page, 5)
    odds = page.evaluate("T.model.decision.answers.control.probabilities")
    expect(page.locator("#controls .bar")).to_have_count(11)
    expect(page.locator("#controls .pressed")).to_contain_text(f"{round(100 * max(odds.values()))}%")
    expect(page.locator("#decision-title")).to_have_text("Step 4, by mock (not a model)")

    x, y = page.evaluate("T.field.onScreen({x: 100, y: 1500})")
    page.click("#pen", position={"x": x, "y": y})
    page.fill("#drop-text", MARKUP)
    page.keyboard.press("Enter")
    card = page.locator("#things .chosen")
    expect(card.locator(".name")).to_have_text(f"{MARKUP}mock-labelled")
    expect(card.get_by_label("food")).to_have_value("plant")
    assert page.evaluate("T.model.pen.things.at(-1).x") == pytest.approx(100, abs=5)
    step(page, 2)
    expect(card.locator(".wrong")).to_have_count(0)
    card.get_by_label("poison").check()
    expect(card).to_contain_text("corrected")
    expect(card.locator(".wrong")).to_contain_text("edible")  # it still looks like an apple
    page.click("[data-tab=report]")
    expect(page.locator("#report")).to_contain_text("against a person's corrections")
    expect(page.locator("#report")).to_contain_text(f"Judged “{MARKUP}” edible, 2 times")
    expect(page.locator("#report")).not_to_contain_text("the mock's labels")
    assert page.locator("img").count() == 0

    page.click("[data-tab=decision]")
    page.locator("#rows button").nth(4).click()
    expect(page.locator("#decision-title")).to_contain_text("Step 2,")
    assert page.evaluate("T.model.shown.pen.things.length") == 12
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#scrub-value")).to_have_text("step 1")
    page.click("#show-line")
    expect(page.locator("#line")).to_contain_text('"step": 1')
    page.keyboard.press("Escape")
    page.click("#to-now")
    expect(page.locator("#decision-title")).to_contain_text("Step 6,")
    assert service.requests == []

    page.reload()  # from here on its frames are read
    page.evaluate("async () => { window.T = await import('/static/js/pen/main.js'); }")
    page.click("#choose-brain")
    page.select_option("#brain", "jev")
    page.fill("#budget", "5")
    page.click("#brain-form .primary")
    expect(page.locator("#brain-dialog")).to_be_hidden()  # until the server answers, nothing behind it takes keys
    page.fill("#drop-text", "a campfire")
    page.keyboard.press("Enter")
    expect(card.locator(".name")).to_have_text("a campfiremodel-labelled")  # though the pen is paused
    assert serious_findings(page) == []
    service.script += [refusing(401), refusing(500)]
    page.click("#play")
    expect(page.locator("#halted")).to_contain_text("401")
    command(page, "rate", rate=20)
    page.click("#play")
    expect(page.locator("#halted")).to_have_text("The budget of 5 requests to jev is spent.")
    expect(page.locator("#choose-brain")).to_have_text("jev · 5 of 5 requests")
    expect(page.locator("#rows")).to_contain_text("7skipped, wait")

    log, save = saved_by(page, "#save-log"), saved_by(page, "#save")
    played = Replay(Log(log))
    assert (played.flaw, played.brains, played.pen.hash) == (None, ["mock", "jev"], server.status("pen")["hash"])
    page.set_viewport_size({"width": 390, "height": 844})
    page.set_input_files("#file", save)
    expect(page.locator("#halted")).to_contain_text("Choose a brain")
    assert page.evaluate("document.querySelector('.readings').scrollWidth") <= 390
    seen = [*frames, log.read_bytes(), (data / "pen" / "commands.log").read_bytes()]
    assert frames
    assert not any(KEY.encode() in each for each in seen)
    assert len(service.requests) == 5


def test_a_request_that_is_out_shows_and_a_failure_gives_the_words_back(visit, hosted):
    server, service, _ = hosted
    service.reset()
    page = visit(f"{server.url}/pen", module="pen")
    command(page, "pause")
    command(page, "new", seed=7)
    command(page, "brain", brain="jev", budget=5)
    answer = threading.Event()
    service.script.append(lambda *request: answer.wait(30) and refusing(401)(*request))
    words = page.locator("#drop-text")
    words.fill("a long description")
    words.press("Enter")
    expect(words).to_have_attribute("placeholder", "“a long description” is being classified…")
    expect(page.locator("#choose-brain.asking")).to_be_visible()
    answer.set()
    expect(words).to_have_value("a long description")
    expect(page.locator("#toasts")).to_contain_text("was not dropped")
    expect(page.locator("#choose-brain.asking")).to_be_hidden()


def test_another_viewer_cannot_keep_jev_spending(hosted):
    server, service, _ = hosted
    service.reset()
    with server.viewer("/pen") as other:
        with server.viewer("/pen") as owner:
            owner.command("brain", brain="jev", budget=50)
            owner.tell("watch", ticket=(ticket := owner.command("ticket")["result"]))
            owner.command("rate", rate=20)
            owner.command("pause", paused=False)
            owner.until(lambda _: owner.latest.get("mind", {}).get("spent", 0) >= 2)
        for _ in range(10):
            other.receive()
        spent = server.status("pen")["spent"]
        for _ in range(10):
            other.receive()
        assert (server.status("pen")["spent"], other.run["paused"]) == (spent, False)
        assert ticket not in json.dumps(other.latest)
    wait_for(lambda: len(service.requests) == spent, 10)


def test_a_drop_while_viewing_the_past_returns_to_the_present_and_shows(visit, hosted):
    page = visit(f"{hosted[0].url}/pen", module="pen", reduced_motion="reduce")
    command(page, "new", species="fox", seed=7)
    command(page, "pause")
    expect(page.locator("#world-line")).to_contain_text("fox")
    page.wait_for_function("T.page.run.paused")
    step(page, 3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#scrub-value")).to_contain_text("step")
    page.fill("#drop-text", "a ripe plum")
    page.keyboard.press("Enter")
    expect(page.locator("#things .chosen")).to_contain_text("a ripe plum")
    expect(page.locator("#scrub-value")).to_have_text("now")
