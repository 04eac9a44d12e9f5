"""The four questions, each put to a world whose history the test knows, and the tools."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from terrarium.sim.brain.layout import SENSES
from terrarium.sim.control import interventions
from terrarium.sim.control.commands import Remove, SetRules
from terrarium.sim.founders import Founders
from tests.helpers import CLASSIC, FIXTURES, hash_of, saved, world
from tests.page.actions import click, command, downloaded, serious_findings, step

# Nobody is born, starves or is hurt, so all that happens is what the test does.
STILL = dict.fromkeys(["creature.startCount", "pop.softCap", "food.max", "pop.injectFloor", "creature.biteDamage"], 0)
STILL |= dict.fromkeys(["creature.metabBase", "creature.metabPerArea", "creature.moveCost"], 0)
LIT_IDS = "[...T.model.flock.ids].filter((_, index) => !(T.model.flock.radius[index] & 1)).join()"


@pytest.fixture
def show(serve, visit, tmp_path):
    def show(sim):
        server = serve("--load", saved(sim, tmp_path / "known.terrarium"), "--paused")
        return server, visit(server.url)

    return show


def test_who_descends_from_whom(show):
    sim = world(rules=STILL, founders=[Founders(1, diet=0)])
    for parent in range(1, 60):
        interventions.clone(sim, parent)  # one line: each is the child of the one before
    sim.step(500)
    sim.state.life.creatures["diet"][40:60] = 0.9
    sim.step(1000)
    elder, daughter = (each.name for each in sim.taxonomy.species.values())
    _, page = show(sim)

    click(page, "Study", "Descent")
    expect(page.locator("#tree button")).to_have_text([f"{elder}40 alive", f"{daughter}20 alive"])
    click(page, elder)
    page.wait_for_function(f"{LIT_IDS} === '{','.join(map(str, range(1, 41)))}'")
    plot = page.locator("#muller canvas")
    plot.click(position={"x": 420, "y": 72})  # a daughter opens out of the middle of its parent
    expect(page.locator("#muller .tip")).to_contain_text(f"{daughter}: 33%")
    page.wait_for_function(f"{LIT_IDS} === '{','.join(map(str, range(41, 61)))}'")

    page.evaluate("T.selection.choose(45)")
    click(page, "Family")
    expect(page.locator("#ancestors li")).to_have_text(
        [re.compile(f"#{n} generation {n - 1} ") for n in range(44, 0, -1)]
    )
    expect(page.locator("#species-line li")).to_have_text([f"{daughter}, from tick 750", f"{elder}, from tick 250"])
    expect(page.locator("#family")).to_contain_text("founder #1.")
    click(page, "#46")
    expect(page.locator("#creature-line")).to_have_text(f"{daughter} · child of #45")
    click(page, "Oldest")
    expect(page.locator("#creature-name")).to_have_text("Grazer #1")


@pytest.mark.parametrize("cause", ["famine", "cull"])
def test_why_did_the_population_crash(cause, show, mature):
    sim = mature("classic")
    if cause == "famine":
        SetRules(rules={"food.spawnPerTick": 0, "pop.injectFloor": 0}).apply(sim, "command line")
    else:
        Remove(ids=sim.creatures()["id"][26:].tolist()).apply(sim, "")
    sim.step(600)
    _, page = show(sim)
    click(page, "Study", "Causes")
    expect(page.locator("#crash")).to_contain_text("The main cause is the act of tick 4,000", timeout=120_000)
    words = page.locator("#crash").inner_text()
    rates = page.evaluate("T.study.causes.vital.columns")
    if cause == "famine":
        assert "food.spawnPerTick was set from 10 to 0." in words
        assert (rates["births"][-1], max(rates["culled"])) == (0, 0)
        expect(page.locator("#feed")).to_contain_text("4,000food.spawnPerTick was set to 0. (From: command line.)")
        expect(page.locator("#feed")).to_contain_text("Extinction")
    else:
        assert f"{sim.tally['culled']} creatures were culled." in words
        assert max(rates["culled"]) == sim.tally["culled"]
    assert page.locator("#scrub-marks i").count() == sum(event.tick >= sim.tick for event in sim.event_log.events)


def test_what_is_this_brain_doing(show):
    sim = world(rules=STILL, founders=[Founders(1, fov=1.8, range=100)])
    me, weights = sim.state.life.creatures[0], sim.state.life.weights[0]
    me["x"], me["y"], me["heading"], weights[:] = 600, 400, 0, 0
    for sector in range(6):  # wired by hand to turn toward plants, through one neuron
        weights[4 * sector * 14] = -2 if sector < 3 else 2
    weights[(SENSES + 15) * 14] = 3
    interventions.sow(sim, (600 + 50 * np.cos(-0.75), 400 + 50 * np.sin(-0.75), 0), 1)
    _, page = show(sim)

    page.keyboard.press("n")
    click(page, "Explain its brain")
    expect(page.locator("#eyes tr").nth(1)).to_have_text("plant0.50·····")
    expect(page.locator("#drivers dt").first).to_have_text(f"turn: left 98%, from left {3 * np.tanh(1):.2f} in all")
    expect(page.locator("#drivers dd").first).to_have_text(f"plant, far leftleft {3 * np.tanh(1):.2f}")
    page.wait_for_function("T.study.dossier.explanation.reflexes")
    reflexes = page.evaluate("T.study.dossier.explanation.reflexes")
    assert np.sign(reflexes["plant"]).tolist() == [[-1] * 8] * 3 + [[1] * 8] * 3
    assert not np.any([reflexes["prey"], reflexes["predator"]])
    colour = "(x) => [...document.querySelector('#reflexes canvas').getContext('2d').getImageData(x, 40, 1, 1).data]"
    (left_red, _, left_blue, _), (right_red, _, right_blue, _) = (page.evaluate(colour, x) for x in (44, 64))
    assert (left_blue > left_red, right_red > right_blue) == (True, True)


def test_what_if(show):
    server, page = show(world())
    step(page, 1200)
    click(page, "Study", "Rules")
    page.get_by_label("Find a knob").fill("plant growth")
    page.get_by_label("food.spawnPerTick", exact=True).fill("2")
    page.keyboard.press("Enter")
    expect(page.locator("#food-value")).to_have_text("2 a tick")
    step(page, 800)
    lean, history = server.status(), page.evaluate("T.model.history.pop")

    expect(page.locator("#scrub")).to_have_attribute("max", "2000")
    page.get_by_label("Timeline").fill("1100")
    expect(page.locator("#food-value")).to_have_text("10 a tick")
    step(page, 900)
    assert server.status() == lean  # the same future, its slider move too

    click(page, "Causes", "1,200")
    expect(page.locator("#scrub-value")).to_contain_text("tick 1,199 of 2,000")
    click(page, "Fork here")
    expect(page.locator("#scrub")).to_have_attribute("max", "1199")
    step(page, 801)
    untouched = world()
    untouched.step(2000)
    assert server.status()["hash"] == hash_of(untouched)
    [ghost] = page.evaluate("T.charts[0].ghosts")
    assert (ghost["from"], ghost["columns"]["pop"]) == (1199, history)
    assert page.evaluate("T.model.history.pop")[-1] > 2 * history[-1]
    expect(page.locator("#futures")).to_contain_text(f"{server.status()['grazers']} grazers against {lean['grazers']}")
    assert page.evaluate("T.study.causes.population.zoom[0]") == 1199


def test_a_knob_out_of_bounds_is_refused_and_reset_restores_the_preset(serve, visit):
    page = visit(serve(*CLASSIC, "--paused", "--set", "food.energy=55").url)
    click(page, "Study", "Rules")
    energy = page.get_by_label("food.energy", exact=True)
    energy.fill("-3")
    energy.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("food.energy must be a number from 0 to 1000")
    expect(energy).to_have_value("55")
    expect(page.get_by_label("world.width", exact=True)).to_be_disabled()
    click(page, "Reset all")
    expect(energy).to_have_value("40")


def test_the_camera_does_not_dodge_a_panel_that_has_just_closed(show):
    _, page = show(world(rules=STILL, founders=[Founders(1)]))
    click(page, "Study", "Tools")
    assert page.evaluate("!T.framing.shows(T.camera.screenX(T.model.flock.x[0]), T.camera.screenY(T.model.flock.y[0]))")
    before = page.evaluate("[T.camera.x, T.camera.y]")
    page.evaluate("document.querySelector('#show-study').click(), T.selection.next()")  # within one frame
    page.wait_for_function("T.selection.facts")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("[T.camera.x, T.camera.y]") == before


def test_brushes_and_hands(show):
    server, page = show(world(rules=STILL, founders=[Founders(1)]))
    click(page, "Study", "Tools", "Sow plants")
    page.mouse.click(800, 400)
    expect(page.locator("#count-plants")).to_have_text("30")
    click(page, "Clear plants")
    page.mouse.click(800, 400)
    expect(page.locator("#count-plants")).to_have_text("0")

    click(page, "Study")
    page.keyboard.press("n")
    click(page, "Handle", "Move…")
    page.mouse.click(450, 450)
    page.wait_for_function("T.selection.facts.x === 400 && T.selection.facts.y === 400")
    click(page, "Take over")
    expect(page.locator("#take-over")).to_have_attribute("aria-pressed", "true")
    heading = page.evaluate("T.selection.facts.heading")
    page.keyboard.down("ArrowRight")
    step(page, 5)
    page.keyboard.up("ArrowRight")
    step(page, 5)
    assert (page.evaluate("T.selection.facts.heading") - heading) % (2 * np.pi) == pytest.approx(np.tanh(1.5), abs=0.01)
    click(page, "Clone")
    page.locator("#cull-one").click()
    expect(page.locator("#cause")).to_have_text("Culled at tick 10.")
    assert server.status()["pop"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_creature_goes_out_as_a_file_and_comes_back_with_its_name_as_text(encoding, page, server):
    page.keyboard.press("n")
    click(page, "Handle")
    name = "<img src=x onerror=boom()>"
    edited = json.dumps(json.loads(downloaded(page, "Export")) | {"name": name}, indent=2).replace("\n", "\r\n")
    command(page, "new", preset="classic", seed=1)
    page.locator("#file").set_input_files(
        {"name": "a.json", "mimeType": "text/plain", "buffer": edited.encode(encoding)}
    )
    click(page, "Study", "Descent")
    expect(page.locator("#tree button")).to_contain_text([name])
    assert server.status()["pop"] == 80


def test_exports_and_a_vivarium_save(page):
    page.locator("#file").set_input_files(FIXTURES / "vivarium-save.json.gz")
    expect(page.locator("#world-line")).to_have_text("classic · seed 1 · tick 8,000")
    click(page, "Study", "Tools")
    assert downloaded(page, "History as CSV").startswith(b"tick,pop,food")
    assert downloaded(page, "Tree as Newick").endswith(b";\n")
    assert downloaded(page, "View as PNG").startswith(b"\x89PNG")


def test_colouring_by_diet_gives_the_guilds_opposite_hues_until_the_drawer_closes(page):
    inherited = page.evaluate("T.model.flock.hue.slice(0, 20).join()")
    click(page, "Study", "Descent")
    page.get_by_label("Colour by").select_option("diet")
    page.wait_for_function("""() => {
        const { hue, diet, count } = T.model.flock;
        return diet.slice(0, count).every((value, index) => Math.abs(hue[index] - 170 * (1 - value / 255)) < 1.1);
    }""")
    click(page, "Study")
    page.wait_for_function(f"T.model.flock.hue.slice(0, 20).join() === '{inherited}'")


def test_every_page_of_the_study_is_accessible(page):
    page.keyboard.press("n")
    click(page, "Study")
    for topic, more in (
        ("Descent", "Explain its brain"),
        ("Web", "Handle"),
        ("Yours", "Explain its brain"),
        ("Causes", "Family"),
        ("Rules", "Handle"),
        ("Tools", "Family"),
    ):
        click(page, topic, more)
        expect(page.locator(f"#{topic.lower()}").locator(":is(canvas, input, button):visible").first).to_be_visible()
        expect(page.locator("#dossier section:visible :is(td, button, p):not([hidden])").first).to_be_visible()
        assert serious_findings(page) == []
