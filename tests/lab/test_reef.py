"""The short version of the reef's experiments, on a seed that played no part in tuning."""

import json
import os

import numpy as np
import pytest

from terrarium.evidence.reef import activity, experiments
from terrarium.sim.core.state import living
from terrarium.sim.records.splitting import by_niche
from tests.helpers import terrarium, world


@pytest.mark.skipif(not os.environ.get("LONG"), reason="It is long, and the pinned hashes hold the reef: set LONG=1")
def test_a_pyramid_of_real_species_whose_brains_matter():
    figures = experiments.pyramid(201, 50_000)
    assert figures["share that is a pyramid"] >= 0.9
    assert figures["third"] >= 25
    assert figures["ways of life"] >= 8
    assert figures["catch when blinded"] < 0.6 < 1.1 < figures["catch without fear"]
    assert figures["size follows the zone"] > 0.6
    assert figures["largest species"] < 20
    assert figures["births refused by the cap"] == 0


def test_the_command_runs_every_experiment():
    sections = ("laws", "knocks", "culls", "bay", "lasting")
    run = terrarium("experiments", "--seeds", 1, "--ticks", 2000, "--json", *(f"--only={name}" for name in sections))
    assert run.returncode == 0, run.stderr
    results = {line["experiment"]: line for line in map(json.loads, run.stdout.splitlines())}
    assert list(results) == list(sections)
    assert results["laws"]["off"] == list(experiments.LAWS_OFF)
    assert results["knocks"]["first"][0] < results["knocks"]["first"][1]


def test_a_gap_in_niche_makes_a_species_and_a_continuum_does_not():
    sim = world("reef", rules={"creature.startCount": 300})
    creatures, slots = sim.state.life.creatures, living(sim.state)
    creatures["taste"][slots] = np.linspace(0, 200, 300)
    assert len(by_niche(sim.state, slots, 8)) == 0
    creatures["taste"][slots] = np.where(np.arange(300) < 40, 120, 10)
    assert set(slots[:36]) & set(by_niche(sim.state, slots, 8)) != set()
    assert set(by_niche(sim.state, slots, 8)) <= set(slots[:40])


def test_a_way_of_living_is_new_only_the_first_time_that_it_lasts():
    a, b = (1,), (2,)
    change, novelty = activity.arrivals([{a}, {a, b}, {a}, set(), {a, b}, {a, b}], 2)
    assert (change.tolist(), novelty.tolist()) == ([0, 1, 0, 0, 0, 2], [0, 1, 0, 0, 0, 1])
