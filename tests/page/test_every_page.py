"""One look and one navigation, on a desk and on a phone."""

import pytest
from playwright.sync_api import expect

from terrarium.evidence.live import serving
from tests.page.actions import SIZES, layout_faults, serious_findings, tool

PAGES = {
    "/": "terrarium",
    "/life": "life",
    "/forager": "forager",
    "/island": "island",
    "/pen": "pen",
    "/game/board": "board",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--scale", 0.5) as server:
        tool(server.ready(), "terrarium_status")  # so that every page has the agents' feed
        yield server


@pytest.mark.parametrize("path", PAGES)
def test_it_fits_is_accessible_and_leads_to_the_others(path, server, home, visit):
    opened = {folder.name for folder in home.iterdir() if folder.is_dir()}
    page = visit(server.url + path, ready=path != "/game/board", module=PAGES[path], reduced_motion="reduce")
    page.get_by_label("Other worlds").click()
    assert page.locator("#worlds a").evaluate_all("(links) => links.map((link) => link.pathname)") == list(PAGES)
    expect(page.locator("#worlds [aria-current]")).to_have_js_property("pathname", path)
    assert serious_findings(page) == []
    page.keyboard.press("Escape")
    expect(page.locator("#worlds")).to_be_hidden()
    expect(page.locator("#activity")).to_be_visible()
    assert layout_faults(page, SIZES) == {}
    page.click("#activity summary")
    assert layout_faults(page, reversed(SIZES)) == {}
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("document.getAnimations().length") == 0
    assert serious_findings(page) == []
    # A world has no folder, and so no thread, until its own page is opened.
    assert len({folder.name for folder in home.iterdir() if folder.is_dir()} - opened) == (path != "/")
