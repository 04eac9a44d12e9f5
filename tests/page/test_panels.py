"""The layout's rule: nothing covers or cuts off a control, the net or the chosen creature, and no control moves."""

from playwright.sync_api import expect

from tests.page.actions import PHONES, SIZES, click, command, layout_faults, learn_layout_rule, serious_findings, tool

PHONE = {"has_touch": True, "is_mobile": True}


def test_no_choice_of_panels_covers_anything_in_a_running_world(serve, visit):
    server = serve("--scale", 0.5, "--seed", 1)
    tool(server, "terrarium_status")
    page = visit(server.url + "/?lesson=predators", reduced_motion="reduce")
    expect(page.locator("#lesson")).to_contain_text("Confirm my prediction")
    click(page, "Study")
    expect(page.locator("#guide")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator("#activity")).to_be_visible()
    assert layout_faults(page, SIZES, "L.faultsOfPanels(T)") == {}
    assert not page.evaluate("T.model.run.paused")


def test_every_topic_fits_and_a_death_moves_nothing(visit, server):
    page = visit(server.url, 1280, 800, reduced_motion="reduce")
    page.keyboard.type("ns")
    for tab in page.locator("#study-tabs button").all():
        tab.click()
        expect(page.locator(f"#{tab.get_attribute('data-page')}:not(.stale)")).to_be_visible()
        assert layout_faults(page, [(1200, 600), *PHONES[:2]], "L.faults()") == {}
    click(page, "Its brain")
    before = page.locator("#net").bounding_box()
    command(page, "cull", id=page.evaluate("T.selection.id"))
    expect(page.locator("#obituary")).to_be_in_viewport(ratio=0.99)
    assert page.locator("#net").bounding_box() == before
    assert layout_faults(page, PHONES) == {}


def test_a_button_stays_under_the_finger_that_opens_its_panel(visit, server):
    page = visit(server.url, *PHONES[0], **PHONE)
    learn_layout_rule(page)
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        for button in ("#show-view", "#show-study") * 2:
            moved = "(id) => L.movedBy(() => document.querySelector(id).click(), 'nav > button, .dock button')"
            assert page.evaluate(moved, button) == []
        for _ in range(2):
            page.keyboard.press("Escape")


def test_on_a_phone_a_tap_outside_closes_view_or_the_menu_and_keeps_the_creature(visit, server):
    page = visit(server.url, 390, 844, **PHONE)
    expect(page.locator("#hint")).to_contain_text("Tap a creature")
    page.keyboard.press("n")
    page.locator("#inspector").get_by_role("button", name="Follow").tap()
    chosen = page.evaluate("T.selection.id")
    for button, opened in (("#show-view", "#view"), ("[data-opens=worlds]", "#worlds")):
        page.tap(button)
        expect(page.locator(opened)).to_be_visible()
        page.touchscreen.tap(20, 150)
        expect(page.locator(opened)).to_be_hidden()
        assert page.evaluate("[T.selection.id, T.selection.following]") == [chosen, True]
    assert "hover" not in page.locator("main").inner_text().lower()


def test_esc_closes_one_thing_at_a_time_from_the_top(page):
    page.keyboard.type("nsc")
    click(page, "View")
    assert serious_findings(page) == []
    click(page, "Other worlds")
    layers = ["#worlds", "#view", "#charts", "#study", "#inspector"]
    while layers:
        expect(page.locator(layers[0])).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator(layers.pop(0))).to_be_hidden()
    click(page, "Study", "Tools", "Sow plants")
    page.keyboard.press("Escape")
    expect(page.locator("[data-brush=sow]")).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#study")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#show-study")).to_be_focused()


def test_a_list_waits_while_the_pointer_aims_at_it_and_keeps_the_keyboards_place(page):
    click(page, "Study", "Causes")
    command(page, "set", rules={"food.energy": 31})
    newest = page.locator("#feed li").first
    expect(newest).to_contain_text("food.energy")
    button = newest.get_by_role("button")
    button.hover()
    page.mouse.down()
    held = button.element_handle()
    command(page, "step", ticks=10)
    command(page, "cull", guild="hunters")
    expect(page.locator("#count-hunters")).to_have_text("0")
    page.evaluate("T.study.pages.renew()")
    command(page, "ping")
    assert held.evaluate("(button) => button.isConnected")
    page.mouse.move(700, 400)
    page.mouse.up()
    expect(newest).not_to_contain_text("food.energy")

    page.keyboard.press("Tab")
    page.locator("#feed li", has_text="to 31").get_by_role("button").focus()
    command(page, "set", rules={"food.energy": 32})
    expect(page.locator("#feed")).to_contain_text("to 32")
    expect(page.locator("#feed li", has_text="to 31").get_by_role("button")).to_be_focused()


def test_notices_show_one_at_a_time_and_an_offer_outlasts_the_rest(page):
    page.evaluate("""async () => {
        const { toast, complain } = await import("/static/js/toasts.js");
        toast("An offer", { action: ["Take it", () => {}] });
        toast("Drama", { tone: "dramatic" });
        complain("A refusal");
    }""")
    for text in ("A refusal", "An offer", "Drama"):
        expect(page.locator("#notices .pill:visible")).to_contain_text([text])
        expect(page.locator("#notices .pill:visible")).to_have_count(1)
        click(page, "Dismiss")


def test_n_never_picks_a_creature_that_a_panel_hides(visit, server):
    """All in one turn of the page, before Study's code has come and before the camera can come to the rescue."""
    hidden = """() => {
        document.querySelector("#show-study").click();
        const picks = Array.from({ length: 40 }, () => {
            dispatchEvent(new KeyboardEvent("keydown", { key: "n" }));
            const { x, y } = T.selection.pose();
            return [T.selection.id, document.elementFromPoint(T.camera.screenX(x), T.camera.screenY(y)).id];
        });
        return Object.values(Object.fromEntries(picks));
    }"""
    page = visit(server.url, 1280, 800)
    page.wait_for_function("T.model.flock.count > 0")
    assert page.evaluate(hidden) == ["stage"] * 40
