"""The record of every life, and what is worked out from it."""

import numpy as np
import pandas as pd
import pytest
from phylotrackpy.systematics import Systematics

from terrarium import InputError, Lives, World
from tests.helpers import terrarium


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    world = World("wild", 1, scale=0.5)
    with world.record(tmp_path_factory.mktemp("lives") / "record") as lives:
        world.step(1500)
        world.cull(world.creatures["id"][:5])
        world.step(1500)
    return world, lives


def test_every_life_is_there_once_and_agrees_with_the_world(recorded):
    world, lives = recorded
    table, snapshot = pd.DataFrame(lives.table()).set_index("id").sort_index(), world.snapshot()
    assert table.index.tolist() == list(range(1, len(table) + 1))
    counts = {name: snapshot[name] for name in ("starved", "preyed", "aged", "culled") if snapshot[name]}
    assert table["cause"].value_counts().to_dict() == counts | {"alive": snapshot["pop"]}
    children = table[table["parent"] > 0]
    assert children["parent"].value_counts().to_dict() == table["offspring"][table["offspring"] > 0].to_dict()
    assert table["killer"][table["killer"] > 0].value_counts().to_dict() == table["kills"][table["kills"] > 0].to_dict()
    assert table["born"].is_monotonic_increasing
    assert table["born"][1] == 0

    unrecorded = World("wild", 1, scale=0.5)
    unrecorded.replay(world.log)
    unrecorded.step(1500)
    assert unrecorded.snapshot() == snapshot


def test_no_life_is_lost_when_thousands_die_at_once(tmp_path):
    rules = {"creature.startCount": 12_000, "creature.maxAge": 2, "creature.ageVariance": 0, "pop.injectFloor": 0}
    world = World("wild", 1, rules)
    with world.record(tmp_path) as lives:
        world.step(5)
    assert np.sort(lives["id"]).tolist() == list(range(1, 12_001))


def test_planted_selection_is_found_on_its_gene_alone(tmp_path):
    world = World("classic", 1, {"mutation.fovStd": 0.5})
    world.step(2000)
    with world.record(tmp_path) as lives:
        for _ in range(50):
            world.cull(world.creatures["id"][world.creatures["fov"] < 1.6])
            world.step(40)
    gradients = pd.DataFrame(lives.gradients(["fov", "hue"])).set_index("gene")
    assert gradients["gradient"]["fov"] > 5 * gradients["error"]["fov"]
    assert abs(gradients["gradient"]["hue"]) < 3 * gradients["error"]["hue"]

    cohort = pd.DataFrame(lives.table()).query("2500 <= born <= 2600 and cause != 'alive'")
    slope = np.polyfit(cohort["fov"], cohort["offspring"] / cohort["offspring"].mean(), 1)[0]
    assert lives.gradients("fov", (2500, 2600))["gradient"] == pytest.approx(
        slope * cohort["fov"].std(ddof=0), rel=1e-4
    )
    with pytest.raises(InputError, match="Too few"):
        lives.gradients(["diet"], born=(9000, 9999))


@pytest.mark.parametrize("survivors_only", [True, False])
def test_phylotrackpy_reads_the_phylogeny(survivors_only, recorded, tmp_path):
    world, lives = recorded
    rows = lives.write_phylogeny(tmp_path / "tree.csv", survivors_only=survivors_only)
    tree = Systematics()
    tree.load_from_file(str(tmp_path / "tree.csv"), "id", False, True)
    assert tree.get_num_active() == world.snapshot()["pop"]
    assert rows == (tree.get_num_active() + tree.get_num_ancestors() if survivors_only else len(lives["id"]))
    assert tree.get_max_depth() >= world.snapshot()["maxGen"]


def test_a_record_is_never_overwritten_and_one_cut_short_opens(tmp_path):
    world = World("classic", 1)
    with world.record(tmp_path) as lives:
        world.step(300)
    with pytest.raises(InputError, match="holds a record already"), world.record(tmp_path):
        pass
    count, rows = len(lives["id"]), tmp_path / "lives.bin"
    rows.write_bytes(rows.read_bytes()[:-10])
    assert len(lives["id"]) == count - 1
    (tmp_path / "about.json").write_text("{")
    with pytest.raises(InputError, match="damaged"):
        lives.table()


def test_the_command_line_offers_the_same(tmp_path):
    outputs = ("--record", "lives", "--phylogeny", "tree.csv", "--gradients", "selection.csv", "--csv", "run.csv")
    run = terrarium("run", "--seed", 3, "--set", "food.energy=45", "--ticks", 1000, *outputs, cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert Lives(tmp_path / "lives").origin["knobs"] == {"food.energy": 45}
    for name in ("tree.csv", "selection.csv", "run.csv"):
        last = pd.read_csv(tmp_path / name).iloc[-1]
        assert last[["preset", "seed", "changedKnobs"]].tolist() == ["wild", 3, "food.energy=45"]
