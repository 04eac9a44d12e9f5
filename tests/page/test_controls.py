"""The dock, the keys, and worlds coming and going."""

import re

from playwright.sync_api import expect

from terrarium import World
from tests.helpers import CLASSIC, saved, world
from tests.page.actions import step

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_r_steps_and_space_plays_even_from_a_slider_or_a_clicked_button(page, server):
    page.keyboard.press("r")
    expect(page.locator("#world-line")).to_contain_text("tick 8,001")
    page.get_by_label("Mutation", exact=True).focus()
    page.keyboard.press("Space")
    expect(page.locator("#speed-value")).to_have_text(re.compile(r"1×.* [1-9]\d* ticks/s"))
    page.get_by_role("button", name="View").click()
    page.get_by_role("button", name="Trails").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.get_by_role("button", name="Trails")).to_have_attribute("aria-pressed", "false")


def test_sliders_work_by_keyboard_and_every_tab_follows(page, visit, server):
    other = visit(server.url)
    page.get_by_label("Speed").press("End")
    page.get_by_label("Food growth").press("Home")
    page.get_by_label("Mutation", exact=True).press("ArrowRight")
    for name, text, position in (("speed", "max", "10"), ("food", "0 a tick", "0"), ("mutation", "12%", "0.12")):
        expect(other.locator(f"#{name}-value")).to_contain_text(text)
        expect(other.locator(f"#{name}")).to_have_value(position)


def test_the_overlay_lists_the_keys(page):
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Step one tick")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_new_world_and_the_old_one_back(page, server):
    before = server.status()
    page.get_by_role("button", name="New world").click()
    page.get_by_label("Seed", exact=True).fill("r2d2")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#new-error")).to_contain_text("whole number")
    page.get_by_label("Seed", exact=True).fill(" 1,234 ")
    page.get_by_label("Preset").select_option("classic")
    page.get_by_label("Size", exact=True).select_option("2")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#world-line")).to_have_text("classic · seed 1234 · tick 0")
    assert page.evaluate("[T.model.counts.pop, T.model.history.tick]") == [280, [0]]
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#world-line")).to_have_text("wild · seed 11 · tick 8,000")
    assert server.status() == before


def test_save_and_load(page, server):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert World.load(download.value.path()).snapshot()["hash"] == server.status()["hash"]
    step(page, 30)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load").click()
    chooser.value.set_files(download.value.path())
    expect(page.locator("#toasts")).to_contain_text("Loaded")
    expect(page.locator("#world-line")).to_contain_text("tick 8,000")


def test_a_dropped_file_loads_and_a_bad_one_says_why_with_its_name_as_text(page, tmp_path):
    page.evaluate(DROP, ["<img src=x onerror=boom()>", list(b"junk")])
    expect(page.locator("#toasts")).to_contain_text(
        "<img src=x onerror=boom()> was not loaded. This is not a Terrarium"
    )
    page.evaluate(DROP, ["a.terrarium", list(saved(world(seed=8, scale=0.55), tmp_path / "a").read_bytes())])
    expect(page.locator("#world-line")).to_contain_text("classic · seed 8")


def test_a_visitor_cannot_touch_the_controls_and_the_owner_can(serve, visit):
    server = serve(*CLASSIC, "--paused", "--host", "127.1")
    expect(visit(server.url).get_by_role("button", name="Step")).to_be_disabled()
    owner = visit(f"{server.url}/?token={server.token}")
    assert server.token not in owner.url
    owner.reload()
    owner.get_by_role("button", name="Step").click()
    expect(owner.locator("#world-line")).to_contain_text("tick 1")
