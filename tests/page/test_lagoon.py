"""Wires, sires and display on the page, and a user's law beside them."""

import pytest
from playwright.sync_api import expect

from terrarium import World
from tests.helpers import ROOT
from tests.page.actions import click, command, step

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


def test_only_wires_that_can_act_are_drawn_and_each_is_told_in_words(lagoon):
    page, world = lagoon
    command(page, "release", creature=world.genome(world.creatures["id"][0]) | {"wires": WIRES}, count=1, x=99, y=99)
    page.evaluate("(id) => T.selection.choose(id)", int(world.creatures["id"].max()) + 1)
    expect(page.locator("#net-note")).to_contain_text("Pick a neuron")
    for name in ("food, far left", "threat, left", "threat, right", "food, far right"):
        page.locator("#net").press("ArrowDown")
        expect(page.locator("#net-note")).to_contain_text(name)
    click(page, "Explain its brain")
    expect(page.locator("#wires li")).to_contain_text(
        [
            "food, far left → turn left; food, far right → turn rightweight 1.25, since tick 600",
            "threat, left or right → more neuron 0",
            "neuron 0, a tick ago → more thrust",
            "2 more",
        ]
    )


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
