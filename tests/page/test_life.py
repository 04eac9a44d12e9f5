from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.page.actions import serious_findings, tool
from tests.page.test_controls import DROP

LIT = """([x, y]) => {
  const { left, top, zoom } = T.viewport;
  const context = document.getElementById("stage").getContext("2d");
  return context.getImageData(left + (x + 0.5) * zoom, top + (y + 0.5) * zoom, 1, 1).data[1] > 180;
}"""


@pytest.fixture
def server(serve):
    return serve("--paused", "--scale", 0.5)


@pytest.fixture
def page(visit, server):
    page = visit(f"{server.url}/life", module="life")
    expect(page.locator("#population")).to_have_text("0")
    return page


def at(page, x, y):
    return page.evaluate(
        "([x, y]) => ['left', 'top'].map((side, i) => T.viewport[side] + ([x, y][i] + 0.5) * T.viewport.zoom)", [x, y]
    )


def drag(page, start, end, button="left"):
    page.mouse.move(*at(page, *start))
    page.mouse.down(button=button)
    page.mouse.move(*at(page, *end))
    page.mouse.up(button=button)


def test_a_tool_call_changes_the_canvas_and_every_pages_feed(page, server, visit):
    expect(page.locator("#activity")).to_be_hidden()
    assert not page.evaluate(LIT, [80, 50])
    tool(server, "place_pattern", rle="#C <img src=x onerror=alert(1)>\n3o!", x=80, y=50)
    page.wait_for_function(LIT, arg=[80, 50])
    expect(page.locator("#activity li.done")).to_contain_text("place_pattern rle=#C <img src=x")
    tool(server, "advance")
    page.wait_for_function(f"({LIT})([81, 49]) && !({LIT})([80, 50])")

    with ThreadPoolExecutor() as apart:
        # One takes 4 s, which a busy machine's browser may miss.
        advances = apart.submit(all, (tool(server, "advance", generations=100) for _ in range(8)))
        page.get_by_label("Pause").click()
    assert not advances.result()
    expect(page.locator("#activity li.failed")).to_contain_text("Someone paused")

    token = tool(server, "game_register")["agentToken"]
    tool(server, "game_status", token=token)
    tool(server, "advance", generations=0)
    for shown in (page, visit(server.url), visit(f"{server.url}/game/board", ready=False, module="board")):
        expect(shown.locator("#activity li.failed").first).to_contain_text("greater than or equal to 1")
        assert token not in shown.content()
    assert serious_findings(page) == []


def test_drawing_patterns_and_files(page, server, serve, tmp_path):
    population = page.locator("#population")
    drag(page, (10, 10), (29, 10))
    expect(population).to_have_text("20")
    drag(page, (13, 10), (29, 10), "right")
    expect(population).to_have_text("3")
    left = page.evaluate("T.viewport.left")
    drag(page, (40, 40), (50, 40), "middle")
    assert page.evaluate("T.viewport.left") > left + 50
    page.mouse.wheel(0, -500)
    page.wait_for_function("T.viewport.zoom > 12")
    page.click("#fit")
    page.click("#step")
    expect(page.locator("#generation")).to_have_text("1")
    page.click("#show-patterns")
    with page.expect_download() as download:
        page.click("#export")
    assert download.value.path().read_text() == "x = 1, y = 3, rule = B3/S23\no$o$o!\n"
    page.keyboard.press("Escape")

    page.evaluate("""() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", ".O\\r\\n..O\\r\\nOOO");
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }""")
    expect(population).to_have_text("8")
    (tmp_path / "high.rle").write_text("x = 2, y = 2, rule = B36/S23\n2o$2o!", "utf-16")
    page.evaluate(DROP, ["high.rle", list((tmp_path / "high.rle").read_bytes())])
    expect(page.locator("#toasts")).to_contain_text("The pattern is for the rule B36/S23")
    page.get_by_role("button", name="Open it on its own board").click()
    expect(page.locator("#board-line")).to_contain_text("B36/S23")
    page.get_by_role("button", name="Bring it back").click()
    expect(population).to_have_text("8")

    before = server.status("life")["state_hash"]
    server.process.terminate()
    server.process.wait()
    assert serve("--paused").ready("life").status("life")["state_hash"] == before


def test_the_feed_shows_a_lists_values_and_covers_no_world(server, visit):
    tool(server, "set_cells", alive=[[3, 4]], dead=[[x, 0] for x in range(9)])
    page = visit(f"{server.url}/life", 390, 844, module="life")
    page.get_by_text("Agent activity").click()
    expect(page.locator("#activity li")).to_contain_text("alive=[[3,4]] dead=(9 items)")
    page.wait_for_function(
        "T.viewport.top + T.viewport.rows * T.viewport.zoom <= document.querySelector('#activity').offsetTop"
    )


def test_a_ready_made_pattern_can_be_taken_back(page):
    drag(page, (10, 10), (12, 10))
    expect(page.locator("#population")).to_have_text("3")
    page.keyboard.press("p")
    page.get_by_role("button", name="Acorn").click()
    expect(page.locator("#population")).to_have_text("10")
    expect(page.locator("#toasts")).to_contain_text("as it was at generation 0")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#population")).to_have_text("3")
