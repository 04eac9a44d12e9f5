import subprocess
from pathlib import Path

from terrarium import saves
from terrarium.evidence.live import TERRARIUM
from terrarium.saves.worldfile import to_save
from terrarium.sim.engine import Simulation
from terrarium.sim.recipe import make_recipe
from terrarium.sim.records.snapshot import snapshot

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
CLASSIC = ("--preset", "classic", "--seed", 1)


def world(preset="classic", seed=1, rules=None, scale=1, threads=1, founders=()):
    return Simulation.create(make_recipe(preset, seed, scale, rules, founders), threads)


def hash_of(sim):
    return snapshot(sim)["hash"]


def saved(sim, path):
    saves.write(to_save(sim.parts()), path)
    return path


def terrarium(*arguments, timeout=200, **options):
    return subprocess.run(
        [*TERRARIUM, *map(str, arguments)], capture_output=True, text=True, timeout=timeout, **options
    )
