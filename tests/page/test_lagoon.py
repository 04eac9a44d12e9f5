"""Reading and changing minds on the page, with sires, display and a user's law."""

import re

import pytest
from playwright.sync_api import expect

from terrarium import World
from tests.helpers import ROOT
from tests.page.actions import PHONES, click, command, layout_faults, serious_findings, step

WIRES = [
    {"source": "food, far left", "target": "turn", "weight": -1.25, "mirrored": True},
    {"source": "threat, left", "target": "neuron 0", "weight": 0.75, "mirrored": True},
    {"source": "neuron 0", "target": "thrust", "weight": 0.5},
    {"source": "energy", "target": "neuron 4", "weight": 2},
    {"source": "neuron 6", "target": "bite", "weight": 2},
]


@pytest.fixture
def lagoon(serve, visit, tmp_path):
    world = World("lagoon", 2, scale=0.4)
    world.step(600)
    world.save(tmp_path / "lagoon.terrarium")
    law = ROOT / "examples" / "laws" / "plague.py"
    return visit(serve("--load", tmp_path / "lagoon.terrarium", "--law", law, "--paused").url), world


def test_a_mind_is_told_as_python_tells_it_and_a_sense_lights_up_what_it_sees(lagoon):
    page, world = lagoon
    file = world.genome(world.creatures["id"][0]) | {"wires": WIRES}
    x, y = (float(world.plants[axis][0]) for axis in "xy")
    command(page, "release", creature=file, count=40, x=x, y=y)
    ids = range(world.creatures["id"].max() + 1, world.creatures["id"].max() + 41)
    seen = {each: command(page, "sightings", id=int(each)) for each in ids}
    chosen, meal = next((id, one) for id in ids for one in seen[id] if one["sense"] == "food, far left")
    page.evaluate("(id) => T.selection.choose(id)", int(chosen))
    expect(page.locator("#habits")).to_have_text(" ".join(world.ask("mind", creature=file)["does"]))
    expect(page.locator("#habits")).to_contain_text("Turns toward food.")
    page.locator("#net").press("ArrowDown")
    expect(page.locator("#net-note")).to_contain_text(re.compile("food, far left: .*; food, far right: "))
    page.wait_for_function(
        "([x, y]) => T.stage.sighted.some((one) => one.x === x && one.y === y)", arg=[meal["x"], meal["y"]]
    )

    page.locator("#net").press("ArrowRight")
    page.locator("#net").press("Enter")
    expect(page.locator("#wiring .wires > li > button")).to_contain_text(
        [
            "food, at the edge → turn toward itweight 1.25",
            "threat, aside → raise neuron 0",
            "neuron 0, a tick ago → speed up",
        ]
    )
    expect(page.locator("#wiring")).to_contain_text("2 more move its muscles little or not at all.")
    expect(page.locator("#wiring .story")).to_contain_text("It arose at tick 600.")
    click(page, "What is it for?")
    expect(page.locator("#wiring [role=status]")).to_contain_text(re.compile("descendants"), timeout=120_000)
    assert serious_findings(page) == []
    assert layout_faults(page, PHONES[:2], "L.faults()") == {}


def test_three_presses_build_a_grazer_that_feeds_itself_and_its_fate_is_followed(lagoon):
    page, _ = lagoon
    click(page, "Study", "Yours", "Start from an empty brain")
    expect(page.locator("#design-habits")).to_have_text("Swims straight on when nothing is in sight.")
    click(page, "Add wire")
    expect(page.locator("#design-habits")).to_contain_text("Turns toward food.")
    expect(page.locator("#rehearsal")).to_contain_text("plant: eats both")
    click(page, "Cut food, ahead")
    expect(page.locator("#design-wires li")).to_have_count(2)
    page.click("#undo-wire")
    expect(page.locator("#design-wires li")).to_have_count(3)
    click(page, "Release 12")
    expect(page.locator("#fates")).to_contain_text("My creature: 12 alive. 12 released from tick 600, 0 born.")
    step(page, 400)
    [fate] = command(page, "designs")
    assert fate["births"] > 12
    expect(page.locator("#latest-fate")).to_have_text(f"My creature: {fate['alive']} alive, {fate['births']} born")
    assert serious_findings(page) == []
    assert layout_faults(page, PHONES[:2], "L.faults()") == {}
    page.locator("#fates button").click()
    mind = command(page, "mind", species=fate["species"])  # which of its wires have lasted is up to the plague
    expect(page.locator("#species-mind")).to_contain_text(" ".join(mind["does"]))
    expect(page.locator("#species-mind li")).to_have_count(len(mind["wires"]))
    expect(page.locator("#species-mind li").first).to_contain_text(re.compile("food, .* → turn toward it"))


def test_it_opens_close_up_with_the_map_one_press_away_and_shows_births(lagoon):
    page, _ = lagoon
    assert page.evaluate("T.camera.zoom") == 2
    for _ in range(6):
        step(page, 5)
    assert page.evaluate("T.stage.births.list.length") > 0
    click(page, "Map")
    page.wait_for_function("T.camera.zoom === T.camera.fitZoom")
    click(page, "Dive in")
    page.wait_for_function("T.camera.zoom === 2")


def test_a_card_has_both_parents_its_display_and_what_a_law_adds(lagoon):
    page, world = lagoon
    sired = world.creatures.where(world.creatures["sire"] > 0)
    page.evaluate("(id) => T.selection.choose(id)", int(sired["id"][-1]))
    expect(page.locator("#facts")).to_contain_text(f"Display{sired['display'][-1]:.0%}")
    expect(page.locator("#facts")).to_contain_text("Resistance")
    click(page, "Family")
    expect(page.locator("#family")).to_contain_text(f"#{sired['parent'][-1]} and #{sired['sire'][-1]}")

    command(page, "set", rules={"plague.spillover": 1})
    step(page, 1)
    assert page.evaluate("T.model.marks.filter(Boolean).length") > 0.9 * page.evaluate("T.model.flock.count")


_FLOOR_DIFFERENCES = """(moves) => {
    const { camera, seabed } = T.stage;
    const floorBy = (painter) => {
        const context = new OffscreenCanvas(camera.width, camera.height).getContext("2d");
        painter.paint(context, camera, 1);
        return context.getImageData(0, 0, camera.width, camera.height).data;
    };
    return moves.map(([x, y]) => {
        Object.assign(camera, { x, y, zoom: 2 });
        const fresh = new seabed.constructor();
        fresh.take(T.model.ground);
        const [, kept, direct] = [seabed, seabed, fresh].map(floorBy);
        return kept.filter((value, at) => Math.abs(value - direct[at]) > 12).length / kept.length;
    });
}"""


def test_the_kept_sea_bed_is_the_one_that_would_be_drawn_as_the_camera_drifts_and_crosses_an_edge(lagoon):
    page, _ = lagoon
    moves = [[700, 500], [730, 480], [1100, 500], [370, 230], [350, 220], [10, 1020]]
    assert max(page.evaluate(_FLOOR_DIFFERENCES, moves)) < 0.002
