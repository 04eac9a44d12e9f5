"""Species and the pedigree, against a record of every birth that the test keeps for itself."""

from collections import Counter

import numpy as np
import pytest

from terrarium.sim.control import interventions
from terrarium.sim.core.constants import STOCK
from terrarium.sim.core.state import GENERATIONS, living
from terrarium.sim.founders import Founders
from terrarium.sim.records import speciation, splitting
from terrarium.sim.records.kinship import family
from tests.helpers import hash_of, world


@pytest.fixture(scope="module")
def known():
    """A small world of more than 200 generations, and everyone's parent."""
    sim, parents = world(seed=4, scale=0.6), {}
    while sim.tick < 30_000:
        creatures = sim.creatures()
        parents |= zip(creatures["id"].tolist(), creatures["parent"].tolist(), strict=True)
        sim.step(40)  # less than maturity, so that no parent is missed
    parents |= zip(sim.creatures()["id"].tolist(), sim.creatures()["parent"].tolist(), strict=True)
    return sim, parents


def line_of(creature, parents):
    line = []
    while creature := parents[creature]:
        line.append(creature)
    return line


def test_the_pedigree_has_the_last_200_ancestors_and_the_founder(known):
    sim, parents = known
    for world_ in (sim, sim.copy()):
        for creature in world_.creatures()[::10]:
            line, found = line_of(int(creature["id"]), parents), family(world_, creature["id"])
            assert len(line) == creature["generation"] > GENERATIONS
            ancestors = [ancestor["id"] for ancestor in found["ancestors"]]
            assert ancestors[:GENERATIONS] == line[:GENERATIONS]
            assert ancestors == [each for each in line if each in ancestors]
            assert ancestors[-1] == line[-1]
            assert creature["founder"] == line[-1] == sim.taxonomy.species[found["species"][-1]["id"]].founder
            assert found["children"] == [i for i in sim.creatures()["id"] if parents[i] == creature["id"]]


def test_pruning_keeps_exactly_the_living_and_those_ancestors(known):
    sim, parents = known
    ids = sim.creatures()["id"].tolist()
    wanted = {*ids, *(ancestor for each in ids for ancestor in line_of(each, parents)[:GENERATIONS])}
    lines = [line_of(each, parents)[::-1] for each in ids]  # by generation
    assert max(map(len, lines)) <= 2 * GENERATIONS
    wanted |= {ancestor for line in lines for ancestor in line[::16]}
    rows = sim.parts().state.life.pedigree[: sim.tally["pedigree_rows"]]
    assert rows["id"].tolist() == sorted(wanted)
    assert len(rows) < len(parents) / 20


@pytest.mark.parametrize("preset", ["classic", "wild"])
def test_species_are_few_lasting_and_genetically_real(preset, mature):
    sim, closer = mature(preset), []
    for _ in range(8):
        sim.step(2500)
        labels, genomes = sim.creatures()["species"], splitting.genomes(sim.state, living(sim.state))
        distance = ((genomes[:, None] - genomes[None, ::5]) ** 2).sum(axis=2)
        same = labels[:, None] == labels[None, ::5]
        if not same.all():
            closer.append(distance[same].mean() / distance[~same].mean())
    assert max(closer) < 0.8
    alive = [len(counts) for tick, counts in sim.taxonomy.surveys if tick > 3000]
    assert 2 <= np.median(alive) <= 8
    assert np.median([(each.extinct or sim.tick) - each.born for each in sim.taxonomy.species.values()]) >= 1500
    assert len({each.name for each in sim.taxonomy.species.values()}) == len(sim.taxonomy.species)


def test_a_species_that_comes_to_hold_two_guilds_splits_between_them():
    frozen = {"creature.startCount": 0, "pop.softCap": 0, "food.max": 0, "pop.injectFloor": 0}
    frozen |= dict.fromkeys(
        ["creature.metabBase", "creature.metabPerArea", "creature.moveCost", "creature.biteDamage"], 0
    )
    sim = world(rules=frozen, founders=[Founders(1, diet=0)])
    for _ in range(59):
        interventions.clone(sim, 1)
    sim.step(1000)
    [first] = sim.taxonomy.living()  # clones never split
    sim.state.life.creatures["diet"][living(sim.state)[40:]] = 0.9
    sim.step(250)
    assert sim.creatures()["species"].tolist() == [1] * 40 + [2] * 20
    daughter = sim.taxonomy.species[2]
    assert sim.event_log.events[-1].text == f"{daughter.name} (hunters) split from {first.name}."
    sim.cull(np.arange(40))
    sim.step(250)
    assert (first.extinct, sim.event_log.events[-1].text) == (1500, f"{first.name} died out.")


def test_the_record_stays_bounded_and_whole_and_never_changes_the_future(monkeypatch):
    usual = world(seed=2)
    usual.step(20_000)
    monkeypatch.setattr(speciation, "MAX_SPECIES", 13)
    monkeypatch.setattr(speciation, "_APART", 0.05)
    monkeypatch.setattr("terrarium.sim.records.taxonomy.MAX_SURVEYS", 16)
    sim = world(seed=2)
    sim.step(20_000)
    assert hash_of(sim.copy()) == hash_of(usual)

    taxonomy, history = sim.taxonomy, sim.state.statistics.history
    assert len(taxonomy.species) == 13 < taxonomy.next_id - 10
    assert [tick for tick, _ in taxonomy.surveys] == list(range(0, 20_001, 2000))
    for tick, counts in taxonomy.surveys[1:]:
        assert [sum(counts.values())] == history["pop"][history["tick"] == tick].tolist()
    assert taxonomy.surveys[-1][1] == Counter(sim.creatures()["species"].tolist())
    assert set(sim.state.life.pedigree["species"][: sim.tally["pedigree_rows"]]) <= {STOCK, *taxonomy.species}


def test_history_has_every_death_by_cause_and_the_distributions(mature):
    sim = mature("wild")
    now, creatures = sim.state.statistics.history[sim.tally["history_rows"] - 1], sim.creatures()
    assert 280 + now["births"] - now["starved"] - now["preyed"] - now["aged"] == sim.pop
    for name, gene, span in (("diets", "diet", (0, 1)), ("sizes", "radius", (3.2, 9.5))):
        shares = np.histogram(creatures[gene], 16, span)[0] / sim.pop
        assert (now[name] / 255) ** 2 == pytest.approx(shares, abs=0.005)
