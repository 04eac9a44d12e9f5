"""The reef on the page: its ground, the field guide, the food web, and what a viewer makes their own."""

import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

from terrarium import World
from tests.helpers import CLASSIC, saved
from tests.page.actions import click, command, downloaded, serious_findings, step

PAINTED = """async (genes) => {
    const { lookOf } = await import("/static/js/terrarium/looks.js");
    const { paintSwimmer } = await import("/static/js/terrarium/swimmer.js");
    const context = new OffscreenCanvas(120, 100).getContext("2d");
    context.setTransform(20, 0, 0, 20, 75, 50);
    paintSwimmer(context, lookOf(genes, T.model.laws), { stroke: 1, close: true });
    return context.getImageData(0, 0, 120, 100).data.reduce((sum, value, index) => (sum * 31 + value) % 1e9, 0);
}"""
STAMPED_AND_DRAWN = """async (pose) => {
    const { Layer } = await import("/static/js/terrarium/layer.js");
    const { cutFor, SpriteCache } = await import("/static/js/terrarium/sprites.js");
    const { stamp } = await import("/static/js/terrarium/stamps.js");
    const [cache, layer, cut] = [new SpriteCache(), new Layer(), cutFor(6)];
    cache.open(T.model.laws, false);
    const sprite = cache.sprite(T.model.flock, 0, cut, 1);
    const [stamped, drawn] = [0, 1].map(() => new OffscreenCanvas(60, 50).getContext("2d"));
    layer.clear(60, 50);
    stamp(layer, sprite, cut, pose);
    layer.show(stamped);
    drawn.translate(pose.x, pose.y);
    drawn.rotate(pose.heading);
    drawn.scale(pose.scale, pose.scale);
    drawn.globalAlpha = pose.alpha;
    drawn.drawImage(sprite, -cut.x, -cut.y);
    return [stamped, drawn].map((context) => [...context.getImageData(0, 0, 60, 50).data]);
}"""
OTHERWISE = {"display": 1, "diet": 1, "taste": 180, "coat": 1, "fins": 1, "armour": 1, "fov": 2.6, "range": 220}


@pytest.fixture
def reef(serve, visit, mature, tmp_path):
    server = serve("--load", saved(mature("reef"), tmp_path / "reef.terrarium"), "--paused")
    return server, visit(server.url), World.load(tmp_path / "reef.terrarium")


def drawn_genes(page):
    plain = page.evaluate(PAINTED, {"diet": 0})
    return {gene for gene, value in OTHERWISE.items() if page.evaluate(PAINTED, {"diet": 0, gene: value}) != plain}


def test_a_stamp_looks_like_the_sprite_that_the_browser_draws(reef):
    _, page, _ = reef
    places = [(30, 25), (30.4, 24.7), (1, 25), (59, 25), (30, 1), (30, 49)]
    for (x, y), heading in itertools.product(places, [0, np.pi / 2, np.pi, 0.7, -2.3]):
        pose = {"x": x, "y": y, "heading": heading, "scale": 0.7 + x / 100, "alpha": 0.5 + y / 100}
        images = np.reshape(page.evaluate(STAMPED_AND_DRAWN, pose), (2, -1, 4))
        stamped, drawn = images[..., :3] * images[..., 3:]
        assert np.abs(stamped - drawn).sum() < 0.2 * drawn.sum(), pose


def test_the_page_says_when_it_shows_only_a_sample_of_a_crowd(serve, visit):
    page = visit(serve("--preset", "reef", "--scale", 4, "--set", "creature.startCount=60000", "--paused").url)
    expect(page.locator("#world-line")).to_contain_text("1 in 4 shown")
    assert page.evaluate("[T.model.flock.count, T.model.now.pop]") == [15_000, 60_000]
    page.mouse.move(600, 400)
    for _ in range(12):
        page.mouse.wheel(0, -400)
    expect(page.locator("#world-line")).not_to_contain_text("shown")


def test_the_page_opens_with_the_lagoon_and_a_programs_new_world_is_still_wild(serve, visit):
    page = visit(serve("--seed", 5, "--paused").url)
    expect(page.locator("#world-line")).to_contain_text("lagoon · seed 5")
    assert drawn_genes(page) == set(OTHERWISE)
    command(page, "new", seed=1)
    expect(page.locator("#world-line")).to_contain_text("wild")
    assert drawn_genes(page) == {"diet", "fov", "range"}

    click(page, "New world")
    expect(page.get_by_label("Preset")).to_have_value("lagoon")
    page.get_by_label("Size", exact=True).select_option("0.5")
    page.get_by_label("Preset").select_option("classic")
    expect(page.get_by_label("Size", exact=True)).to_have_value("1")


