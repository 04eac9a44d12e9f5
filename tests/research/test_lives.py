"""The record of every life, and what is worked out from it."""

import shutil

import numpy as np
import pandas as pd
import pytest
from ALifeStdDev import phylogeny as standard
from phylotrackpy.systematics import Systematics

from terrarium import InputError, Lives, World
from terrarium.research.selection import gradients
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


@pytest.fixture(scope="module")
def reef():
    world = World("reef", 2, scale=0.5)
    world.step(4000)
    return world


def record(world, ticks, folder):
    with world.record(folder) as lives:
        world.step(ticks)
    return lives


def test_planted_selection_is_found_on_its_gene_alone(tmp_path):
    world = World("classic", 1, {"mutation.fovStd": 0.5, "creature.maxAge": 800, "creature.ageVariance": 100})
    world.step(2000)
    with world.record(tmp_path) as lives:
        for _ in range(50):
            world.cull(world.creatures["id"][world.creatures["fov"] < 1.6])
            world.step(40)
    gradients = pd.DataFrame(lives.gradients(["fov", "hue"])).set_index("gene")
    assert gradients["gradient"]["fov"] > 5 * gradients["error"]["fov"]
    assert abs(gradients["gradient"]["hue"]) < 3 * gradients["error"]["hue"]

    cohort = pd.DataFrame(lives.table()).query("2500 <= born <= 2600")
    slope = np.polyfit(cohort["fov"], cohort["offspring"] / cohort["offspring"].mean(), 1)[0]
    assert lives.gradients("fov", (2500, 2600))["gradient"] == pytest.approx(
        slope * cohort["fov"].std(ddof=0), rel=1e-4
    )
    with pytest.raises(InputError, match="Too few"):
        lives.gradients(["diet"], born=(9000, 9999))


def test_a_gene_that_does_nothing_shows_no_selection(reef, tmp_path):
    found = pd.concat(
        pd.DataFrame(record(reef.copy(seed), 6000, tmp_path / str(seed)).gradients("hue", guild="grazers"))
        for seed in range(1, 9)
    )
    assert abs(found["gradient"].mean()) < 2.365 * found["gradient"].sem() < 0.04
    assert 0.5 < found["gradient"].std() / found["error"].mean() < 1.5


def test_a_gene_that_trades_pace_for_length_of_life_shows_none_either():
    """Everyone has two offspring on average. Leaving out the unfinished would drop the large and fertile."""
    luck, count, end = np.random.default_rng(1), 40_000, 1500
    born, radius, offspring = np.sort(luck.integers(1, end, count)), luck.uniform(1, 2, count), luck.poisson(2, count)
    died = born + (radius**2 * 60 * (1 + offspring.clip(max=4))).astype(int)
    lives = {"id": np.arange(count) + 1, "parent": np.zeros(count, int), "born": born, "radius": radius}
    lives |= {"offspring": offspring, "died": died.clip(max=end), "cause": np.where(died > end, "alive", "aged")}
    finished = (born < end / 2) & (died <= end)
    assert np.corrcoef(radius[finished], offspring[finished])[0, 1] < -4 / finished.sum() ** 0.5
    found = gradients(lives, {"start": 0, "end": end}, "radius")
    assert abs(found["gradient"]) < 2 * found["error"] < 0.02


@pytest.mark.parametrize("middle", [0, 5, 180, 355])
def test_selection_on_an_angle_is_the_same_wherever_the_circle_is_cut(middle):
    turn = np.linspace(-30, 30, 100)
    lives = {name: np.ones(100, int) for name in ("parent", "born", "died")} | {"cause": np.full(100, "aged")}
    lives |= {"id": np.arange(100) + 2, "taste": (middle + turn) % 360, "offspring": 2 * (turn > 0)}
    assert gradients(lives, {"start": 0, "end": 9}, "taste")["gradient"] == pytest.approx(0.87, abs=0.005)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "too short to follow a cohort"),
        ({"born": (4001, 4500)}, "outlived the record"),
        ({"born": (3000, 4010)}, "only the survivors of those born before"),
        ({"born": 4000}, "a first and a last tick"),
    ],
)
def test_a_cohort_that_was_not_followed_from_birth_to_death_is_refused(options, cause, reef, tmp_path):
    with pytest.raises(InputError, match=cause):
        record(reef.copy(), 1000, tmp_path).gradients("radius", guild="grazers", **options)


def test_the_command_line_follows_its_cohort_to_death(reef, tmp_path):
    reef.save(tmp_path / "reef")
    run = terrarium("run", "--load", "reef", "--ticks", 300, "--record", "a", "--gradients", "a.csv", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    table = pd.read_csv(tmp_path / "a.csv")
    expected = record(reef.copy(), 8000, tmp_path / "b").gradients(table["gene"], (4001, 4300))
    assert "taste" in expected["gene"]
    assert table["gradient"].tolist() == pytest.approx(expected["gradient"].tolist())


@pytest.mark.parametrize("survivors_only", [True, False])
def test_phylotrackpy_reads_the_phylogeny(survivors_only, recorded, tmp_path):
    world, lives = recorded
    rows = lives.write_phylogeny(tmp_path / "tree.csv", survivors_only=survivors_only, alive="inf")
    tree = Systematics()
    tree.load_from_file(str(tmp_path / "tree.csv"), "id", False, True)
    assert tree.get_num_active() == world.snapshot()["pop"]
    assert rows == (tree.get_num_active() + tree.get_num_ancestors() if survivors_only else len(lives["id"]) + 1)
    assert tree.get_max_depth() >= world.snapshot()["maxGen"]


@pytest.mark.parametrize("cut_off", [False, True])
def test_the_standard_s_tools_find_one_tree_with_the_living_and_their_founders(cut_off, reef, tmp_path):
    world, same = reef.copy(), reef.copy()
    with world.record(tmp_path / "whole"):
        world.step(600)
        shutil.copytree(tmp_path / "whole", tmp_path / "cut")  # as a kill would leave it
    lives = Lives(tmp_path / ("cut" if cut_off else "whole"))
    same.step(500 if cut_off else 600)
    assert lives.origin["end"] == same.tick
    assert len(set(lives["id"])) == len(lives["id"])
    lives.write_phylogeny(tmp_path / "tree.csv")
    ancestors = {"ancestor_list": lambda text: [text.strip("[]")]}  # as their loader does, which pandas 3 breaks
    tree = standard.pandas_df_to_networkx(pd.read_csv(tmp_path / "tree.csv", index_col="id", converters=ancestors))
    assert standard.get_root_ids(tree) == [0]
    assert set(standard.get_extant_taxa_ids(tree)) == set(same.creatures["id"])
    assert set(tree.successors(0)) == set(same.creatures["founder"])


def test_a_record_is_never_overwritten_and_one_cut_short_opens(tmp_path):
    world = World("classic", 1)
    with world.record(tmp_path) as lives:
        world.step(300)
    with pytest.raises(InputError, match="holds a record already"), world.record(tmp_path):
        pass
    count, rows = len(lives["id"]), tmp_path / "lives.bin"
    rows.write_bytes(rows.read_bytes()[:-10])
    assert len(lives["id"]) == count - 1
    with pytest.raises(InputError, match="cut off"):
        lives.gradients("fov")
    with pytest.raises(InputError, match="cut off"):
        lives.write_phylogeny(tmp_path / "tree.csv")
    assert lives.write_phylogeny(tmp_path / "tree.csv", survivors_only=False) >= count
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
