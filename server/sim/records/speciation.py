"""The survey that finds and measures species. A child is of its parent's species; a survey only splits one in two."""

import numpy as np

from ...native.arrays import Array
from ..core.constants import STOCK, ZONE_NAMES
from ..core.ground import under
from ..core.state import State, living
from ..custom.manifest import Declared
from ..genes import GENES
from ..rules import guild_of
from .events import EventLog
from .fossils import with_stratum
from .splitting import by_drift, by_niche, on_circle
from .taxonomy import MAX_SPECIES, SURVEY_EVERY, Species, Taxonomy

_APART = 1.0  # genetic distance
_HANDFUL = 5  # with more species alive, a split by drift takes more distance
_MOST_BY_DRIFT = 12
_MOST_BY_NICHE = 40  # among clones, which can drift into any number of peaks
_MOST_THAT_MATE = 120
_MEASURED_UNDER = {"wires": "wires_first", "crossed": "mate_range"}
_NEIGHBOURHOOD = 256  # units along each side of a cell, whose species should differ in colour
_TURNS = 4  # surveys, over which every species is tried once for a split by niche

Measured = tuple[dict[int, int], dict[int, dict[str, float]]]


def survey(state: State, taxonomy: Taxonomy, event_log: EventLog, declared: Declared) -> None:
    tick = int(state.tally["tick"][0])
    collect_flows(state, taxonomy)
    split = _split_by_niche if state.rules["species_by_niche"][0] else _split_by_drift
    split(state, taxonomy, event_log, tick)
    _count(measure(state, declared), taxonomy, event_log, tick)
    taxonomy.fossils = with_stratum(taxonomy.fossils, state)
    while len(taxonomy.species) > MAX_SPECIES:
        gone, heir = taxonomy.forget_one(tick)
        recorded = state.life.pedigree["species"][: state.tally["pedigree_rows"][0]]
        recorded[recorded == gone] = heir


def collect_flows(state: State, taxonomy: Taxonomy) -> None:
    flows = state.statistics.flows
    used = np.flatnonzero(flows["amount"])
    for species, other, amount in flows[used].tolist():
        taxonomy.flows[species, other] += amount
    flows["amount"][used] = 0


