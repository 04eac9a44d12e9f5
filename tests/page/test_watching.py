"""The world on screen: drawing, the camera, the charts and the connection."""

import re

import msgpack
import pytest
from playwright.sync_api import expect

from terrarium.evidence.live import serving
from tests.helpers import CLASSIC
from tests.page.actions import click, command, loner, on_screen, serious_findings, step

MEAN_COLOUR = """([x, y]) => {
    const { data } = T.stage.surface.context.getImageData(x - 6, y - 6, 12, 12);
    return [0, 1].map((channel) => data.filter((_, index) => index % 4 === channel).reduce((a, b) => a + b) / 144);
}"""


def test_it_counts_the_parts_that_a_first_start_has_compiled(visit, data_folder, tmp_path):
    with serving(data_folder, environment={"NUMBA_CACHE_DIR": str(tmp_path / "empty")}) as cold:
        words = visit(cold.url, ready=False).locator("#veil-text")
        expect(words).to_contain_text("Compiling the simulation: 0 of 6 parts are done.")
        expect(words).to_contain_text(re.compile("[1-5] of 6"), timeout=120_000)


def test_hunters_are_drawn_red_and_grazers_green_where_they_are(page, mature):
    sim = mature("wild")
    creatures = sim.creatures()
    red, green = page.evaluate(MEAN_COLOUR, on_screen(page, loner(sim, creatures[creatures["diet"] > 0.8])))
    assert red > max(green, 40)
    red, green = page.evaluate(MEAN_COLOUR, on_screen(page, loner(sim, creatures[creatures["diet"] < 0.1])))
    assert green > max(red, 40)
    expect(page.locator("#count-hunters")).to_have_text(str((creatures["diet"] > 0.6).sum()))


def test_wheel_zooms_about_the_pointer_drag_pans_and_fit_returns(page):
    under = page.evaluate("T.camera.toWorld(500, 300)")
    page.mouse.move(500, 300)
    page.mouse.wheel(0, -900)
    page.wait_for_function("T.camera.zoom > 2 && T.model.flock.count < T.model.counts.pop / 3")
    page.mouse.down()
    page.mouse.move(700, 450, steps=4)
    page.mouse.up()
    assert page.evaluate("T.camera.toWorld(700, 450)") == pytest.approx(under)
    expect(page.locator("#inspector")).to_be_hidden()
    click(page, "Map")
    page.wait_for_function("T.camera.zoom === 0.5625 && T.model.flock.count === T.model.counts.pop")


def test_motion_is_interpolated_the_short_way_across_an_edge(page):
    halfway = page.evaluate("""() => {
        const flock = new T.model.flock.constructor();
        const ids = Uint32Array.of(7);
        const at = (x, heading, tick) => {
            return { ids, places: Float32Array.of(x, 5), looks: Uint8Array.of(heading, 0, 0, 0, 0), tick };
        };
        flock.update(at(2556, 250, 1), T.model.about, 1000);
        flock.update(at(4, 5, 2), T.model.about, 1033);
        flock.glide(1053);
        return [flock.x[0], flock.heading[0]];
    }""")
    assert -4 < halfway[0] < 4
    assert abs(halfway[1]) < 0.14


def test_a_huge_world_is_drawn_as_points(serve, visit):
    page = visit(serve(*CLASSIC, "--scale", 8, "--paused").url)
    lit = "T.stage.surface.context.getImageData(0, 0, 1440, 900).data.filter((v, i) => i % 4 === 1 && v > 150).length"
    assert page.evaluate("T.model.flock.count") == 4480
    assert 4000 < page.evaluate(lit) < 60_000


def test_charts_cover_the_whole_life_with_hover_values_and_marks(page, mature):
    history = mature("wild").state.statistics.history
    assert page.evaluate("T.model.history.pop") == history["pop"][:401].tolist()
    page.get_by_label("Food growth").press("ArrowLeft")
    page.keyboard.press("c")
    chart = page.locator("#chart-population")
    box = chart.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 40)
    expect(chart).to_contain_text("plants 1,000")
    page.mouse.move(box["x"] + box["width"] - 31, box["y"] + 40)
    expect(chart.locator(".tip")).to_contain_text("food.spawnPerTick was set to")


