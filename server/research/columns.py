"""A world's parts as tables: mappings of column names to arrays, which `pandas.DataFrame` takes as they are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..native.arrays import Array
from ..sim.analysis.descriptions import describe
from ..sim.brain.wires import FIRST_NEURON, SERIAL_BITS, SOURCES, WIRE, source_names
from ..sim.core.columns import CREATURES, PLANTS
from ..sim.core.constants import ZONE_NAMES
from ..sim.engine import Simulation
from ..sim.records.exports import last_of_each_tick
from ..sim.records.fossils import BODY
from ..sim.records.provenance import provenance
from ..sim.records.statistics import STATISTICS
from ..sim.rules import capacity_of, lifespan_of


class Columns(dict[str, Array]):
    """Copies, so changing one changes no world. `origin` says where they came from."""

    def __init__(self, columns: Mapping[str, Array], origin: Mapping[str, Any]) -> None:
        super().__init__(columns)
        self.origin = origin

    def where(self, chosen: Array) -> "Columns":
        """The rows that a mask, or an array of row numbers, picks."""
        return Columns({name: column[chosen] for name, column in self.items()}, self.origin)


def creatures(sim: Simulation) -> Columns:
    rows = sim.creatures()
    columns = {column.name: rows[column.name].copy() for column in CREATURES.saved}
    columns["capacity"] = capacity_of(sim.rules, rows)
    columns["lifespan"] = lifespan_of(sim.rules, rows)
    columns["zone"] = sim.ground_under(rows)
    columns |= {part.name: rows[part.name].copy() for part in sim.declared.traits}
    return Columns(columns, provenance(sim))


def plants(sim: Simulation) -> Columns:
    rows = sim.plants()
    return Columns({column.name: rows[column.name].copy() for column in PLANTS.saved}, provenance(sim))


def species(sim: Simulation) -> Columns:
    taxonomy, (counts, now) = sim.taxonomy, sim.species_means()
    known = list(taxonomy.species.values())
    columns = _attributes(known, {"id": int, "parent": int, "name": str, "born": int})
    columns["extinct"] = np.array([np.nan if each.extinct is None else each.extinct for each in known], float)
    columns["count"] = np.array([counts.get(each.id, 0) for each in known], int)
    columns["description"] = np.array([describe(taxonomy, sim.rules, each) for each in known], str)
    traits = [now.get(each.id) or {"diet": each.diet, "radius": each.radius} | each.traits for each in known]
    for name in (*sim.declared.genes, "level", *ZONE_NAMES, *("wires", "crossed") * sim.brain.wired):
        columns[name] = np.array([each.get(name, np.nan) for each in traits], float)
    return Columns(columns, provenance(sim))


def events(sim: Simulation) -> Columns:
    kinds = {"tick": int, "until": int, "kind": str, "text": str, "subject": str, "source": str}
    return Columns(_attributes(sim.event_log.events, kinds), provenance(sim))


def history(sim: Simulation) -> Columns:
    rows = last_of_each_tick(sim.history())
    names = [each.name for each in STATISTICS if each.kind != "histogram"]
    names += [part.name for part in sim.declared.measures]
    return Columns({name: rows[name].copy() for name in names}, provenance(sim))


def ground(sim: Simulation) -> Columns:
    names = {"zone": "zones", "rock": "rock", "flavour": "flavours"} | {
        name: name for name in sim.declared.names("field")
    }
    return Columns({name: sim.ground_map(source) for name, source in names.items()}, provenance(sim))


def wires(sim: Simulation, ids: Array | None = None) -> Columns:
    """Of these creatures, or of all the living."""
    ids = sim.creatures()["id"] if ids is None else ids
    brains = sim.weights_of(ids.tolist()) if sim.brain.wired else np.zeros((0, 0), WIRE)
    owners, places = np.nonzero(brains["weight"])
    found, names = brains[owners, places], source_names(sim.brain._replace(wired=True), sim.sense_names())
    labels = np.array([names.get(number, "") for number in range(SOURCES)])
    columns = {"creature": ids[owners], "wire": found["origin"], "arose": found["origin"] >> SERIAL_BITS}
    columns |= {"source": labels[found["source"]], "target": labels[FIRST_NEURON + found["target"]]}
    return Columns(columns | {"weight": found["weight"], "mirrored": found["sign"] != 0}, provenance(sim))


def fossils(sim: Simulation) -> Columns:
    kept = sim.taxonomy.fossils
    columns = {name: kept[name][kept["id"] > 0] if kept else np.zeros(0, int) for name in ("tick", *BODY)}
    return Columns(columns, provenance(sim))


def _attributes(things: Sequence[object], kinds: Mapping[str, type]) -> dict[str, Array]:
    return {name: np.array([getattr(each, name) for each in things], kind) for name, kind in kinds.items()}
