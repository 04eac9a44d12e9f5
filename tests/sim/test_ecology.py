"""The classic world against Vivarium's, and evidence that evolution is real."""

import numpy as np
import pytest

from terrarium import World
from terrarium.sim.core.state import HISTORY_ROWS, living
from terrarium.sim.records.statistics import LEDGER_INTAKE, LEDGER_LOSSES
from tests.helpers import world

# Output of Vivarium: means over its seeds of samples every 250 ticks, from tick 4,000 to 8,000.
VIVARIUM = {"pop": 368.258, "avgRadius": 3.58, "avgDiet": 0.1}


def steady_state(seeds, rules=None):
    samples = []
    for seed in seeds:
        terrarium = World(preset="classic", seed=seed, rules=rules)
        terrarium.step(3750)
        for _ in range(17):
            terrarium.step(250)
            samples.append(terrarium.snapshot())
    return {name: np.mean([sample[name] for sample in samples]) for name in VIVARIUM}


@pytest.fixture(scope="module")
def usual():
    return steady_state(range(1, 9))


def test_the_steady_state_agrees_with_vivarium(usual):
    assert usual["pop"] == pytest.approx(VIVARIUM["pop"], rel=0.1)
    assert usual["avgRadius"] == pytest.approx(VIVARIUM["avgRadius"], abs=0.15)
    assert usual["avgDiet"] == pytest.approx(VIVARIUM["avgDiet"], abs=0.05)


def test_half_the_food_feeds_about_half_as_many(usual):
    assert steady_state(range(1, 9), {"food.spawnPerTick": 5})["pop"] / usual["pop"] == pytest.approx(0.5, abs=0.05)


def test_evolved_brains_eat_far_more_than_random_ones_in_the_same_bodies(mature):
    def meals(scramble):
        sim = mature("classic")
        sim.cull(np.arange(sim.pop) % 12 > 0)  # few enough that they do not compete
        sim.set_rules({"pop.softCap": 0, "pop.injectFloor": 0, "creature.metabBase": 0, "creature.metabPerArea": 0})
        sim.set_rules({"creature.moveCost": 0, "food.spawnPerTick": 3})  # nobody is born or starves
        if scramble:
            sim.state.life.weights[living(sim.state), :661] = np.random.default_rng(0).normal(0, 0.5, (sim.pop, 661))
        before = sim.tally["from_plants"]
        sim.step(200)
        return sim.tally["from_plants"] - before

    assert meals(scramble=False) > 2 * meals(scramble=True) > 0


@pytest.mark.parametrize("preset", ["wild", "classic"])
def test_the_energy_ledger_closes(preset, mature):
    sim = mature(preset)
    creatures = sim.creatures()
    held = creatures["energy"].sum(dtype=float) + creatures["body"].sum(dtype=float)
    intake, losses = (sum(sim.tally[name] for name in names) for names in (LEDGER_INTAKE, LEDGER_LOSSES))
    assert held == pytest.approx(intake - losses, abs=1e-6 * intake)
    assert held > 1e-3 * intake  # so that the tolerance is a thousandth of what is held, or less
    assert all(sim.tally[name] >= 0 for name in LEDGER_LOSSES)
    assert (sim.tally["from_carcasses"] == 0) == (preset == "wild")


def test_history_covers_a_long_life_in_bounded_room():
    sim = world(rules={"creature.startCount": 0, "pop.injectFloor": 0, "food.max": 3})
    sim.step(200_000)
    ticks = sim.state.statistics.history["tick"][: sim.tally["history_rows"]]
    assert len(ticks) > HISTORY_ROWS // 2
    assert ticks.tolist() == list(range(0, 200_001, 160))
