import contextlib
import functools

import pytest
from hypothesis import HealthCheck, settings

from terrarium.evidence.live import serving
from terrarium.sim.engine import Simulation
from terrarium.sim.recipe import make_recipe

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test may touch the user's own saves."""
    monkeypatch.setenv("TERRARIUM_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def mature():
    """Gives a fresh copy of a world that has evolved for a while."""

    @functools.cache
    def grown(preset):
        sim = Simulation.create(make_recipe(preset, seed=11))
        sim.step(4000 if preset == "classic" else 8000)
        return sim

    return lambda preset: grown(preset).copy()


@pytest.fixture
def serve(data_folder):
    """Starts a real server, which is stopped when the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(data_folder, *arguments, **options)).ready()