def test_reseeding_and_extinction_are_announced_and_the_floor_can_be_switched_off(serve, visit):
    page = visit(serve(*CLASSIC, "--paused", "--set", "food.max=0").url)
    step(page, 600)
    expect(page.locator("#toasts")).to_contain_text("random founders appeared")
    page.keyboard.press("?")
    page.get_by_label("Genesis floor").uncheck()
    page.wait_for_function("T.model.about.rules['pop.injectFloor'] === 0")
    step(page, 2000)
    expect(page.locator("#extinct")).to_contain_text("Extinction")
    page.wait_for_function("T.charts[0].marks.some((mark) => mark.text.startsWith('Extinction'))")
    click(page, "Close", "Add founders")
    expect(page.locator("#extinct")).to_be_hidden()


def test_it_reconnects_after_a_restart(page, server, serve):
    step(page, 5)
    server.process.terminate()
    server.process.wait()
    expect(page.locator("#trouble")).to_contain_text("Reconnecting")
    serve("--port", server.port, "--paused")
    expect(page.locator("#trouble")).to_be_hidden()
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#world-line")).to_contain_text("tick 8,006")


def test_a_phone_gets_sharp_pixels_pinch_and_every_control(visit, server):
    page = visit(server.url, 390, 844, device_scale_factor=3, has_touch=True, is_mobile=True)
    assert page.evaluate("T.stage.surface.canvas.width") == 1170
    for control in page.locator("nav > button, .dock button, .dock input").all():
        expect(control).to_be_in_viewport(ratio=1)
    zoom, touch = page.evaluate("T.camera.zoom"), page.context.new_cdp_session(page)
    for kind, spread in (("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)):
        points = [{"x": 195 + side * spread, "y": 400, "id": side + 1} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"Math.abs(T.camera.zoom / {zoom} - 2) < 0.01")


def test_nothing_serious_stands_in_a_screen_readers_way(page):
    page.keyboard.press("n")
    expect(page.locator("#creature-name")).to_contain_text("#")
    assert serious_findings(page) == []
    command(page, "new", seed=1)
    page.get_by_role("button", name="New world").click()
    expect(page.locator("#toasts")).to_contain_text("Bring it back")
    assert serious_findings(page) == []


FUZZ = """async (sound) => {
  const { decode } = await import("/static/js/msgpack.js");
  let state = 1;
  const draw = (below) => (state = (state * 48271) % 2147483647) % below;
  return Array.from({ length: 5000 }, () => {
    const bytes = Uint8Array.from(sound);
    for (let count = 1 + draw(3); count--; ) bytes[draw(bytes.length)] = draw(256);
    try {
      return decode(bytes.buffer), "decoded";
    } catch (error) {
      return error.name;
    }
  });
}"""


def test_the_decoder_agrees_with_msgpack(page):
    numbers = [0, 127, 128, 65_536, 2**32, 2**53 - 1, -1, -33, -129, -40_000, -(2**40), 0.1]
    value = {
        "n": numbers * 2,
        "s": ["é" * n for n in (0, 20, 200, 40_000)],
        "o": [None, True, False, dict.fromkeys("abcdefghijklmnopq", 1)],
    }
    decode = "async (bytes) => (await import('/static/js/msgpack.js')).decode(Uint8Array.from(bytes).buffer)"
    assert page.evaluate(decode, list(msgpack.packb(value))) == value
    with pytest.raises(Exception, match="cut short"):
        page.evaluate(decode, [0xDD, 255, 255, 255, 255])
    outcomes = page.evaluate(FUZZ, list(msgpack.packb(value | {"s": ["é", b"ab"]})))
    assert set(outcomes) == {"decoded", "RangeError"}
