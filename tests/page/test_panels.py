"""The chosen creature is always in view, whatever the window and whichever panels are open."""

import pytest
from playwright.sync_api import expect

from tests.page.actions import click, command

UNCOVERED = """() => {
    const pose = T.selection.pose();
    const [x, y] = pose ? [T.camera.screenX(pose.x), T.camera.screenY(pose.y)] : [-1, -1];
    const around = [[-14, 0], [14, 0], [0, -14], [0, 14]];
    return around.every(([dx, dy]) => document.elementFromPoint(x + dx, y + dy)?.id === "stage");
}"""
CLIPPED = "[...document.querySelectorAll('.dock .slider span')].filter((s) => s.scrollWidth > s.clientWidth).length"
SIZES = [(1440, 900), (1280, 800), (1024, 700), (844, 390), (915, 412), (375, 553), (390, 844)]


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_no_panel_covers_the_creature_or_its_death_notice(width, height, visit, server):
    page = visit(server.url, width, height, reduced_motion="reduce")
    assert page.evaluate(CLIPPED) == 0
    page.keyboard.press("n")
    expect(page.locator("#net")).to_be_in_viewport(ratio=0.99)
    for keys, buttons in (("", []), ("", ["Family"]), ("s", []), ("f", ["Causes"]), ("c", []), ("s", [])):
        page.keyboard.type(keys)
        click(page, *buttons)
        page.wait_for_function(UNCOVERED)
        assert page.evaluate("Math.min(T.framing.clearing.width, T.framing.clearing.height)") >= 96

    command(page, "cull", id=page.evaluate("T.selection.id"))
    for _ in range(2):
        expect(page.locator("#obituary")).to_be_in_viewport(ratio=0.99)
        page.wait_for_function(UNCOVERED)
        page.keyboard.press("s")
    expect(page.locator("#study")).to_be_hidden()


def test_n_never_picks_a_creature_that_a_panel_hides(visit, server):
    page = visit(server.url, 1280, 800)
    click(page, "Study")
    page.keyboard.press("n")
    expect(page.locator("#creature-name")).to_contain_text("er #")
    for _ in range(20):
        page.keyboard.press("n")
        assert page.evaluate(
            "T.framing.shows(T.camera.screenX(T.selection.pose().x), T.camera.screenY(T.selection.pose().y),"
            " { margin: 0 })"
        )