def test_the_guide_and_the_web_tell_what_was_measured(reef):
    _, page, world = reef
    living = world.species.where(world.species["count"] > 0)
    hunter = living.where(np.argmax(living["count"] * (living["diet"] > 0.6)))
    click(page, "Study")
    expect(page.locator("#species-list button")).to_have_count(len(living["id"]))
    assert serious_findings(page) == []
    click(page, str(hunter["name"]))
    expect(page.locator("#species-description")).to_contain_text(str(hunter["description"]))
    food, share = next(iter(world.ask("inspect-species", id=hunter["id"])["eats"].items()))
    expect(page.locator("#species-eats li").first).to_have_text(f"{share:.0%}{food}")
    expect(page.locator("#forebears button").first).to_contain_text(str(world.species["name"][0]))
    page.wait_for_function(f"T.model.flock.radius.filter((byte) => !(byte & 1)).length <= {hunter['count']}")
    assert serious_findings(page) == []

    page.get_by_label("Its name, which").fill("<b>Zoë</b>")
    page.keyboard.press("Enter")
    click(page, "The whole guide")
    expect(page.locator("#species-list")).to_contain_text("<b>Zoë</b>")

    click(page, "Web")
    page.wait_for_function("T.study.web.arrows.length")
    arrows = page.evaluate("T.study.web.arrows.map(({ from, to, energy }) => [to.id, from.id, energy])")
    rows = world.ask("food-web")["species"]
    eaten = [[link["id"], row["id"], link["energy"]] for row in rows for link in row["eatenBy"]]
    assert sorted(arrow for arrow in arrows if arrow[1] > 0) == sorted(eaten)
    assert any(eater == food for eater, food, _ in arrows)
    meals = {(each["id"], food): energy for each in world.ask("species")["species"] for food, energy in each["meals"]}
    assert all(meals[eater, food] == energy for eater, food, energy in arrows if food != -9)  # "others"
    assert any(food > 0 for _, food, _ in arrows)


def test_the_guide_squares_with_the_masthead_and_a_species_asks_its_own_why(serve, visit):
    page, world = (
        visit(serve("--preset", "reef", "--seed", 5, "--scale", 0.4, "--paused").url),
        World("reef", 5, scale=0.4),
    )
    step(page, 6000)
    world.step(6000)
    click(page, "Study", "Causes")
    page.get_by_label("From tick").fill("5900")
    page.get_by_label("To tick").fill("6000")
    page.keyboard.press("Enter")
    prey = world.ask("list-species")["species"][0]
    click(page, "Species", prey["name"], "Why did its numbers change?")
    expect(page.locator("#crash")).to_contain_text(world.ask("account", species=prey["id"])["story"][0])
    page.get_by_label("From tick").fill("5750")
    page.get_by_label("To tick").fill("6000")
    page.keyboard.press("Enter")
    expect(page.locator("#crash")).to_contain_text(f"Between ticks 5,750 and 6,000 {prey['name']}")
    page.get_by_role("button", name="Replay without").first.click(timeout=120_000)
    expect(page.locator("#replay-words")).to_contain_text("if that is culled at tick 5,750", timeout=120_000)
    expect(page.locator("#dealings")).to_contain_text("It was eaten by")
    assert serious_findings(page) == []

    command(page, "cull", guild="grazers")
    click(page, "Species", "The whole guide")
    hunters = page.locator("#count-hunters").inner_text()
    expect(page.locator("#species-guilds")).to_contain_text(f"It has no grazers. Of its {hunters} hunters")
    expect(page.locator("#species-list")).to_contain_text("By their own diets its members are now")


def test_a_wall_is_one_event_shows_on_the_page_and_goes_with_a_rewind(reef):
    _, page, _ = reef
    rock = "new Uint8Array(T.model.ground.cells).filter((cell) => cell & 4).length"
    before = page.evaluate(rock)
    click(page, "Study", "Tools", "Lay rock")
    page.mouse.move(700, 300)
    page.mouse.down()
    page.mouse.move(1100, 500, steps=8)
    page.mouse.up()
    page.wait_for_function(f"{rock} > {before} + 40")
    click(page, "Causes")
    expect(page.locator("#feed li").filter(has_text="Rock was laid")).to_have_count(1)
    page.locator("#feed button").first.click()
    page.wait_for_function(f"{rock} === {before}")


def test_a_favourite_and_a_design_can_be_released(reef):
    server, page, _ = reef
    page.keyboard.press("n")
    click(page, "Handle")
    page.get_by_label("Its name", exact=True).fill("Nemo")
    page.keyboard.press("Enter")
    expect(page.locator("#creature-name")).to_contain_text("Nemo, ")
    click(page, "Keep as a favourite")
    expect(page.locator("#toasts")).to_contain_text("Nemo is among your favourites")
    command(page, "new", preset="reef", seed=1, scale=0.5, rules={"creature.startCount": 0})
    page.reload()
    click(page, "Study", "Yours")
    page.locator("#favourites").get_by_role("button", name="Release").click()
    expect(page.locator("#toasts")).to_contain_text("Released 12")
    page.get_by_label("diet", exact=True).press("End")
    click(page, "Release 12")
    expect(page.locator("#count-hunters")).not_to_have_text("0")
    assert server.status()["pop"] == 24


