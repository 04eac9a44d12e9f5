"""What a link carries."""

import pytest

from terrarium import InputError
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.habitats.evolution.links import MOST_TURNS, Link, link_of
from terrarium.sim.control.commands import Name, SetRules
from terrarium.sim.engine import Simulation
from tests.helpers import hash_of, world


def drag(habitat, gesture, values):
    for value in values:
        habitat.step(2)
        habitat.apply(SetRules(rules={"food.energy": value}, gesture=gesture), "page")


def test_a_drag_is_one_turn_and_a_name_is_none():
    mine = Evolution(world("wild", scale=0.3))
    mine.apply(Name(of="creature", id=1, text="Pip"), "page")
    drag(mine, 5, [40 + notch / 4 for notch in range(1, 3 * MOST_TURNS)])
    drag(mine, 6, [30, 1e-05 + 30])
    link = Link.parse(link_of(mine).query())
    theirs = Evolution(Simulation.create(link.recipe()))
    list(link.grow(theirs))
    assert (len(link.turns), hash_of(theirs.sim)) == (2, hash_of(mine.sim))

    drag(mine, 7, [40 + notch / 4 for notch in range(1000)])
    with pytest.raises(InputError, match="too many values"):
        link_of(mine)


@pytest.mark.parametrize(
    "turn", ["5:food.energy:41_2", "5:food.energy", "5:food.energy:41_2_", "5:food.energy:41_9_42"]
)
def test_a_turn_that_is_cut_short_or_too_late_is_refused(turn):
    with pytest.raises(InputError, match=r"cut short|can reach"):
        Link.parse(f"seed=1&tick=10&at={turn}")
