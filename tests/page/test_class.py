"""A teacher and pupils in real browsers; lessons alone; shared links; and all of it behind a proxy."""

from playwright.sync_api import expect

from terrarium.evidence.live import CHROMIUM_FLAGS, find_chromium, serving
from terrarium.lessons.shelf import SHIPPED
from tests.helpers import CLASSIC
from tests.page.actions import command, serious_findings, step
from tests.test_class import Class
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
            pupil.get_by_role("button", name="Next: run").click()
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
        expect(door.locator(".notices")).to_contain_text("Your teacher has paused the class.")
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
        assert server.process.wait() == 0
        assert list((data_folder / "classes").iterdir()) == []


def test_a_lesson_runs_alone_and_keeps_ones_own_world(serve, visit, data_folder):
    short_lesson(data_folder)
    server = serve(*CLASSIC, "--paused")
    page, own = visit(server.url), server.status()["hash"]
    page.get_by_label("Other worlds").click()
    page.get_by_role("button", name="Lessons").click()
    page.get_by_role("button", name="Short").click()
    page.get_by_role("button", name="Next: run").click()
    expect(page.locator("#lesson")).to_contain_text("Make your prediction first")
    page.get_by_label("only with mutation on").check()
    page.get_by_role("button", name="Next: run").click()
    for group in ("Mutation off", "Mutation on"):
        page.get_by_role("button", name=f"Run “{group}”").click()
        expect(page.get_by_label(f"How far {group}")).to_have_js_property("value", 200)
    page.reload()
    page.get_by_role("button", name="Look", exact=True).click()
    expect(page.locator(".pooled")).to_contain_text("Mutation off: 8.5 at tick 200")
    assert own in [card["hash"] for card in cards(server)]


def test_a_link_asks_first_and_gives_a_friend_the_very_same_world(serve, visit, tmp_path):
    server = serve("--seed", 4, "--scale", 0.5, "--set", "food.energy=45.5", "--paused")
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