def test_a_late_viewer_learns_that_hunters_evolved_and_only_once(serve, visit):
    server = serve("--preset", "wild", "--seed", 1, "--paused")
    step(visit(server.url), 2500)
    late = visit(server.url)
    late.locator("#news-title").click()
    late.locator("#news li").filter(has_text="Hunters have evolved").get_by_role("button").click()
    expect(late.locator("#scrub-value")).to_contain_text("of 2,500")
    click(late, "Back to now")
    expect(late.locator("#world-line")).to_contain_text("2,500")
    late.reload()
    expect(late.locator("#world-line")).to_contain_text("2,500")
    expect(late.locator("#news")).to_be_hidden()


def test_the_camera_roams_by_itself_and_a_clip_is_a_video(page):
    page.keyboard.press("a")
    expect(page.locator("#banner")).to_contain_text("a hunter that is on a run")
    page.wait_for_function("T.camera.zoom > 2.5")
    click(page, "View")
    clip = downloaded(page, "Film a clip")
    assert clip[:4] == b"\x1aE\xdf\xa3" or clip[4:8] == b"ftyp"
    assert len(clip) > 10_000


def test_ancestors_are_tested(serve, visit):
    page = visit(serve(*CLASSIC, "--scale", 0.6, "--paused").url)
    step(page, 1500)
    click(page, "Study", "Ancestors", "Test the grazers")
    expect(page.locator("#contest-words")).to_contain_text("against themselves", timeout=120_000)


def test_an_act_is_replayed_unasked(serve, visit):
    page = visit(serve("--preset", "reef", "--seed", 1, "--scale", 0.3, "--paused").url)
    step(page, 1500)
    page.get_by_role("slider", name="Food growth").focus()
    page.evaluate("performance.now = ((now) => () => now)(performance.now())")  # so that no press comes late
    for _ in range(15):
        page.keyboard.press("ArrowLeft")
    page.wait_for_function("T.model.about.rules['food.spawnPerTick'] < 0.41")
    page.evaluate("delete performance.now")
    step(page, 400)
    click(page, "Study", "Causes")
    page.get_by_label("From tick").fill("1500")
    page.get_by_label("To tick").fill("1900")
    page.keyboard.press("Enter")
    expect(page.locator("#crash")).to_contain_text("Between ticks 1,500 and 1,900")
    expect(page.locator("#crash")).to_contain_text("The main cause is the act of tick 1,500", timeout=120_000)
    expect(page.locator("#acts li")).to_contain_text(["food.spawnPerTick was set from 1.62 to 0.405."])
    expect(page.locator("#feed li").filter(has_text="food.spawnPerTick")).to_have_count(1)
    expect(page.locator("#replay-chart")).to_be_visible()


def test_the_plants_built_up_from_changes_are_those_of_a_whole_frame(reef):
    server, page, _ = reef
    page.evaluate("""() => {
        const { onFrame } = T.link.handlers;
        T.link.handlers.onFrame = (frame) => onFrame((window.lastFrame = frame));
    }""")

    def check():
        assert page.evaluate("'plantsKept' in lastFrame")
        with server.viewer() as viewer:
            first = viewer.until(lambda frame: "counts" in frame)
            viewer.tell("look", **page.evaluate("T.camera.window()"))
            whole = viewer.until(bool)
            if whole["window"] == first["window"]:  # then it holds only the changes, which are none
                whole = first
        left, top, width, height = whole["window"]
        x, y = np.frombuffer(whole["plants"], np.uint16).reshape(2, -1) + 0.5
        assert len(x) > 20
        places = np.concatenate([left + x * width / 2**16, top + y * height / 2**16])
        assert page.evaluate("[...T.model.plants]") == pytest.approx(places, abs=0.001)
        assert bytes(page.evaluate("[...T.model.sorts]")) == whole["sorts"]

    for ticks in (1, 2, 40, 3):
        step(page, ticks)
    check()

    page.mouse.move(700, 450)
    page.mouse.wheel(0, -600)
    page.wait_for_function("lastFrame.window[2] < T.model.about.width || lastFrame.window[0] > 0")
    page.wait_for_timeout(1000)  # for the camera to come to rest
    step(page, 5)
    check()

    command(page, "rewind", tick=8010)
    page.wait_for_function("T.model.counts.tick === 8010")
    step(page, 2)
    check()
