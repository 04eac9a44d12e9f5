"""Users' laws on the command line, in a server and in its records."""

import csv
import json

import cloudpickle
import pytest

from terrarium import InputError, Lives, World
from terrarium.evidence.live import serving
from terrarium.examples.laws.plague import Plague
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.habitats.evolution.links import Link, link_of
from terrarium.habitats.evolution.served_laws import SERVED
from terrarium.laws import load_laws
from terrarium.saves.library import Library
from tests.helpers import ROOT, terrarium

PLAGUE = ROOT / "examples" / "laws" / "plague.py"
SMALL = "--preset", "reef", "--scale", 0.3
FAILING = """from terrarium.laws import Law
class Brittle(Law):
    def tick(self, world):
        world.give(1 / (40 - world.tick) * 0)
"""


@pytest.fixture
def brittle(tmp_path):
    (tmp_path / "brittle.py").write_text(FAILING)
    return tmp_path / "brittle.py"


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_run_reports_and_records_what_a_law_declares(tmp_path):
    options = "--law", PLAGUE, "--set", "plague.spillover=0.003", "--seed", 1, "--ticks", 500
    run = terrarium("run", *SMALL, *options, "--csv", "rows.csv", "--record", "lives", "--save", "world", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    last, lives = rows_of(tmp_path / "rows.csv")[-1], Lives(tmp_path / "lives")
    assert int(last["plague"]) == (lives["cause"] == "plague").sum() > 10
    assert lives["sick"][lives["cause"] == "plague"].min() == 101
    assert float(last["avgResistance"]) == pytest.approx(lives["resistance"][lives["cause"] == "alive"].mean())
    refused = terrarium("run", "--load", "world", "--ticks", 1, cwd=tmp_path)
    assert (refused.returncode, "law plague" in refused.stderr, "--law" in refused.stderr) == (2, True, True)


def test_a_run_whose_law_fails_is_saved_at_its_last_good_tick(tmp_path, brittle):
    run = terrarium("run", *SMALL, "--law", brittle, "--ticks", 100, "--save", "world", cwd=tmp_path)
    assert (run.returncode, "brittle.py, line 4" in run.stderr) == (2, True)
    brittle.write_text(FAILING.replace("40", "-1"))
    mended = terrarium("run", "--load", "world", "--law", brittle, "--ticks", 5, cwd=tmp_path)
    assert ("has changed since" in mended.stderr, "from tick 40 to 45" in mended.stderr) == (True, True)


def test_a_sweep_varies_its_knobs_and_never_mixes_two_versions(tmp_path):
    law = tmp_path / "plague.py"
    law.write_text(PLAGUE.read_text("utf-8"), "utf-8")
    sweep = "sweep", *SMALL, "--law", law, "--vary", "plague.spillover=0,0.01", "--seeds", "1-2", "--ticks", 100
    run = terrarium(*sweep, "--out", "out", "--json", cwd=tmp_path)
    none, some = (cell["metrics"]["infected"]["mean"] for cell in json.loads(run.stdout))
    assert none == 0 < some
    law.write_text(PLAGUE.read_text("utf-8").replace("Knob(100", "Knob(50"), "utf-8")
    assert "holds a different sweep" in terrarium(*sweep, "--out", "out", cwd=tmp_path).stderr
    assert "--law" in terrarium("sweep", "--manifest", "out/manifest.json", "--out", "more", cwd=tmp_path).stderr


def test_a_sweep_in_which_every_run_failed_takes_the_mended_law(tmp_path, brittle):
    sweep = "sweep", *SMALL, "--law", brittle, "--seeds", 1, "--ticks", 50, "--workers", 1, "--out", "out"
    assert terrarium(*sweep, cwd=tmp_path).returncode == 1
    brittle.write_text(FAILING.replace("40", "-1"))
    assert terrarium(*sweep, cwd=tmp_path).returncode == 0
    assert rows_of(tmp_path / "out" / "runs.csv")[-1]["tick"] == "50"


def test_a_run_continues_its_own_save_and_shelves_it_only_under_other_laws(tmp_path, data_folder, brittle):
    World("reef", 1, scale=0.3, laws=load_laws(PLAGUE)).save(tmp_path / "world")
    again = "run", "--load", "world", "--save", "world", "--ticks", 5, "--law", PLAGUE
    assert terrarium(*again, cwd=tmp_path).returncode == 0
    assert Library(data_folder).cards() == []
    assert terrarium(*again, "--law", brittle, cwd=tmp_path).returncode == 0
    assert [card.tick for card in Library(data_folder).cards()] == [5]
    assert World.load(tmp_path / "world", laws=load_laws(PLAGUE, brittle)).tick == 10


def test_deleting_a_class_without_its_law_keeps_the_teachers_world(data_folder):
    world = World("reef", 1, scale=0.3, laws=[Plague()])
    own = data_folder / "classes" / "class-7b" / "teacher" / "evolution"
    own.mkdir(parents=True)
    world.save(own / "autosave-000001-reef-seed-1-tick-0.terrarium")
    assert terrarium("class", "--name", "7b", "--delete").returncode == 0
    (card,) = Library(data_folder).cards()
    kept = World.load(data_folder / "library" / card.id / "world.terrarium", laws=[Plague()])
    assert kept.snapshot() == world.snapshot()


def test_causes_names_a_plague():
    world = World("reef", 2, scale=0.5, laws=[Plague(spillover=0)])
    world.step(5000)
    world.set_rules({"plague.spillover": 0.004})
    world.step(700)
    why = world.ask("why", start=5000, end=5700)
    assert (why["cause"], "deaths from plague" in why["story"][1]) == ("intervention", True)
    assert why["acts"][why["main"]]["text"] == "plague.spillover was set from 0 to 0.004."
    largest = world.ask("list-species")["species"][0]["id"]
    flows = {
        flow["name"]: flow["during"] for flow in world.ask("account", start=5000, end=5500, species=largest)["flows"]
    }
    assert flows["plague"] > 0


def test_a_server_pauses_on_a_failing_law_and_keeps_its_world_without_the_law(data_folder, brittle):
    with serving(data_folder, *SMALL, "--law", brittle, "--paused") as server, server.ready().viewer() as viewer:
        viewer.command("step", ticks=100)
        frame = viewer.until(lambda frame: frame["run"].get("trouble"))
        stopped = server.status()
    assert "brittle.py, line 4" in frame["run"]["trouble"]
    assert (stopped["tick"], stopped["paused"], stopped["halted"]) == (40, True, frame["run"]["trouble"])
    for laws in ((), ("--law", brittle)):
        with serving(data_folder, *laws, "--paused") as server:
            assert server.ready().status()["hash"] == stopped["hash"]


def test_a_resumed_world_names_every_law_that_it_lacks(data_folder, brittle):
    with serving(data_folder, *SMALL, "--law", brittle, "--law", PLAGUE, "--paused") as server:
        server.ready()
    with serving(data_folder) as server, server.ready().viewer() as viewer:
        notice = viewer.until(lambda frame: frame["run"].get("notice"))["run"]["notice"]
    assert "needs the laws brittle, plague" in notice


def test_a_link_names_its_laws_and_opens_only_where_they_are_served():
    world = World("wild", 1, scale=0.3, laws=[Plague(spread=0.5)])
    SERVED.append(Plague(cost=0.5))
    try:
        query = link_of(Evolution(world._sim)).query()
        assert Link.parse(query).recipe().rules == world.rules
    finally:
        SERVED.clear()
    with pytest.raises(ValueError, match=r"needs the law 'plague'.*--law"):
        Link.parse(query)


def test_the_check_command_lists_what_a_law_declares(brittle):
    assert "resistance" in terrarium("laws", PLAGUE, "--ticks", 30).stdout
    assert "ZeroDivisionError" in terrarium("laws", brittle).stderr


@pytest.mark.filterwarnings("error")
def test_a_law_that_travels_by_value_is_still_the_same_law():
    [law] = load_laws(PLAGUE)
    world = World("reef", 1, scale=0.3, laws=[law])
    assert cloudpickle.loads(cloudpickle.dumps(world)).origin == world.origin


def test_a_control_cannot_keep_the_law_unawares_and_a_newcomer_is_not_changed_unawares():
    world = World("lagoon", 1, scale=0.3, laws=[Plague()])
    with pytest.raises(InputError, match="keeps its world's laws"):
        world.copy(laws=[])
    with pytest.warns(UserWarning, match="lacks: 'resistance', 'sickness nearby'"):
        world.transplant(world.creatures["id"][:2], World("lagoon", 2, scale=0.3))
    classic = World("classic", 1)
    file = classic.genome(classic.creatures["id"][0])
    with pytest.warns(UserWarning, match="radius here is from"):
        classic.release(file | {"genes": file["genes"] | {"radius": 25}})
