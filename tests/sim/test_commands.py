"""Python and the page reach the world through the same commands and queries."""

import pytest

from terrarium import InputError, World
from terrarium.common.commands import parse_command
from terrarium.habitats.evolution import EVOLUTION
from terrarium.habitats.evolution.habitat import Evolution
from tests.helpers import world

EDITS = [
    ("set", {"rules": {"food.energy": 50}}),
    ("sow", {"x": 10, "y": 10}),
    ("clone", {"id": 3}),
    ("cull", {"guild": "grazers", "x": 100, "y": 100, "radius": 300}),
    ("found", {"genes": {"diet": 1}}),
]


def sent(name, arguments):
    return parse_command({"type": name} | arguments, EVOLUTION.commands)


def test_python_and_the_page_get_the_same_answers_and_the_same_world():
    ours, live = World("classic", 1), Evolution(world())
    for name, arguments in EDITS:
        assert ours.apply(name, **arguments) == live.apply(sent(name, arguments), "page")
        ours.step(5)
        live.step(5)
    assert ours.snapshot() == live.status()
    for name, arguments in [("list-creatures", {"sort": "energy"}), ("species", {}), ("family", {"id": 3})]:
        assert ours.ask(name, **arguments) == live.answer(sent(name, arguments))


def test_a_wrong_name_or_argument_is_explained():
    with pytest.raises(InputError, match="did you mean cull"):
        World(scale=0.3).apply("cul", id=1)
    with pytest.raises(InputError, match="id: field required"):
        World(scale=0.3).ask("family")


@pytest.mark.parametrize(
    ("name", "arguments"), [("set", {"rules": {"food.energy": 40}}), ("cull", {"species": 99}), ("steer", {"id": None})]
)
def test_an_edit_that_changes_nothing_keeps_the_future(name, arguments):
    live = Evolution(world())
    live.step(20)
    live.seek(10)
    live.apply(sent(name, arguments), "page")
    assert live.horizon == 20
