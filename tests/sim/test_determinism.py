"""Same file, same future."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrarium import World
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.sim.control.mind_queries import Reflexes
from terrarium.sim.core.state import living
from tests.helpers import ROOT, hash_of, saved, terrarium, world


def after(ticks, **options):
    sim = world(**options)
    sim.step(ticks)
    return hash_of(sim)


@pytest.mark.parametrize("preset", ["classic", "wild", "reef", "lagoon"])
def test_threads_do_not_matter(preset):
    assert len({after(1500, preset=preset, threads=threads) for threads in (1, 2, 3, None)}) == 1


def test_threads_do_not_matter_in_a_large_world():
    assert after(300, scale=3, threads=1) == after(300, scale=3, threads=2)


@given(st.lists(st.integers(0, 70), max_size=8))
def test_batching_does_not_matter(batches):
    sim = world("wild")
    for ticks in batches:
        sim.step(ticks)
    assert hash_of(sim) == after(sum(batches), preset="wild")


# One compilation serves the next two tests.
STRICT = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}


@pytest.mark.timeout(900)  # it compiles every kernel again, with checks
def test_no_bound_of_a_knob_and_no_accepted_input_indexes_outside_an_array():
    pytest_with = [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", "-m", ""]
    command = [
        *pytest_with,
        "tests/sim/test_rules.py",
        "tests/test_fuzz.py",
        "tests/life",
        "-k",
        "bounds or twin or damage",
    ]
    run = subprocess.run(command, env=STRICT, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("preset", ["classic", "wild", "reef", "lagoon"])
def test_the_cpu_does_not_matter(preset):
    output = terrarium("run", "--preset", preset, "--seed", 1, "--ticks", 2000, "--json", env=STRICT).stdout
    here = World(preset, 1)
    here.step(2000)
    assert json.loads(output.splitlines()[-1]) == here.snapshot()


@pytest.mark.parametrize("name", ["world.terrarium", "world.json"])
@pytest.mark.parametrize("preset", ["classic", "wild", "reef", "lagoon"])
def test_a_loaded_world_has_the_same_future_with_its_moved_sliders(preset, name, tmp_path):
    original = World(preset=preset, seed=5)
    original.step(700)
    original.set_rules({"food.spawnPerTick": 6.37, "mutation.weightRate": 0.2, "pop.softCap": 5000})
    original.step(333)
    original.save(tmp_path / name)
    loaded = World.load(tmp_path / name)
    for _ in range(2):
        assert loaded.snapshot() == original.snapshot()
        loaded.step(500)
        original.step(500)
    assert saved(loaded._sim, tmp_path / "a").read_bytes() == saved(original._sim, tmp_path / "b").read_bytes()


def test_watching_does_not_matter():
    habitat = Evolution(world("wild"))
    for _ in range(60):
        habitat.step(10)
        habitat.view({1, int(habitat.sim.creatures()["id"][-1])})
        habitat.status()
        habitat.dump()
        Reflexes(id=int(habitat.sim.creatures()["id"][0])).answer(habitat.sim)
    assert hash_of(habitat.sim) == after(600, preset="wild")


def test_seeds_differ():
    assert after(0, seed=1) != after(0, seed=2)


@pytest.mark.parametrize("part", ["rule", "plant", "energy", "memory", "weight"])
def test_the_hash_feels_the_least_change_to_what_decides_the_future(part, mature):
    sim = mature("classic")
    before, life, slot = hash_of(sim), sim.state.life, living(sim.state)[7]
    if part == "rule":
        sim.set_rules({"food.energy": 40.000001})
    else:
        row = {"plant": sim.state.plants["x"], "energy": life.creatures["energy"][slot:]}
        row |= {"memory": life.hidden[slot], "weight": life.weights[slot, 660:]}
        row[part][0] = np.nextafter(row[part][0], np.float32(0))
    assert hash_of(sim.copy()) != before


def test_the_hash_ignores_history(mature):
    sim = mature("classic")
    before = hash_of(sim)
    sim.state.statistics.history["pop"] += 1
    sim.event_log.record(1, "rule", "Nothing happened.")
    assert hash_of(sim) == before
