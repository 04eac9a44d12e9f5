"""That the benchmark runs and measures the real thing. How fast anything is, no test asks."""

import json
import shlex
import sys

import numpy as np
import pytest

from terrarium.evidence.bench.memory import _run
from terrarium.evidence.bench.phases import profile
from tests.helpers import hash_of, terrarium


def test_the_profiled_tick_is_the_real_tick(mature):
    profiled, real = mature("wild"), mature("wild")
    costs = profile(profiled, 300)
    real.step(300)
    assert hash_of(profiled) == hash_of(real)
    assert 2 * costs["the whole tick"] == pytest.approx(sum(costs.values()))


@pytest.mark.timeout(600)  # it starts some twenty programs
def test_every_section_reports_and_a_peer_is_measured_beside_it():
    peer = shlex.join([sys.executable, "-c", """print('{"creatureTicksPerSecond": {seed}000}')"""])
    run = terrarium("bench", "--quick", "--seeds", 1, "--json", "--peer", f"slowpoke={peer}", timeout=550)
    figures = json.loads(run.stdout)["figures"]
    values = {figure["name"]: figure["median"] for figure in figures}
    assert {figure["section"] for figure in figures} >= {"speed", "scale", "phases", "memory", "live", "sweep", "start"}
    assert len({(figure["section"], figure["name"]) for figure in figures}) == len(figures)
    assert min(values.values()) > 0
    ours = values["classic, one thread beside slowpoke"]
    assert values["classic, one thread over slowpoke"] == pytest.approx(ours / 1000)


def test_a_runs_peak_memory_is_not_the_benchmarks_own():
    ballast = np.ones(2**27)
    pop, megabytes = _run("--preset", "classic", "--seed", 1, "--ticks", 1)
    assert pop == 70
    assert 50 < megabytes < ballast.nbytes / 1e6
