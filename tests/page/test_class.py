"""A teacher and pupils in real browsers; lessons alone; shared links; and all of it behind a proxy."""

import contextlib
import re

import pytest
from playwright.sync_api import expect

from terrarium.evidence.live import CHROMIUM_FLAGS, find_chromium, serving, wait_for
from terrarium.lessons.shelf import SHIPPED
from tests.helpers import CLASSIC, ROOT
from tests.page.actions import SIZES, click, command, layout_faults, serious_findings, step
from tests.test_class import Class, limit_files, unpack
from tests.test_library import cards
from tests.test_proxy import NAME, behind_nginx

MARKUP = "<img src=x onerror=boom()>"


def short_lesson(data):
    (data / "lessons").mkdir(parents=True)
    text = (SHIPPED / "variation.toml").read_text("utf-8").replace("ticks = 8000", "ticks = 200")
    (data / "lessons" / "short.toml").write_text(text.replace("Natural selection needs variation", "Short"), "utf-8")


def join(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join").dblclick()
    expect(page.locator("#lesson summary")).to_contain_text(name)
    return page


def test_a_teacher_takes_three_pupils_through_a_lesson(visit, data_folder):
    short_lesson(data_folder)
    with serving(data_folder, teaching=True) as server:
        teacher = visit(f"{server.url}/teacher?token={server.token}", module=None)
        expect(teacher.locator("#invite")).to_contain_text("Join: ")
        link = f"{server.url}/?code={teacher.locator('#invite').inner_text()[-6:]}"
        teacher.click("#pause")  # three worlds drawn without a graphics card would crowd a small machine
        door = visit(link, 390, 844, module=None, has_touch=True)
        assert serious_findings(door) == []
        pupils = [join(door, MARKUP), *(join(visit(link, 900, 600, module=None), name) for name in ("Bo", "Cy"))]
        expect(teacher.locator(".tile b")).to_have_text([MARKUP, "Bo", "Cy"])

        teacher.click("#hand-out")
        teacher.locator("dialog select").first.select_option("short")
        teacher.get_by_role("button", name="Hand it out").click()
        teacher.get_by_role("button", name="Let them go on").click()
        for pupil in pupils:
            pupil.get_by_label("only with mutation on").check()
            pupil.get_by_role("button", name="Confirm my prediction").click()
            pupil.get_by_role("button", name="Run to tick 200").click()
        for pupil in pupils:
            expect(pupil.get_by_role("button", name="Finished")).to_be_visible()
            expect(pupil.locator("#world-line")).to_contain_text("tick 200")
        expect(door.locator("#mutation")).to_be_disabled()
        expect(door.locator("#show-library")).to_be_hidden()
        door.get_by_role("button", name="Look", exact=True).click()
        for page in (door, teacher):
            expect(page.locator(".pooled")).to_contain_text("Mutation off: 8.5 (8.5 to 8.5 in 2 worlds) at tick 200")
            assert serious_findings(page) == []
        for page in (pupils[1], teacher):
            assert layout_faults(page, [*SIZES[:4], (1024, 768)]) == {}
        expect(teacher.locator("#votes b")).to_have_text(["0", "3", "0", "0"])

        door.get_by_role("button", name="Explain", exact=True).click()
        door.get_by_label("Why did size change").fill("Nothing to choose from")
        expect(door.locator("#lesson")).to_contain_text("Saved.")
        door.close()
        door = door.context.new_page()  # as after a closed lid
        door.goto(f"{server.url}/world")
        door.get_by_role("button", name="Go on as").click()
        expect(door.get_by_label("Why did size change")).to_have_value("Nothing to choose from")

        teacher.click("#pause")
        expect(door.locator("#notices")).to_contain_text("Your teacher has paused the class.")
        teacher.locator(".tile").first.click()
        with teacher.context.expect_page() as projected:
            teacher.get_by_role("link", name="Project it").click()
        expect(projected.value.locator("#lesson summary")).to_contain_text(MARKUP)
        projected.value.close()
        teacher.get_by_role("button", name="Reunite").click()
        other = visit(server.url, module=None)
        other.get_by_label("Code").fill(teacher.locator(".invitation .code").inner_text())
        other.get_by_role("button", name="Join").click()
        expect(other.locator("#world-line")).to_contain_text("tick 200")
        expect(door.locator("#error")).to_contain_text("moved to another device")

        teacher.keyboard.press("Escape")
        teacher.click("#end")
        teacher.get_by_role("button", name="End, and delete").click()
        expect(other.locator("#trouble")).to_have_text("The class has ended, and its data is deleted.")
        assert server.process.wait() == 0
        assert list((data_folder / "classes").iterdir()) == []


@pytest.fixture
def room(data_folder):
    unpack(data_folder, "lessons")
    with serving(data_folder, teaching=True) as server:
        room = Class(server)
        room.teach("POST", "/handout", {"lesson": "small"})
        yield room


def answers_in(room, handout):
    row = next(row for row in room.rows() if row["handout"] == str(handout))
    return row["answer1"], row["answer2"]


def test_answers_outlast_second_tabs_outages_reloads_and_hand_outs(room, visit):
    phone = join(visit(f"{room.server.url}/?code={room.code}", 390, 640, module=None), "Ada")
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.click("#play")
    expect(phone.locator("#toasts")).to_contain_text("Make your prediction first")
    expect(phone.locator("#play")).to_have_attribute("aria-label", "Play")
    phone.get_by_label("Lean", exact=True).check()
    click(phone, "Confirm my prediction", "Predict")
    expect(phone.get_by_label("Rich", exact=True)).to_be_disabled()
    status = phone.locator("#lesson .status")
    expect(status).to_have_text("Saved.")

    stale = phone.context.new_page()
    stale.goto(room.server.url)
    stale.get_by_role("button", name="Go on as").click()
    click(stale, "Explain")
    stale.route("**/api/class/**", lambda route: route.abort())
    click(phone, "Explain")
    phone.get_by_label("Why?").fill("Newer")
    phone.get_by_label("What else").fill("Untouched")
    expect(status).to_have_text("Saved.")
    stale.get_by_label("Why?").fill("From the other tab")
    expect(stale.locator("#lesson .status")).to_contain_text("Not saved yet")
    stale.close()  # the first tab sends what it left
    expect(phone.get_by_label("Why?")).to_have_value("Newer\n\nFrom the other tab")
    assert answers_in(room, 1) == ("Newer\n\nFrom the other tab", "Untouched")

    id = room.teach("GET")["pupils"][0]["id"]
    teacher = visit(f"{room.server.url}/world?pupil={id}&token={room.server.token}", 500, 400, module=None)
    expect(teacher.get_by_label("What else")).to_have_value("Untouched")
    expect(teacher.get_by_label("What else")).not_to_be_editable()
    teacher.close()

    limit_files(room.server, 0)
    phone.get_by_label("What else").fill("On a full disk")
    expect(status).to_contain_text("Not saved yet")
    expect(status).to_be_in_viewport(ratio=1)
    phone.reload()
    expect(phone.get_by_label("What else")).to_have_value("On a full disk")
    phone.route("**/api/class/answers*", lambda route: route.abort())
    phone.get_by_label("What else").fill("On a full disk, and offline")
    expect(status).to_contain_text("not answering")
    limit_files(room.server)
    room.teach("POST", "/handout", {"lesson": "small"})
    expect(phone.locator("#toasts")).to_contain_text("A new lesson")
    phone.unroute_all()
    expect(status).to_have_text("Saved.")
    assert (answers_in(room, 1)[1], answers_in(room, 2)) == ("On a full disk, and offline", ("", ""))

    room.teach("PATCH", f"/pupils/{id}", {"group": 1})
    expect(phone.locator("#lesson .news")).to_contain_text("moved you to “Rich”")


OLD_AND_STRICT = """
for (const area of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, area, { get() { throw new DOMException("Access is denied.", "SecurityError"); } });
}
delete window.OffscreenCanvas;
for (const name of ["toSorted", "toReversed"]) delete Array.prototype[name];
for (const name of ["reset", "roundRect"]) delete CanvasRenderingContext2D.prototype[name];
"""


def test_an_old_browser_with_site_data_blocked_does_a_lesson_and_an_older_one_is_told(room, visit):
    page = visit("about:blank", 1024, 700, module=None)
    page.on("dialog", lambda dialog: dialog.accept())
    page.add_init_script(OLD_AND_STRICT)
    page.goto(f"{room.server.url}/?code={room.code}")
    join(page, "Ada").get_by_label("Lean", exact=True).check()
    click(page, "Confirm my prediction", "Run to tick 300")
    expect(page.get_by_role("button", name="Finished")).to_be_visible()
    page.route("**/api/class/answers*", lambda route: route.abort())
    click(page, "Explain")
    page.get_by_label("Why?").fill("Kept in the tab")
    page.reload()
    expect(page.get_by_label("Why?")).to_have_value("Kept in the tab")
    page.unroute_all()
    expect(page.locator("#lesson .status")).to_have_text("Saved.")

    page.click("#lesson summary")
    click(page, "Study")
    page.get_by_role("button", name="Rules").press("Enter")
    expect(page.locator("#knob-food\\.spawnPerTick")).to_be_disabled()
    expect(page.locator("#knob-food\\.energy")).to_be_enabled()
    click(page, "Study")
    token = page.evaluate("history.state.token")
    room.send(token, "cull", x=0, y=0, radius=2000)
    click(page, "Start afresh")
    expect(page.locator("#world-line")).to_contain_text("tick 0")

    expect(page.locator(".too-old")).to_have_count(0)
    page.add_init_script("CSS.supports = () => false")
    page.reload()
    expect(page.locator(".too-old")).to_contain_text("needs Safari 15.4")


def test_no_page_uses_a_media_query_that_safari_15_would_ignore():
    texts = {path.name: path.read_text("utf-8") for path in (ROOT / "static").rglob("*.*s")}
    assert [
        name for name, text in texts.items() if re.search(r"(@media|matchMedia)[^{;]*(width|height) *[<>]", text)
    ] == []


@pytest.mark.parametrize("world", ["", "life"])
def test_a_line_that_dies_without_closing_is_replaced(world, serve, visit):
    server, lines = serve(*CLASSIC, "--paused"), []
    page = visit("about:blank", 600, 500, module=None)
    page.clock.install()
    page.route_web_socket(
        lambda url: "activity" not in url, lambda line: lines.append((line, line.connect_to_server()))
    )
    page.goto(f"{server.url}/{world}")
    expect(page.locator("#step")).to_be_enabled()
    dead = len(lines)
    for end in lines[-1]:
        end.on_message(lambda _: None)
    wait_for(lambda: page.clock.fast_forward(2000) or len(lines) > dead)
    page.click("#step")
    expect(page.locator("#generation" if world else "#world-line")).to_contain_text("1" if world else "tick 1")
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_lesson_alone_outlasts_a_restart_keeps_its_results_and_gives_ones_world_back(visit, data_folder):
    unpack(data_folder, "lessons")
    path = data_folder / "lessons" / "small.toml"
    path.write_text(path.read_text().replace("ticks = 300", "ticks = 350\nspeed = 0.1"))
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(serving(data_folder, *CLASSIC, "--paused")).ready()
        page, own, asked = visit(server.url, 1000, 700), server.status()["hash"], []
        page.on("dialog", lambda dialog: asked.append(dialog.message) or dialog.dismiss())
        page.get_by_label("Other worlds").click()
        page.get_by_role("button", name="Lessons").click()
        page.get_by_role("button", name="Lean or rich (small)").click()
        click(page, "Confirm my prediction")
        expect(page.locator("#lesson")).to_contain_text("Make your prediction first")
        page.get_by_label("Rich", exact=True).check()
        click(page, "Confirm my prediction", "Run “Lean”")
        click(page, "Pause “Lean”")
        expect(page.get_by_role("button", name="Go on with “Lean”")).to_be_visible()

        server.process.terminate()
        server.process.wait()
        expect(page.locator("#step")).to_be_disabled()
        server = stack.enter_context(serving(data_folder, "--port", server.port)).ready()
        expect(page.locator("#step")).to_be_enabled()
        click(page, "Go on with “Lean”")
        command(page, "speed", speed="max")
        expect(page.get_by_label("How far Lean")).to_have_js_property("value", 350)
        step(page, 500)
        click(page, "Run “Lean” again")
        wait_for(lambda: page.evaluate("1") and asked)
        click(page, "Run “Rich”")
        expect(page.get_by_role("button", name="Pause “Rich”")).to_be_visible()
        command(page, "speed", speed="max")
        expect(page.get_by_label("How far Rich")).to_have_js_property("value", 350)
        page.reload()
        click(page, "Look")
        expect(page.locator(".pooled figcaption span")).to_contain_text(["at tick 350"] * 2)
        page.locator("#lesson").get_by_role("button", name="Close").click()
        expect(page.locator("#lesson")).to_be_hidden()
        assert server.status()["hash"] == own


def test_a_link_asks_first_and_gives_a_friend_the_very_same_world(serve, visit, tmp_path):
    server = serve("--preset", "wild", "--seed", 4, "--scale", 0.5, "--set", "food.energy=45.5", "--paused")
    page = visit(server.url)
    step(page, 120)
    command(page, "set", rules={"food.spawnPerTick": 3})
    step(page, 80)
    page.get_by_label("Other worlds").click()
    page.get_by_role("button", name="Share this world").click()
    query = page.get_by_label("The link").input_value().partition("?")[2]

    with serving(tmp_path / "friend", *CLASSIC, "--paused") as friend:
        own = friend.ready().status()["hash"]
        theirs = visit(f"{friend.url}/?{query}")
        expect(theirs.get_by_role("dialog")).to_contain_text("food.spawnPerTick = 3 from tick 120")
        assert friend.status()["hash"] == own
        theirs.get_by_role("button", name="Open it").click()
        expect(theirs.locator("#toasts")).to_contain_text("the very world")
        assert (friend.status(), [card["hash"] for card in cards(friend)]) == (server.status(), [own])
        theirs.goto(f"{friend.url}/?seed=1&set=food.enrgy:3")
        expect(theirs.locator("#toasts")).to_contain_text("did you mean food.energy")

    page.keyboard.press("Escape")
    command(page, "sow", x=1, y=1)
    page.get_by_label("Other worlds").click()
    page.get_by_role("button", name="Share this world").click()
    expect(page.locator("#toasts")).to_contain_text("changed by hand")


def test_the_pages_and_a_class_work_under_a_sub_path_with_tls(browser, tmp_path):
    flags = [*CHROMIUM_FLAGS, f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=find_chromium(), args=flags) as outsider:
        page, failures = outsider.new_page(ignore_https_errors=True), []
        page.on("response", lambda response: response.status == 404 and failures.append(response.url))
        with behind_nginx(tmp_path, *CLASSIC, "--paused") as (server, public):
            server.ready()
            page.goto(public)
            expect(page.locator("#banner")).to_contain_text("You are a visitor")
            page.goto(f"{public}life?token={server.token}")
            page.click("#step")
            expect(page.locator("#generation")).to_have_text("1")
            page.get_by_label("Other worlds").click()
            page.get_by_role("link", name="Science game").click()
            expect(page.locator("#challenges li").first).to_be_visible()
            page.goto("about:blank")
        with behind_nginx(tmp_path, teaching=True) as (server, public):
            page.goto(f"{public}?code={Class(server).code}")
            expect(join(page, "Ada").locator("#world-line")).to_contain_text("tick")
            assert page.url == f"{public}world"
        assert failures == []
