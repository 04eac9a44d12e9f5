"""Interventions, creature files and exports."""

import csv
import io
import json
import re

import numpy as np
import pytest

from terrarium import InputError
from terrarium.common.commands import parse_command
from terrarium.habitats.evolution import EVOLUTION
from terrarium.habitats.evolution.habitat import Evolution
from terrarium.sim.brain.perception import Minds
from terrarium.sim.control import interventions
from terrarium.sim.records.statistics import LEDGER_INTAKE, LEDGER_LOSSES
from tests.helpers import hash_of, world
from tests.sim.twins import Twin


@pytest.fixture
def habitat(mature):
    return Evolution(mature("wild"))


def do(habitat, kind, **details):
    command = parse_command({"type": kind} | details, EVOLUTION.commands)
    return habitat.answer(command) if hasattr(command, "answer") else habitat.apply(command, "test")


def eldest(habitat):
    return int(habitat.sim.creatures()["id"][0])


def youngest(habitat):
    return habitat.sim.creatures()[-1]


def creature_file(habitat):
    return json.loads(do(habitat, "export", what="creature", id=eldest(habitat))["text"])


def test_sowing_and_clearing_cross_the_edges(habitat):
    sim = habitat.sim
    do(habitat, "clear", x=5, y=5, radius=100)
    food = sim.tally["food"]
    do(habitat, "sow", x=5, y=5, radius=99, count=5000)
    sown = sim.state.plants[food : sim.tally["food"]]
    assert (sown["x"] > 2000).mean() == pytest.approx(0.47, abs=0.03)
    assert do(habitat, "clear", x=2565, y=5, radius=100) == 5000


def test_culling_a_guild_spares_the_others_and_is_on_record(habitat):
    before = habitat.status()
    assert do(habitat, "cull", guild="hunters") == before["hunters"]
    after = habitat.status()
    assert (after["hunters"], after["grazers"], after["culled"]) == (0, before["grazers"], before["hunters"])
    event = habitat.sim.event_log.events[-1]
    assert (event.text, event.source) == ("The hunters were culled.", "test")


def test_a_clone_is_an_exact_child_and_the_ledger_still_closes(habitat):
    sim, original = habitat.sim, eldest(habitat)
    copy = do(habitat, "clone", id=original)
    genomes = [interventions.genome_of(sim, each) for each in (original, copy)]
    assert (genomes[0].genes, genomes[0].weights.tolist()) == (genomes[1].genes, genomes[1].weights.tolist())
    assert do(habitat, "family", id=copy)["ancestors"][0]["id"] == original
    assert hash_of(sim.copy()) == hash_of(sim)
    do(habitat, "cull", guild="grazers")
    held = sum(sim.creatures()[name].sum(dtype=float) for name in ("energy", "body"))
    intake, losses = (sum(sim.tally[name] for name in names) for names in (LEDGER_INTAKE, LEDGER_LOSSES))
    assert held == pytest.approx(intake - losses, abs=3)


def test_a_steered_creature_obeys_until_it_is_let_go():
    habitat, free = Evolution(world()), world()
    heading = habitat.sim.creatures()["heading"][0]
    do(habitat, "steer", id=1, turn=-1, thrust=False)
    habitat.step(1)
    free.step(1)
    steered = habitat.sim.creatures()
    assert (heading - steered["heading"][0]) % (2 * np.pi) == pytest.approx(0.2, abs=0.002)
    assert steered["speed"][0] < 0.001
    assert (steered["heading"][1:] == free.creatures()["heading"][1:]).all()
    do(habitat, "steer", id=None)
    habitat.step(5)
    assert habitat.sim.creatures()["speed"][0] > 0.01


def test_an_exported_creature_thinks_the_same_in_a_world_of_larger_brains(habitat):
    file, outputs = creature_file(habitat), []
    assert len(json.dumps(file)) < 12_000
    for hidden in (14, 33):
        other = Evolution(world("wild", rules={"brain.hidden": hidden}))
        do(other, "release", creature=file, x=500, y=500, count=5)
        assert other.sim.taxonomy.name_of(youngest(other)["species"]) == file["name"]
        assert youngest(other)["diet"] == habitat.sim.creatures()["diet"][0]
        outputs.append(Minds(other.sim.state).next_thought(other.sim.slot_of(285)).outputs)
    assert outputs[0].tolist() == outputs[1].tolist()


