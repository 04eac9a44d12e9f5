"""A world under users' laws has one future, and a law that fails costs nothing."""

import gzip
import json
import pickle

import numpy as np
import pytest

from terrarium import InputError, World, replicate
from terrarium.examples.laws.plague import Plague
from terrarium.examples.laws.reserve import Reserve
from terrarium.examples.laws.scent import Scent
from terrarium.laws import LawError, check, load_laws
from terrarium.sim.control.timeline import Timeline
from tests.helpers import ROOT, hash_of

EXAMPLES = sorted((ROOT / "examples" / "laws").glob("[a-z]*.py"))
HEAD = """import numpy as np
from terrarium.laws import *
seen = []
class Mine(Law):
    mood = Column(0, low=0, high=9)
"""


def all_three():
    return [Plague(spillover=0.002), Scent(), Reserve(mesh=3.5)]


def lawful(ticks=0, threads=1):
    world = World("reef", 5, scale=0.4, laws=all_three(), threads=threads)
    world.step(ticks)
    return world


def written(tmp_path, *lines, head=HEAD):
    (tmp_path / "mine.py").write_text(
        head + "    def tick(self, world):\n" + "".join(f"        {line}\n" for line in lines)
    )
    return load_laws(tmp_path / "mine.py")


def future(world, ticks=300):
    world.step(ticks)
    return world.snapshot()


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_each_example_is_short_and_passes_the_check(file):
    assert len(file.read_text("utf-8").splitlines()) <= 60
    check(*load_laws(file), ticks=300)


def test_threads_copies_saves_pickles_rewinds_and_watching_leave_one_future(tmp_path):
    world, expected = lawful(400), future(lawful(400))
    assert min(expected[name] for name in ("plague", "fished", "infected")) > 0
    twins = [lawful(400, threads=3), world.copy(), pickle.loads(pickle.dumps(world))]
    for name in ("world.terrarium", "world.json"):
        world.save(tmp_path / name)
        twins.append(World.load(tmp_path / name, laws=load_laws(*reversed(EXAMPLES))))
    assert [future(twin) for twin in twins] == [expected] * len(twins)

    timeline = Timeline(world.copy()._sim)
    timeline.step(300)
    timeline.seek(450)
    timeline.step(250)
    assert hash_of(timeline.sim) == expected["hash"]
    for _ in range(30):
        world.brain(world.creatures["id"][0])
        world.snapshot()
        world.step(10)
    assert world.snapshot() == expected
    assert np.array_equal(world.history["infected"], twins[-1].history["infected"])


def test_growing_the_arrays_keeps_what_laws_hold():
    world = lawful(300)
    twin = world.copy()
    twin.set_rules({"pop.softCap": 5000})
    for name in ("resistance", "infected", "fished"):
        assert np.array_equal(world.history[name], twin.history[name])
    assert future(twin)["infected"] == future(world)["infected"]


def test_replicate_carries_a_law_from_a_file_to_its_workers():
    start = World("reef", 5, scale=0.4, laws=load_laws(EXAMPLES[0]))

    def run(seed):
        return {"hash": future(start.copy(seed=seed), 100)["hash"]}

    assert replicate(run, seeds=[1, 2], progress=False)["hash"].tolist() == [run(1)["hash"], run(2)["hash"]]


def test_a_save_names_its_laws_holds_no_code_and_is_refused_without_them(tmp_path):
    lawful(50).save(tmp_path / "world")
    stored = gzip.decompress((tmp_path / "world").read_bytes())
    assert (b"plague" in stored, b"neighbours" in stored) == (True, False)
    with pytest.raises(InputError, match=r"laws plague, reserve.*--law"):
        World.load(tmp_path / "world", laws=[Scent()])


def test_a_changed_law_is_told_and_a_comment_is_no_change(tmp_path):
    world = World("wild", 1, scale=0.3, laws=written(tmp_path, "self.mood = 1"))
    world.step(30)
    world.save(tmp_path / "world")
    same = World.load(tmp_path / "world", laws=written(tmp_path, '"""Why."""', "self.mood   = 1  # why"))
    assert same.origin == world.origin
    with pytest.warns(UserWarning, match="The law mine has changed since this world was saved"):
        other = World.load(tmp_path / "world", laws=written(tmp_path, "self.mood = 2"))
    assert (other.creatures["mood"].max(), other.events["kind"][-1]) == (1, "law")


