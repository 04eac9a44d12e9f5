"""The library's dialog, and the acts that replace a world."""

import json

import pytest
from playwright.sync_api import expect

from terrarium.habitats import WORLDS
from tests.helpers import CLASSIC
from tests.page.actions import command, serious_findings
from tests.page.test_board import queue
from tests.test_library import cards


@pytest.mark.parametrize("world", WORLDS)
def test_a_double_click_makes_one_world_and_the_library_has_the_last(world, serve, visit):
    name = "" if world == "terrarium" else world
    server = serve(*CLASSIC, "--paused")
    page = visit(f"{server.url}/{name}", 390, 844, module=world)
    before = server.status(name)
    page.click("#new-world")
    if world == "life":
        page.fill("#fill", "30")
    page.get_by_role("button", name="Create").dblclick()
    expect(page.locator("#toasts")).to_contain_text("is in the library")
    page.click("#show-library")
    expect(page.locator("#library .card")).to_have_count(1)
    page.wait_for_function("document.querySelector('#library img').naturalWidth > 0")
    assert serious_findings(page) == []
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()
    page.click("#library .picture")
    expect(page.locator("#world-name")).to_have_text("pinned")
    expect(page.locator("#library")).to_be_hidden()
    assert server.status(name) == before


def test_naming_pinning_copying_and_deleting_can_be_undone(page, server):
    command(page, "new", seed=1)
    page.click("#show-library")
    names = page.get_by_role("dialog").get_by_label("Name")
    names.fill("<b>mine</b>")
    names.press("Enter")
    expect(page.locator("#library-news")).to_contain_text("Renamed to “<b>mine</b>”")
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()
    page.get_by_role("button", name="Duplicate").dblclick()
    expect(names).to_have_count(2)
    page.get_by_role("button", name="Delete", exact=True).first.dblclick()
    expect(names).to_have_count(1)
    expect(names).to_have_value("<b>mine</b> (copy)")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(names).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").first.click()
    assert download.value.suggested_filename.endswith("-tick-8000.terrarium")


def test_a_slow_click_on_pin_after_typing_counts_and_both_show_in_the_masthead(page, server):
    page.click("#show-library")
    page.get_by_role("button", name="Keep a copy").click()
    page.get_by_role("button", name="Pinned").click()
    pin = page.get_by_role("button", name="Pin", exact=True)
    pin.hover()
    page.get_by_role("dialog").get_by_label("Name").fill("<i>mine</i>")
    with page.expect_response(lambda response: response.url.endswith("/api/library")):
        page.mouse.down()
    expect(page.locator("#world-name")).to_have_text("<i>mine</i>")
    page.mouse.up()
    expect(page.locator("#world-name")).to_have_text("<i>mine</i> · pinned")
    expect(page.get_by_role("button", name="Pinned")).to_be_visible()


def test_watching_a_practice_run_says_how_to_return(page, server):
    before = server.status()
    queue(f"{server.url}/game", "/experiment", {"challenge": "bloom", "ticks": 50})
    page.goto(f"{server.url}/game/board")
    page.get_by_role("button", name="Watch").click(timeout=90_000)
    page.get_by_role("button", name="Back to my world").click()
    expect(page.locator("#world-line")).to_contain_text("tick 8,000")
    assert (server.status(), cards(server)) == (before, [])


def test_a_creature_file_given_to_load_can_be_undone_and_a_bad_one_is_named(page, server, mature, tmp_path):
    before, file = server.status(), tmp_path / "creature.json"
    text = command(page, "export", what="creature", id=int(mature("wild").creatures()["id"][0]))["text"]
    file.write_text(text[:500])
    page.set_input_files("#file", file)
    expect(page.locator("#toasts")).to_contain_text("not a whole creature file")
    file.write_text(json.dumps(json.loads(text) | {"name": "Zoë"}, ensure_ascii=False), "cp1252")
    page.set_input_files("#file", file)
    expect(page.locator("#toasts")).to_contain_text("not UTF-8")
    file.write_text(text)
    page.set_input_files("#file", file)
    expect(page.locator("#toasts")).to_contain_text("Released 10")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#toasts")).to_contain_text("is in the library")
    assert server.status() == before


def test_two_files_get_a_sentence(page):
    page.evaluate("""() => {
      const dataTransfer = new DataTransfer();
      for (const name of "ab") dataTransfer.items.add(new File([name], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    expect(page.locator("#toasts")).to_contain_text("2 files, and none was loaded")


def test_life_takes_no_word_for_a_pattern_and_clears_once(serve, visit, tmp_path):
    server = serve(*CLASSIC, "--paused")
    page = visit(f"{server.url}/life", module="life")
    for text in ("bob", "bob$2bo$3o!"):
        page.evaluate(
            """(text) => {
              const clipboardData = new DataTransfer();
              clipboardData.setData("text/plain", text);
              dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
            }""",
            text,
        )
    expect(page.locator("#toasts")).to_contain_text("does not look like a pattern")
    expect(page.locator("#population")).to_have_text("5")
    page.dblclick("#clear")
    expect(page.locator("#population")).to_have_text("0")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#population")).to_have_text("5")
    (tmp_path / "row.rle").write_text("3o!")
    page.set_input_files("#file", tmp_path / "row.rle")
    expect(page.locator("#population")).to_have_text("3")


def test_the_pen_drops_once_for_a_double_click(serve, visit):
    server = serve(*CLASSIC, "--paused")
    page = visit(f"{server.url}/pen", module="pen")
    before = server.status("pen")["objects"]
    page.fill("#drop-text", "a campfire")
    page.get_by_role("button", name="Drop", exact=True).dblclick()
    expect(page.locator("#drop-text")).to_have_value("")
    assert server.status("pen")["objects"] == before + 1
    expect(page.locator("#toasts")).to_be_empty()
