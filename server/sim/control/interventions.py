"""What a person can do to a world between ticks. Each either happens whole or raises `InputError`."""

import hashlib
import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...common.errors import InputError, brief, unknown
from ...native.arrays import Array, Records
from ..brain.genome import Genome
from ..brain.weights import read_weights, write_weights
from ..brain.wires import SERIAL_BITS
from ..core.constants import NO_CLAN, STOCK, ZONE_NAMES
from ..core.ground import lay, under, under_stroke
from ..core.state import living, silence
from ..founders import Founders
from ..records.speciation import add_species, relabel
from ..records.taxonomy import MAX_LIVING
from ..rules import in_guild, most_plants

if TYPE_CHECKING:
    from ..engine import Simulation

Patch = tuple[float, float, float]  # a disc's x, y and radius


def sow(sim: "Simulation", patch: Patch, count: int) -> int:
    """Returns how many took root."""
    food = int(sim.tally["food"])
    if food + count > most_plants(sim.rules):
        raise InputError(f"This world has room for {most_plants(sim.rules)} plants, and {food} are standing.")
    sim.sow(_scatter(sim, patch, count))
    return int(sim.tally["food"]) - food


def clear(sim: "Simulation", patch: Patch) -> int:
    """Returns how many plants went."""
    return _uproot(sim, within(sim, patch, sim.state.plants[: sim.tally["food"]]))


def _uproot(sim: "Simulation", chosen: Array) -> int:
    plants = sim.state.plants[: sim.tally["food"]]
    gone, spared = plants[chosen], plants[~chosen]
    richness = sim.rules["zones.richness"] ** gone["zone"][gone["meat"] == 0].astype(float)
    sim.tally["plants_withered"] += sim.rules["food.energy"] * richness.sum()
    sim.tally["carrion_rotted"] += gone["meat"].sum(dtype=float)
    plants[: len(spared)], sim.tally["food"] = spared, len(spared)
    return len(gone)


def paint(sim: "Simulation", what: str, stroke: Sequence[Sequence[float]], radius: float) -> int:
    """Lay rock, open water or a zone under a round brush, drawn through these points. Returns the cells changed."""
    ground = sim.state.ground
    brushed = under_stroke(ground.rock.shape, sides_of(sim)[:, 0], np.array(stroke, float), radius)
    ground_map, value = (ground.zones, ZONE_NAMES.index(what)) if what in ZONE_NAMES else (ground.rock, what == "rock")
    changed = int(np.count_nonzero(ground_map[brushed] != value))
    ground_map[brushed] = value
    lay(ground, {})
    if what == "rock" and changed:
        _uproot(sim, under(ground.rock, sim.state.rules[0], sim.state.plants[: sim.tally["food"]]) > 0)
    return changed


def move(sim: "Simulation", creature: int, x: float, y: float) -> bool:
    """Returns whether it was anywhere else."""
    body = sim.state.life.creatures[sim.slot_of(creature)]
    before = body["x"], body["y"]
    body["x"], body["y"] = on_torus(sim, np.array([[x], [y]]))[:, 0]
    return before != (body["x"], body["y"])


def steer(sim: "Simulation", creature: int | None, turn: float, thrust: bool, bite: bool) -> None:
    """Until the next call, this creature does as told whatever its brain says. None lets go."""
    if creature is not None:
        sim.slot_of(creature)
    sim.state.life.helm[0] = (0, 0, 0, 0) if creature is None else (creature, 3 * turn, 20 * thrust - 10, 2 * bite - 1)


def genome_of(sim: "Simulation", creature: int) -> Genome:
    slot = sim.slot_of(creature)
    genes = {gene: float(sim.column(gene)[slot]) for gene in sim.declared.genes}
    return Genome(genes, sim.brain, read_weights(sim.state, slot))


def clone(sim: "Simulation", creature: int) -> int:
    """An exact copy beside it, which counts as its child. Returns the copy's id."""
    original = sim.state.life.creatures[sim.slot_of(creature)].copy()
    [slot] = introduce(sim, genome_of(sim, creature), (original["x"], original["y"], 3 * original["radius"]), 1)
    life = sim.state.life
    parent, copy = life.creatures[sim.slot_of(creature)], life.creatures[slot]
    parent["offspring"] += 1
    copy["parent"], copy["founder"], copy["clan"] = creature, parent["founder"], parent["clan"]
    row = life.pedigree[copy["row"]]
    row["parent_row"] = parent["row"]
    copy["generation"] = row["generation"] = parent["generation"] + 1
    copy["level"] = parent["level"]
    copy["species"] = row["species"] = parent["species"]
    return int(copy["id"])


