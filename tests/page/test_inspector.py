import numpy as np
import pytest
from playwright.sync_api import expect

from terrarium.sim.brain.perception import Minds
from terrarium.sim.core.state import living
from tests.helpers import CLASSIC
from tests.page.actions import loner, on_screen, step

LIT = """() => {
    const { data } = document.querySelector("#net").getContext("2d").getImageData(130, 0, 160, 430);
    return data.filter((value, index) => index % 4 === 3 && value).length;
}"""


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


def test_hovering_isolates_a_neuron_and_names_it_by_the_rules(page, mature):
    sim = mature("wild")
    page.evaluate("(id) => T.selection.choose(id)", int(sim.creatures()["id"][5]))
    expect(page.locator("#net-note")).to_contain_text("Pick a neuron")
    everything = page.evaluate(LIT)
    page.locator("#net").hover(position={"x": 120, "y": 24 + 3 * 399 / 31})
    threat = Minds(sim.state).next_thought(living(sim.state)[5]).senses[3]
    expect(page.locator("#net-note")).to_have_text(f"threat, far left: {threat:.2f}")
    assert page.evaluate(LIT) < 0.7 * everything


def test_the_keyboard_reaches_every_layer_of_the_net_without_panning(page):
    page.keyboard.press("n")
    note, net = page.locator("#net-note"), page.locator("#net")
    expect(note).to_contain_text("Pick a neuron")
    for key, name in (
        ("Down", "food, far left"),
        ("Down", "creature, far left"),
        ("Right", "mind 2"),
        ("Right", "thrust"),
    ):
        net.press(f"Arrow{key}")
        expect(note).to_contain_text(f"{name}: ")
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
