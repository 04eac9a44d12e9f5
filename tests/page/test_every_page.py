"""One look and one navigation, on a desk and on a phone."""

import pytest
from playwright.sync_api import expect

from terrarium.evidence.live import serving
from tests.page.actions import serious_findings

PAGES = {
    "/": "terrarium",
    "/life": "life",
    "/forager": "forager",
    "/island": "island",
    "/pen": "pen",
    "/game/board": "board",
}
CUT_OFF = """() => [...document.querySelectorAll("header button, footer button, footer input")]
  .filter((each) => each.checkVisibility())
  .filter((each) => {
    const box = each.getBoundingClientRect();
    return box.left < 0 || box.right > innerWidth || box.bottom > innerHeight;
  })
  .map((each) => each.outerHTML)"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--paused", "--scale", 0.5) as server:
        yield server.ready()


@pytest.mark.parametrize("path", PAGES)
def test_it_fits_is_accessible_and_leads_to_the_others(path, server, home, visit):
    opened = {folder.name for folder in home.iterdir() if folder.is_dir()}
    page = visit(server.url + path, ready=path != "/game/board", module=PAGES[path], reduced_motion="reduce")
    page.get_by_label("Other worlds").click()
    assert page.locator("#worlds a").evaluate_all("(links) => links.map((link) => link.pathname)") == list(PAGES)
    expect(page.locator("#worlds [aria-current]")).to_have_js_property("pathname", path)
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate("document.getAnimations().length") == 0
    assert serious_findings(page) == []
    # A world has no folder, and so no thread, until its own page is opened.
    assert len({folder.name for folder in home.iterdir() if folder.is_dir()} - opened) == (path != "/")
