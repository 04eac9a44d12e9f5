import json

from playwright.sync_api import expect

from terrarium.habitats.forager.life import Life
from terrarium.habitats.forager.recording import observe
from terrarium.habitats.forager.saving import status_of
from tests.page.actions import serious_findings


def command(page, kind, **details):
    page.evaluate("([kind, details]) => T.page.link.command(kind, details)", [kind, details])


def new_bug(page, opener, policy, seed):
    page.click(opener)
    page.select_option("#policy", policy)
    page.fill("#seed", str(seed))
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#world-line")).to_contain_text(f"seed {seed}")


def expect_readings(page, life):
    expect(page.locator("#age")).to_have_text(f"{life.meadow.tick:,} ticks")
    expect(page.locator("#eaten")).to_have_text(str(life.meadow.eaten))
    expect(page.locator("#contexts")).to_have_text(str(len(life.learner.table)))
    assert 0 <= int(page.inner_text("#energy")) - life.meadow.energy < 1
    assert page.inner_text("#action").startswith(("north", "east", "south", "west", "rest")[life.action])
    shunned = sum(credit < 0 for credit in life.learner.explorer.credit_in(life.context))
    expect(page.locator("#values small:visible")).to_have_count(shunned)
    shown = [float(text.replace("−", "-")) for text in page.locator("#values td:last-child").all_inner_texts()]
    assert all(abs(a - b) < 0.006 for a, b in zip(shown, life.learner.values(life.context), strict=True))


def test_a_bug_is_watched_replayed_and_outlived(serve, visit, tmp_path):
    """One story, since servers and pages are slow to start."""
    server = serve("--paused", "--preset", "classic")
    page = visit(f"{server.url}/forager", module="forager")
    new_bug(page, "#new-world", "learner", 8)
    command(page, "step", ticks=299)
    page.click("#step")
    twin = Life.born(8)
    twin.step(300)
    expect_readings(page, twin)
    assert serious_findings(page) == []
    assert server.status("forager").items() >= status_of(twin).items()

    recorded = Life.born(9)
    recording = observe(recorded, 120, tmp_path / "run")[0] / "recording.json"
    damaged = json.loads(recording.read_text())
    damaged["frames"][5]["energy"] = "lots"
    (tmp_path / "other.json").write_text("{}")
    (tmp_path / "damaged.json").write_text(json.dumps(damaged))
    page.set_input_files("#recording-file", tmp_path / "damaged.json")
    expect(page.locator("#toasts")).to_contain_text("damaged.json is damaged: frames.5.energy")
    recording.write_text(json.dumps(json.loads(recording.read_text()), indent=1), "utf-16", newline="\r\n")
    page.set_input_files("#file", recording)
    expect(page.locator("#world-line")).to_contain_text("Recording")
    page.set_input_files("#recording-file", tmp_path / "other.json")
    expect(page.locator("#toasts")).to_contain_text("other.json is not a recording")
    expect(page.locator("#world-line")).to_contain_text("Recording")
    expect(page.locator("#save")).to_be_disabled()
    page.select_option("#replay-rate", "200")
    expect_readings(page, recorded)
    page.locator("#scrub").fill("40")
    page.keyboard.press("r")
    expect(page.locator("#age")).to_have_text("41 ticks")
    page.keyboard.press("Escape")
    expect_readings(page, twin)

    page.set_viewport_size({"width": 390, "height": 844})
    new_bug(page, "#new-world", "frozen", 1)
    command(page, "step", ticks=3600)
    expect(page.locator("#epitaph")).to_contain_text("It starved at tick")
    overflowing = "(panels) => panels.filter((p) => p.scrollWidth > p.clientWidth).map((p) => p.className)"
    assert page.locator(".panel").evaluate_all(overflowing) == []
    new_bug(page, "#another", "scripted", 2)
    expect(page.locator("#epitaph")).to_be_hidden()
    expect(page.locator("#action")).not_to_have_text("none yet")
