import numpy as np
import pytest
from playwright.sync_api import expect

from terrarium.sim.control.mind_queries import ReadMind
from tests.helpers import CLASSIC
from tests.page.actions import loner, on_screen, step


@pytest.fixture
def doomed(mature):
    """A creature that dies within 30 ticks, leaving a child."""
    sim = mature("wild")
    ids = sim.creatures()["id"]
    sim.step(30)
    dead = sim.state.statistics.obituaries
    return dead[(dead["killer"] > 0) & np.isin(dead["id"], ids) & np.isin(dead["id"], sim.creatures()["parent"])][-1]


def test_a_near_miss_picks_the_creature_and_its_card_fits_the_window(page, mature):
    creature = loner(mature("wild"))
    x, y = on_screen(page, creature)
    page.mouse.click(x + 12, y - 9)
    card = page.locator("#inspector")
    expect(card).to_contain_text(f"#{creature['id']}")
    for fact in (
        f"radius {creature['radius']:.1f}",
        f"{creature['age']:,} ticks",
        f"Generation{creature['generation']}",
    ):
        expect(card).to_contain_text(fact)
    expect(card).to_be_in_viewport(ratio=1)
    assert card.evaluate("(card) => card.scrollHeight <= card.clientHeight")


def test_a_dense_net_shows_its_strongest_paths_and_pointing_reads_a_sense(page, mature):
    sim = mature("wild")
    creature = int(sim.creatures()["id"][5])
    page.evaluate("(id) => T.selection.choose(id)", creature)
    expect(page.locator("#net-note")).to_contain_text("Amber")
    page.locator("#net").hover(position={"x": 100, "y": 30})
    expect(page.locator("#net-note")).not_to_contain_text("Amber")
    senses = dict(zip(sim.sense_names(), sim.thoughts([creature])[0].senses, strict=True))
    readings = [part.split(": ") for part in page.locator("#net-note").inner_text().split("; ")]
    assert [value for _, value in readings] == [f"{senses[name]:.2f}" for name, _ in readings]
    assert {name for name, _ in readings} & {wire["source"] for wire in ReadMind(id=creature).answer(sim)["wires"]}


def test_the_keyboard_reaches_every_layer_of_the_net_without_panning(page):
    page.keyboard.press("n")
    note, net = page.locator("#net-note"), page.locator("#net")
    expect(note).to_contain_text("Amber")
    for key, words in (
        ("Down", ": "),
        ("Right", " → "),
        ("Right", "neuron "),
        ("Right", "turn: "),
        ("Down", "thrust: "),
    ):
        net.press(f"Arrow{key}")
        expect(note).to_contain_text(words)
        expect(net).to_have_attribute("aria-valuetext", note.inner_text())
    assert page.evaluate("T.selection.kept")


def test_classic_senses_have_their_classic_names(serve, visit):
    names = visit(serve(*CLASSIC, "--paused").url).evaluate("T.model.about.senses")
    assert (len(set(names)), names[0], names[23]) == (29, "plant, far left", "its diet, far right")


def test_selecting_slows_time_visibly_and_deselecting_undoes_it(page):
    page.keyboard.press("n")
    page.keyboard.press("Space")
    expect(page.locator("#speed-value")).to_contain_text("slowed")
    expect(page.locator("#banner")).to_be_hidden()
    page.get_by_label("Slow time").uncheck()
    expect(page.locator("#speed-value")).not_to_contain_text("slowed")
    page.get_by_label("Slow time").check()
    expect(page.locator("#speed-value")).to_contain_text("slowed")
    page.keyboard.press("Escape")
    expect(page.locator("#speed-value")).to_contain_text("1×")
    expect(page.locator("#inspector")).to_be_hidden()


def test_the_card_outlives_the_creature_says_why_and_offers_its_child(page, doomed):
    page.evaluate("(id) => T.selection.choose(id)", int(doomed["id"]))
    expect(page.locator("#creature-name")).to_contain_text(str(doomed["id"]))
    step(page, 30)
    expect(page.locator("#cause")).to_have_text(f"Killed by #{doomed['killer']} at tick {doomed['died']:,}.")
    page.get_by_role("button", name="Follow its child").press("Enter")
    expect(page.locator("#follow")).to_be_focused()
    expect(page.locator("#creature-line")).to_contain_text(f"child of #{doomed['id']}")
    assert page.evaluate("T.selection.following")


def test_the_camera_follows_a_bloodline_by_itself(page, doomed):
    page.evaluate("(id) => T.selection.choose(id)", int(doomed["id"]))
    page.get_by_label("Stay with its bloodline").check()
    page.keyboard.press("f")
    step(page, 30)
    page.wait_for_function(f"T.selection.id !== {doomed['id']} && T.selection.facts && !T.selection.facts.death")
    page.wait_for_function(
        "Math.abs(T.camera.screenX(T.selection.pose().x) - T.framing.middle.x) < 1 && T.camera.zoom === 2.5"
    )