def _split_by_drift(state: State, taxonomy: Taxonomy, event_log: EventLog, tick: int) -> None:
    slots, creatures = living(state), state.life.creatures
    labels = creatures["species"][slots]
    fewest = int(np.clip(0.05 * len(slots), 10, 150))

    # To bound the cost, each survey looks for a split in only one species.
    alive = taxonomy.living()
    if 0 < len(alive) < _MOST_BY_DRIFT:
        parent = alive[tick // SURVEY_EVERY % len(alive)].id
        members = slots[labels == parent]
        apart = _APART * (1 + max(len(alive) - _HANDFUL, 0) / 3)
        if len(members) >= 2 * fewest and len(leaving := by_drift(state, members, fewest, apart)):
            _split(state, taxonomy, event_log, leaving, parent)

    stock = slots[labels == STOCK]
    if len(stock) >= fewest:
        founders, sizes = np.unique(creatures["founder"][stock], return_counts=True)
        for largest in np.argsort(-sizes, kind="stable")[: max(_HANDFUL + 1 - len(alive), 1)]:
            if sizes[largest] >= fewest and len(taxonomy.living()) < _MOST_BY_DRIFT:
                species = _name(state, taxonomy, stock[creatures["founder"][stock] == founders[largest]], STOCK)
                text = f"{species.name} ({guild_of(species.diet)}) arose from founder #{species.founder}."
                event_log.record(tick, "speciation", text, str(species.id))


def _split_by_niche(state: State, taxonomy: Taxonomy, event_log: EventLog, tick: int) -> None:
    slots = living(state)
    labels = state.life.creatures["species"][slots]
    fewest = max(len(slots) // 250, 8)
    most = _MOST_THAT_MATE if state.rules["mate_range"][0] else _MOST_BY_NICHE
    for parent in [each.id for each in taxonomy.living() if each.id % _TURNS == tick // SURVEY_EVERY % _TURNS]:
        members = slots[labels == parent]
        room = len(taxonomy.living()) < most
        if room and len(members) >= 2 * fewest and len(leaving := by_niche(state, members, fewest)):
            _split(state, taxonomy, event_log, leaving, parent)

    stock = slots[labels == STOCK]
    if len(stock) >= fewest and len(taxonomy.living()) < most:
        species = _name(state, taxonomy, stock, STOCK)
        text = f"The {len(stock):,} founders ({guild_of(species.diet)}) were named {species.name}."
        event_log.record(tick, "speciation", text, str(species.id))


def _split(state: State, taxonomy: Taxonomy, event_log: EventLog, leaving: Array, parent: int) -> None:
    species = _name(state, taxonomy, leaving, parent)
    text = f"{species.name} ({guild_of(species.diet)}) split from {taxonomy.name_of(parent)}."
    event_log.record(species.born, "speciation", text, str(species.id))


def relabel(state: State, slots: Array, species: int) -> None:
    state.life.creatures["species"][slots] = species
    state.life.pedigree["species"][state.life.creatures["row"][slots]] = species


def _name(state: State, taxonomy: Taxonomy, slots: Array, parent: int) -> Species:
    tally, creatures = state.tally[0], state.life.creatures
    diet, radius = _typical(state, slots)
    name = taxonomy.coin_name(int(tally["seed"]), parent, diet, radius if state.rules["species_by_niche"][0] else None)
    founder = taxonomy.species[parent].founder if parent != STOCK else int(creatures["founder"][slots[0]])
    return add_species(state, taxonomy, slots, (parent, founder), name)


def add_species(state: State, taxonomy: Taxonomy, slots: Array, descent: tuple[int, int], name: str) -> Species:
    """`descent` is its parent species and its founder."""
    creatures, everyone = state.life.creatures, living(state)
    cells = creatures["x"] // _NEIGHBOURHOOD * 4096 + creatures["y"] // _NEIGHBOURHOOD
    neighbours = creatures["species"][everyone[np.isin(cells[everyone], cells[slots])]]
    numbers, counts = np.unique(neighbours, return_counts=True)
    near = dict(zip(numbers.tolist(), (counts / len(neighbours)).tolist(), strict=True))
    species = taxonomy.add(*descent, int(state.tally["tick"][0]), *_typical(state, slots), name, near)
    relabel(state, slots, species.id)
    return species


def _typical(state: State, slots: Array) -> tuple[float, float]:
    diet, radius = (round(float(np.median(state.life.creatures[gene][slots])), 2) for gene in ("diet", "radius"))
    return diet, radius


def _count(measured: Measured, taxonomy: Taxonomy, event_log: EventLog, tick: int) -> None:
    counts, traits = measured
    for species in taxonomy.living():
        if species.id in counts:
            species.bulk += counts[species.id]
            species.traits = traits[species.id]
            species.diet, species.radius = species.traits["diet"], species.traits["radius"]
        else:
            species.extinct = tick
            event_log.record(tick, "species-lost", f"{species.name} died out.", str(species.id))
    taxonomy.record(tick, counts)


def measure(state: State, declared: Declared) -> Measured:
    """For each species with members: how many, and their mean genes, trophic level and share in each zone."""
    creatures = state.life.creatures.take(living(state))
    numbers, which, sizes = np.unique(creatures["species"], return_inverse=True, return_counts=True)
    zones = under(state.ground.zones, state.rules[0], creatures)
    columns = {name: creatures[name] for name in (*GENES, "level")}
    columns |= {name: creatures[name] for name, law in _MEASURED_UNDER.items() if state.rules[law][0]}
    columns |= {name: zones == zone for zone, name in enumerate(ZONE_NAMES)}
    means = {}
    for name, values in columns.items():
        if name in GENES and GENES[name].wraps:
            across, up = (np.bincount(which, part) for part in on_circle(values).T)
            means[name] = (np.degrees(np.arctan2(up, across)).round() % 360).tolist()
        else:
            means[name] = (np.bincount(which, values) / sizes).round(2).tolist()
    for name, values in zip(declared.names("gene"), state.life.traits[living(state)].T, strict=False):
        means[name] = [float(f"{mean:.4g}") for mean in np.bincount(which, values) / sizes]
    rows = (dict(zip(means, row, strict=True)) for row in zip(*means.values(), strict=True))
    return dict(zip(numbers.tolist(), sizes.tolist(), strict=True)), dict(zip(numbers.tolist(), rows, strict=True))