def test_a_body_too_large_for_its_new_world_is_made_to_fit_but_a_brain_is_refused(habitat):
    other = Evolution(world(rules={"creature.minRadius": 1, "creature.maxRadius": 2}))
    do(other, "release", creature=creature_file(habitat), x=0, y=0)
    assert youngest(other)["radius"] == 2
    with pytest.raises(InputError, match="14 hidden neurons, and brains in this world have room for 3"):
        do(Evolution(world(rules={"brain.hidden": 3})), "release", creature=creature_file(habitat), x=0, y=0)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"magic": "x"}, "not a Terrarium creature"),
        ({"format": 4}, "newer Terrarium"),
        ({"weights": [0.0] * 5}, "takes 661 weights, not 5"),
        ({"weights": [1e30] * 661}, "weights.0"),
        ({"genes": {}}, "genes.radius"),
        ({"name": "\ud800"}, "name"),
    ],
)
def test_a_bad_creature_file_changes_nothing(change, cause, habitat):
    before = habitat.status()
    with pytest.raises(InputError, match=cause):
        do(habitat, "release", creature=creature_file(habitat) | change, x=0, y=0)
    assert habitat.status() == before


def test_a_cull_with_no_target_is_refused(habitat):
    with pytest.raises(InputError, match="give an id"):
        do(habitat, "cull")


def test_champions(habitat):
    creatures = habitat.sim.creatures()
    for of in ("age", "offspring", "kills"):
        assert creatures[of][creatures["id"] == do(habitat, "champion", of=of)] == creatures[of].max()


def test_a_name_from_a_file_stays_text_in_csv_and_newick(habitat):
    name = "=HYPERLINK(\"x\"),'a';(b)"
    do(habitat, "release", creature=creature_file(habitat) | {"name": name}, x=0, y=0, radius=1500, count=1000)
    do(habitat, "set", rules={"creature.biteDamage": 0, "creature.metabBase": 0, "creature.moveCost": 0})
    habitat.step(260)
    rows = list(csv.DictReader(io.StringIO(do(habitat, "export", what="history")["text"])))
    assert (rows[-1]["tick"], rows[-1]["pop"], rows[-1]["commonestSpecies"]) == (
        "8260",
        str(habitat.sim.pop),
        f"'{name}",
    )
    assert f"Copies of {name} were released." in rows[400]["events"]
    assert "'=HYPERLINK(\"x\"),''a'';(b)':" in do(habitat, "export", what="tree")["text"]


def test_in_the_newick_tree_each_leaf_lies_as_deep_as_its_species_lasted(habitat):
    tokens = re.findall(r"'[^']*'|:\d+|[(),;]", do(habitat, "export", what="tree")["text"])
    open_clades, clade = [{}], None
    for token in tokens:
        if token == "(":
            open_clades.append({})
        elif token == ")":
            clade = open_clades.pop()
        elif token[0] == "'":
            clade = {token[1:-1]: 0} if len(open_clades) > 1 else clade
        elif token[0] == ":":
            open_clades[-1] |= {leaf: depth + int(token[1:]) for leaf, depth in clade.items()}
    species = habitat.sim.taxonomy.species.values()
    assert any(each.parent for each in species)
    assert clade == {each.name: each.extinct or 8000 for each in species}


def test_the_turn_map_is_what_the_twin_would_do(habitat):
    twin, reflexes = Twin(habitat.sim), do(habitat, "reflexes", id=eldest(habitat))
    me = twin.creatures[0]
    twin.creatures, twin.plants = [me], []

    def turn():
        return pytest.approx(np.tanh(twin.think(me, twin.senses(me))[1][0]), abs=0.002)

    assert reflexes["nothing"] == turn()
    angle, distance = me.heading + me.fov * (1.5 / 6 - 0.5), me.range * 2.5 / 8
    x, y = me.x + distance * np.cos(angle), me.y + distance * np.sin(angle)
    twin.plants = [(x, y)]
    assert reflexes["plant"][1][2] == turn()
    twin.plants = []
    for name, diet, radius in (("prey", 0, max(me.radius / 1.4, 3.2)), ("predator", 1, min(me.radius * 1.4, 9.5))):
        twin.creatures = [me, type(me)(x=x, y=y, diet=diet, radius=radius)]
        assert reflexes[name][1][2] == turn()