def test_a_law_comes_into_a_grown_world_and_leaves_its_brains_as_they_were():
    world = World("reef", 5, scale=0.4)
    world.step(2000)
    twin = world.copy(laws=[Scent(cost=0)])
    creature = world.creatures["id"][3]
    assert twin.brain(creature).outputs.tolist() == [*world.brain(creature).outputs, 0]
    twin.step(1000)
    wired = [twin.brain(each).input_weights[-2:].any() for each in twin.creatures["id"][-20:]]
    assert sum(wired) > 10


def test_creatures_travel_between_worlds_with_and_without_the_law():
    source, plain = lawful(200), World("reef", 1, scale=0.3)
    file = json.loads(json.dumps(source.genome(source.creatures["id"][-1])))
    file["genes"]["resistance"] = 0.75
    assert len(plain.release(file)) == 10
    source.release(file, count=1)
    assert source.creatures["resistance"][-1] == 0.75
    source.release(plain.genome(1), count=1)
    assert source.creatures["resistance"][-1] == np.float32(0.1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("self.mood[0] = 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("self.mood[0] = np.nan", "mood became NaN"),
        ("self.mood += 10", "mood became 11, and must be from 0 to 9"),
        ("world.spend(-1)", "the energy spent became -0.99"),
        ("world.energy[:] = 5", "can only be read"),
        ("world.energy = 5", "use world.spend or world.give"),
        ("self.count = 1", "declare it as a Column"),
        ("world.kill(world.age > 5, 'boredom')", "'boredom' is no cause of death"),
        ("world.kill(world.age, 'x')", "is no cause of death"),
        ("world.give([1, 2])", "one for each of the"),
        ("world.vary('food.energy', world.x)", "can vary only by time"),
        ("world.vary('creature.metabBase', -world.x)", "must be a number from 0 to 10"),
        ("print(world.enrgy)", "did you mean energy"),
    ],
)
def test_a_failing_law_leaves_the_world_at_its_last_good_tick_and_names_the_line(tmp_path, line, message):
    start = "self.mood = 1", "world.spend(0.01)", "if world.tick == 37:"
    good = World("wild", 1, scale=0.3, laws=written(tmp_path, *start, "    pass"))
    world = World("wild", 1, scale=0.3, laws=written(tmp_path, *start, f"    {line}", "world.slow(0)"))
    for _ in range(2):
        with pytest.raises(LawError, match=rf"mine stopped the world at tick 37, in mine\.py, line 10 .*{message}"):
            world.step(100)
    assert world.snapshot() == future(good, 37)
    assert world.brain(world.creatures["id"][0]).outputs.shape == (3,)


def test_a_law_that_is_not_repeatable_does_not_run(tmp_path):
    world = World("wild", 1, scale=0.3, laws=written(tmp_path, "world.spend(np.random.random(world.count))"))
    with pytest.raises(LawError, match=r"at tick 0.*not repeatable"):
        world.step(1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("seen.append(world.count)", "state outside its columns: seen changed"),
        ("world.spend(0.1 * (np.random.random() < 1e-9))", "NumPy's own random generator"),
        ("world.spend(0.01 * (world.tick > 60) * (__import__('time').time_ns() % 97) / 97)", "not repeatable"),
    ],
)
def test_the_check_names_what_is_wrong(tmp_path, line, message):
    with pytest.raises(LawError, match=message):
        check(*written(tmp_path, line), preset="wild", ticks=120)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_law(tmp_path, encoding):
    (tmp_path / "plague.py").write_text(EXAMPLES[0].read_text("utf-8"), encoding, newline="\r\n")
    origins = (World(scale=0.3, laws=laws).origin["laws"] for laws in (load_laws(tmp_path / "plague.py"), [Plague()]))
    assert next(origins) == next(origins)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = (\n", r"mine\.py, line 1.*SyntaxError"),
        ("\nimport nothing", "line 2.*nothing"),
        ("x = 1", "defines no law"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, message):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(InputError, match=message):
        load_laws(tmp_path / "mine.py")
