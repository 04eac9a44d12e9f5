"""What a viewer is told after an absence, and the way back from an extinction."""

import shutil

from playwright.sync_api import expect

from tests.helpers import CLASSIC
from tests.page.actions import PHONES, click, command, layout_faults, step


def test_a_cut_line_brings_the_news_in_order_and_a_click_keeps_it(serve, visit):
    server = serve("--seed", 1, "--scale", 0.5, "--paused")
    page = visit(server.url)
    step(page, 100)
    expect(page.locator("#world-line")).to_contain_text("tick 100")
    # The page's own socket is closed, and its next is turned away until the line is mended.
    page.evaluate("""() => {
        const { send } = WebSocket.prototype;
        T.link.path = "/nowhere";
        WebSocket.prototype.send = function () { this.close(); };
        T.link.tell({});
        WebSocket.prototype.send = send;
    }""")
    expect(page.locator("#trouble")).to_contain_text("Reconnecting")
    other = visit(server.url)
    step(other, 1500)
    command(other, "cull", guild="hunters")
    command(other, "set", rules={"food.energy": 31})
    page.evaluate("T.link.path = '/ws'")
    page.get_by_text("While you were away").click()
    items = page.locator("#news li")
    expect(items.last).to_contain_text("food.energy")
    assert "cull" in items.nth(-2).inner_text().lower()
    told = items.all_inner_texts()
    items.first.get_by_role("button").click()
    expect(page.locator("#scrub-value")).to_contain_text("of 1,600")
    click(page, "Back to now")
    expect(page.locator("#timeline")).to_be_hidden()
    assert items.all_inner_texts() == told
    expect(items.first).to_be_visible()


def test_a_replaced_world_is_offered_back_in_any_world(serve, visit):
    server = serve(*CLASSIC, "--paused")
    for name, module, unit in (("", "terrarium", "tick"), ("life", "life", "generation")):
        page = visit(f"{server.url}/{name}", module=module)
        expect(page.locator(".identity")).to_contain_text(f"{unit} 0", ignore_case=True)
        before = server.status(name)
        page.goto("about:blank")
        with server.viewer(name and f"/{name}") as other:
            for seed in (5,) if name else (5, 6):  # the terrarium finds the viewer's own among several
                other.command("new", seed=seed, **({"random_fill": 0.3} if name else {}))
        page.goto(f"{server.url}/{name}")
        expect(page.locator("#toasts")).to_contain_text("while you were away")
        expect(page.locator("#toasts")).to_contain_text(
            f"{'' if name else 'seed ' + str(before['seed']) + '”, '}as it was at {unit} 0"
        )
        click(page, "Bring it back")
        expect(page.locator("#toasts")).not_to_contain_text("while you were away")


def test_a_killed_servers_viewer_is_told_that_time_went_back(serve, visit, data_folder, tmp_path):
    server = serve(*CLASSIC, "--paused")
    server.process.terminate()
    server.process.wait()
    shutil.copytree(data_folder, tmp_path / "last save")
    server = serve("--paused")
    page = visit(server.url)
    step(page, 500)
    expect(page.locator("#world-line")).to_contain_text("tick 500")
    server.process.kill()
    server.process.wait()
    shutil.rmtree(data_folder)  # in case an autosave got in first
    shutil.copytree(tmp_path / "last save", data_folder)
    serve("--port", server.port, "--paused")
    expect(page.locator("#toasts")).to_contain_text("Time went back, from tick 500 to 0.")


def test_before_the_fall_is_before_the_change_that_caused_it(serve, visit):
    page = visit(serve(*CLASSIC, "--paused", "--set", "pop.injectFloor=0").url)
    step(page, 1500)
    command(page, "set", rules={"food.spawnPerTick": 0})
    step(page, 4000)
    expect(page.locator("#extinct")).to_be_visible()
    assert layout_faults(page, PHONES, "L.faults()") == {}
    click(page, "Rewind to before the fall")
    expect(page.locator("#toasts")).to_contain_text("at tick 1,500: food.spawnPerTick was set to 0")
    page.wait_for_function("T.model.counts.pop > 0 && T.model.about.rules['food.spawnPerTick'] > 0")
