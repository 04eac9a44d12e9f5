"""The survey that finds species. A child is of its parent's species; a survey only ever splits one in two.

A species splits when it holds two groups, each of some size, that are far apart in genetic distance.
The arithmetic is in whole numbers, so that a replay finds the same species on any machine.
"""

import numpy as np

from ..native.arrays import Array
from .anatomy import STOCK
from .events import EventLog
from .rules import guild_of
from .state import State, living
from .taxonomy import MAX_SPECIES, SURVEY_EVERY, Species, Taxonomy

_MARKERS = 64  # weights that stand for the whole brain
_SAMPLE = 40  # members among which a split is sought
_STEPS = 16  # to a unit of weight

# Distance is the mean squared difference of the markers, plus 6 times that of diet. At the usual
# mutation rate it grows by 0.02 for each generation since two creatures' last common ancestor.
_DIET_WEIGHT = 6
_APART = 1.0
_DISTINCT = 1.6  # the distance between the groups, over that within the new one
_HANDFUL = 5  # with more species alive, a split takes more distance
_MOST_ALIVE = 12


def survey(state: State, taxonomy: Taxonomy, event_log: EventLog) -> None:
    tick, slots, creatures = int(state.tally["tick"][0]), living(state), state.life.creatures
    labels = creatures["species"][slots]
    fewest = int(np.clip(0.05 * len(slots), 10, 150))

    # To bound the cost, each survey looks for a split in only one species.
    alive = taxonomy.living()
    if 0 < len(alive) < _MOST_ALIVE:
        parent = alive[tick // SURVEY_EVERY % len(alive)].id
        members = slots[labels == parent]
        apart = _APART * (1 + max(len(alive) - _HANDFUL, 0) / 3)
        if len(members) >= 2 * fewest and len(leaving := _splinter(state, members, fewest, apart)):
            species = _name(state, taxonomy, leaving, parent)
            text = f"{species.name} ({guild_of(species.diet)}) split from {taxonomy.name_of(parent)}."
            event_log.record(tick, "speciation", text, str(species.id))

    stock = slots[labels == STOCK]
    if len(stock) >= fewest:
        founders, sizes = np.unique(creatures["founder"][stock], return_counts=True)
        for largest in np.argsort(-sizes, kind="stable")[: max(_HANDFUL + 1 - len(alive), 1)]:
            if sizes[largest] >= fewest and len(taxonomy.living()) < _MOST_ALIVE:
                species = _name(state, taxonomy, stock[creatures["founder"][stock] == founders[largest]], STOCK)
                text = f"{species.name} ({guild_of(species.diet)}) arose from founder #{species.founder}."
                event_log.record(tick, "speciation", text, str(species.id))

    _count(state, taxonomy, event_log, tick)
    while len(taxonomy.species) > MAX_SPECIES:
        gone, heir = taxonomy.forget_one(tick)
        recorded = state.life.pedigree["species"][: state.tally["pedigree_rows"][0]]
        recorded[recorded == gone] = heir


def relabel(state: State, slots: Array, species: int) -> None:
    state.life.creatures["species"][slots] = species
    state.life.pedigree["species"][state.life.creatures["row"][slots]] = species


def _name(state: State, taxonomy: Taxonomy, slots: Array, parent: int) -> Species:
    tally, creatures = state.tally[0], state.life.creatures
    diet, radius = (round(float(np.median(creatures[gene][slots])), 2) for gene in ("diet", "radius"))
    name = taxonomy.coin_name(int(tally["seed"]), parent, diet)
    founder = taxonomy.species[parent].founder if parent != STOCK else int(creatures["founder"][slots[0]])
    species = taxonomy.add(parent, founder, int(tally["tick"]), diet, radius, name)
    relabel(state, slots, species.id)
    return species


def _count(state: State, taxonomy: Taxonomy, event_log: EventLog, tick: int) -> None:
    creatures, slots = state.life.creatures, living(state)
    numbers, which, sizes = np.unique(creatures["species"][slots], return_inverse=True, return_counts=True)
    diets, radii = (np.bincount(which, creatures[gene][slots]) / sizes for gene in ("diet", "radius"))
    counts = dict(zip(numbers.tolist(), sizes.tolist(), strict=True))
    means = dict(zip(counts, zip(diets.round(2).tolist(), radii.round(2).tolist(), strict=True), strict=True))
    for species in taxonomy.living():
        if species.id in counts:
            species.bulk += counts[species.id]
            species.diet, species.radius = means[species.id]
        else:
            species.extinct = tick
            event_log.record(tick, "species-lost", f"{species.name} died out.", str(species.id))
    taxonomy.record(tick, counts)


def genomes(state: State, slots: Array) -> Array:
    """A row for each creature, scaled so that a squared difference of rows is `_MARKERS * _STEPS**2` distances."""
    size = int(state.rules["brain_weights"][0])
    markers = state.life.weights[slots[:, None], np.arange(_MARKERS) * size // _MARKERS]
    diet = state.life.creatures["diet"][slots] * np.float32(np.sqrt(_DIET_WEIGHT * _MARKERS))
    return np.rint(np.column_stack([markers, diet]).clip(-500, 500) * _STEPS).astype(float)  # type: ignore[no-any-return]


def _distances(a: Array, b: Array) -> Array:
    return (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T  # type: ignore[no-any-return]


def _splinter(state: State, members: Array, fewest: int, apart: float) -> Array:
    """The members that should leave to form a species, if any."""
    sample = genomes(state, members[:: -(-len(members) // _SAMPLE)])
    distance = _distances(sample, sample)
    typical = distance.sum(axis=1).argmin()
    # Each member proposes a group: all that are nearer to it than to the most typical one.
    groups = (distance < distance[typical]).astype(float)
    sizes, reach = groups.sum(axis=1), groups @ distance
    between = (reach * (1 - groups)).sum(axis=1) / np.maximum(sizes * (len(sample) - sizes), 1)
    within = (reach * groups).sum(axis=1) / np.maximum(sizes * (sizes - 1), 1)
    fit = (sizes >= max(2, fewest * len(sample) / len(members))) & (between >= _DISTINCT * within)
    fit &= between >= apart * _MARKERS * _STEPS**2
    if not fit.any():
        return members[:0]
    best = np.where(fit, between - within, -1).argmax()
    to_new, to_old = _distances(sample[[best, typical]], genomes(state, members))
    leaving = members[to_new < to_old]
    return leaving if fewest <= len(leaving) <= len(members) - fewest else members[:0]