def release(sim: "Simulation", genome: Genome, name: str, patch: Patch, count: int, alike: bool = True) -> str:
    """Copies of a creature from elsewhere, as founders of a species of their own. Returns its name, which is unique.

    They join a living release of the same name and, if they must be `alike`, of the same genome.
    """
    likeness = [sorted(genome.genes.items()), genome.weights.tolist()] if alike else []
    design, taxonomy = hashlib.sha256(repr([name, likeness]).encode()).hexdigest()[:16], sim.taxonomy
    slots = introduce(sim, genome, patch, count)
    species = next((each for each in taxonomy.living() if each.design == design), None)
    if not species and len(taxonomy.living()) >= MAX_LIVING:
        return name
    if not species:
        taken = {each.name for each in taxonomy.species.values()}
        names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        species = add_species(sim.state, taxonomy, slots, (STOCK, 0), next(each for each in names if each not in taken))
        species.design, species.traits = design, sim.species_means()[1][species.id]
        species.guild = "hunters" if species.diet > 0.5 else "grazers"
        species.natives = int(in_guild(sim.creatures()["diet"][:-count], species.guild).sum())
    relabel(sim.state, slots, species.id)
    species.released += count
    return species.name


def edit_genes(sim: "Simulation", ids: Sequence[int], genes: Mapping[str, float | list[float]]) -> bool:
    """Returns whether any gene is now different."""
    slots, known = living(sim.state)[sim.places_of(ids)], sim.declared.genes
    for name, values in genes.items():
        if name not in known:
            raise unknown("gene", name, known)
        if isinstance(values, list) and len(values) != len(ids):
            raise InputError(f"Give {name} one value, or one for each of the {len(ids)} creatures, not {len(values)}.")
        low, high = known[name].limits(sim.rules)
        for value in np.ravel(values)[~((np.ravel(values) >= low - 1e-6) & (np.ravel(values) <= high + 1e-6))][:1]:
            raise InputError(f"The gene {name} must be from {low:g} to {high:g}, not {value:g}.")
    before = {name: sim.column(name)[slots] for name in genes}
    for name, values in genes.items():
        sim.column(name)[slots] = np.clip(values, *known[name].limits(sim.rules))
    sim.refresh(sim.pop)
    return any((before[name] != sim.column(name)[slots]).any() for name in genes)


def silence_only(sim: "Simulation", senses: Sequence[str], neurons: Sequence[int]) -> bool:
    """A sense's name without its sector, such as "threat", stands for all six. Returns whether anything changed."""
    names = sim.sense_names()
    numbers: list[int] = []
    for sense in senses:
        if not (found := [number for number, name in enumerate(names) if sense in (name, name.partition(",")[0])]):
            raise unknown("sense", sense, [*names, *(name.partition(",")[0] for name in names)])
        numbers += found
    for neuron in neurons:
        if not 0 <= neuron < sim.brain.hidden:
            raise InputError(f"Hidden neurons are numbered from 0 to {sim.brain.hidden - 1}, not {brief(neuron)}.")
    before = sim.state.life.silenced.copy()
    silence(sim.state, "senses", numbers)
    silence(sim.state, "neurons", neurons)
    return bool(before != sim.state.life.silenced)


def within(sim: "Simulation", patch: Patch, things: Records) -> Array:
    dx, dy = (
        abs(things[axis] - centre % side) for axis, centre, side in zip("xy", patch, sides_of(sim)[:, 0], strict=False)
    )
    width, height = sides_of(sim)[:, 0]
    dx, dy = np.minimum(dx, width - dx), np.minimum(dy, height - dy)
    return dx * dx + dy * dy <= patch[2] * patch[2]  # type: ignore[no-any-return]


def introduce(sim: "Simulation", genome: Genome, patch: Patch, count: int) -> Array:
    """Like founders, they bring their starting energy with them. Returns their slots."""
    weights = genome.weights_for(sim.brain)
    genes = {
        name: float(np.clip(value, *sim.declared.genes[name].limits(sim.rules))) for name, value in genome.genes.items()
    }
    sim.add_founders(Founders(count, NO_CLAN, **genes))
    life, slots = sim.state.life, living(sim.state)[-count:]
    if sim.brain.wired and not weights["origin"].any():  # from a file, so they arise here and now
        serials = (sim.tally["wires_made"] + np.arange(len(weights))) % (1 << SERIAL_BITS)
        weights["origin"] = np.where(weights["weight"] != 0, sim.tick << SERIAL_BITS | serials, 0)
        sim.tally["wires_made"] += len(weights)
    write_weights(sim.state, slots, weights)
    life.creatures["x"][slots], life.creatures["y"][slots] = _scatter(sim, patch, count)
    sim.refresh(sim.pop - count)
    return slots


def _scatter(sim: "Simulation", patch: Patch, count: int) -> Array:
    """Rows of x and y, evenly over a disc. Drawn from the world's own state, so that a replay scatters alike."""
    generator = np.random.PCG64([int(sim.tally[name]) for name in ("seed", "tick", "food", "next_id")])
    square = (generator.random_raw((2, 2 * count + 200)) >> 11) / 2**52 - 1
    disc = square[:, square[0] * square[0] + square[1] * square[1] <= 1][:, :count]
    return on_torus(sim, disc * float(patch[2]) + np.array(patch[:2], float)[:, None])


def on_torus(sim: "Simulation", points: Array) -> Array:
    wrapped = (points % sides_of(sim)).astype(np.float32)
    return np.where(wrapped < sides_of(sim), wrapped, 0)


def sides_of(sim: "Simulation") -> Array:
    return np.array([[sim.rules["world.width"]], [sim.rules["world.height"]]], float)
