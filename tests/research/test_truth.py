"""Interventions do only what they say, and a world can be made again from what it tells of itself."""

import json

import numpy as np
import pytest

from terrarium import InputError, World
from tests.helpers import FIXTURES


def grown(ticks=600):
    world = World("reef", seed=2, scale=0.4)
    world.step(ticks)
    return world


def test_a_sham_transplant_changes_nothing_about_a_creature():
    control = grown()
    source, sham = control.copy(), control.copy()
    ids = control.creatures["id"]
    sham.cull(ids)
    arrived = source.transplant(ids[::-1], sham)
    assert (arrived == sham.creatures["id"][::-1]).all()
    lineage = {"id", "parent", "founder", "species", "last_bite"}
    assert [
        name for name in control.creatures.keys() - lineage if (sham.creatures[name] != control.creatures[name]).any()
    ] == []
    assert np.array_equal(sham.brain(arrived[-1]).outputs, control.brain(ids[0]).outputs)
    for each in (control, sham):
        each.step(1)
    assert sham.creatures["energy"][:50].tolist() == control.creatures["energy"][:50].tolist()


def test_a_transplant_to_one_spot_keeps_the_life_too():
    source, other = grown(), World("reef", seed=1, scale=0.3)
    before = source.creatures.where([5])
    source.transplant(before["id"], other, x=10, y=20, radius=0)
    after = other.creatures.where([-1])
    assert [after[name][0] for name in ("x", "y", "energy", "age")] == [10, 20, before["energy"][0], before["age"][0]]


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 0.5},
        {"scale": 1 / 3},
        {"scale": 0.4, "rules": {"food.max": 900, "world.width": 1000}},
        {"rules": {"world.height": 500}},
    ],
)
def test_origin_and_log_make_the_world_again_after_a_save(options, tmp_path):
    world = World("reef", seed=2, **options)
    origin = world.origin
    assert (
        World(origin["preset"], origin["seed"], origin["knobs"], scale=origin["scale"]).snapshot() == world.snapshot()
    )
    world.step(30)
    world.set_rules({"food.energy": 50})
    world = world.copy(seed=9)
    world.save(tmp_path / "world")
    loaded = World.load(tmp_path / "world")
    assert loaded.log == world.log != []
    loaded.step(30)
    loaded.cull(loaded.creatures["id"][:3])

    again = World.from_origin(json.loads(json.dumps(loaded.origin)))
    for start in (again, World.load(tmp_path / "world")):
        start.replay(loaded.log)
        assert (start.snapshot(), start.log) == (loaded.snapshot(), loaded.log)


def test_an_origin_that_cannot_tell_the_beginning_is_refused():
    with pytest.raises(InputError, match="does not say how its world began"):
        World.from_origin(World.load(FIXTURES / "reef-1.terrarium").origin)


def test_a_misspelt_gene_is_refused():
    world = grown(0)
    file = world.genome(1)
    file["genes"]["armor"] = 0.9
    with pytest.raises(InputError, match="no gene 'armor'; did you mean armour"):
        world.release(file)


def test_a_flood_of_edits_keeps_every_speciation_and_the_log_keeps_every_edit():
    world = grown(3000)
    species = world.events.where(world.events["kind"] == "speciation")["text"].tolist()
    for number in range(600):
        world.set_rules({"food.energy": 60 + number / 100})
    assert world.events.where(world.events["kind"] == "speciation")["text"].tolist() == species != []
    assert len(world.log) == 600


def test_numpys_numbers_serve_wherever_pythons_do():
    ours = World("classic", np.int64(1), {"food.max": np.int32(900)}, scale=np.float32(1), threads=np.int64(2))
    theirs = World("classic", 1, {"food.max": 900})
    for world, whole in ((ours, np.int64), (theirs, int)):
        world.step(whole(5))
        world.release(world.genome(whole(1)), count=whole(2), x=whole(4))
    assert json.dumps(ours.copy(seed=np.uint8(3)).snapshot()) == json.dumps(theirs.copy(seed=3).snapshot())
