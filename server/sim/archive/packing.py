"""From a world to a body."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...native.arrays import Array, Records
from ..brain.layout import brain_of
from ..brain.weights import stored_weights
from ..core.ground import maps_of
from ..core.state import HELM, SILENCED, State, allocate, living, silenced
from ..knobs import KNOBS
from ..presets import PRESETS, Rules
from ..records.events import EventLog
from ..records.taxonomy import Taxonomy
from .schema import TABLES, TALLIED

ENGINE = 1  # rises whenever the same save would have a different future


@dataclass
class Parts:
    """What a simulation is made from."""

    preset: str
    rules: Rules
    state: State
    event_log: EventLog = field(default_factory=EventLog)
    taxonomy: Taxonomy = field(default_factory=Taxonomy)


def rows_of(state: State) -> dict[str, Records]:
    """The rows in use of each of `TABLES`. The creatures are by slot, which is their order only in a loaded world."""
    tally = state.tally[0]
    return {
        "creatures": state.life.creatures[: tally["pop"]],
        "plants": state.plants[: tally["food"]],
        "pedigree": state.life.pedigree[: tally["pedigree_rows"]],
        "recent": state.statistics.recent,
        "history": state.statistics.history[: tally["history_rows"]],
    }


def pack(parts: Parts) -> dict[str, Any]:
    """A body that shares no memory with the world. Whatever is at its neutral value is left out."""
    state, taxonomy = parts.state, parts.taxonomy
    slots, brain = living(state), brain_of(parts.rules)
    rows = rows_of(state) | {"creatures": state.life.creatures.take(slots)}
    return {
        "preset": parts.preset,
        "rules": {name: value for name, value in parts.rules.items() if not KNOBS[name].is_neutral(value)},
        "tally": {name: state.tally[name].item() for name in TALLIED},
        "helm": dict(zip(HELM.names or (), state.life.helm[0].item(), strict=True)),
        **{
            name: {each.name: rows[name][each.name].copy() for each in table.saved if not each.is_neutral(rows[name])}
            for name, table in TABLES.items()
        },
        "weights": stored_weights(state)[slots],
        "hidden": state.life.hidden[slots, : brain.hidden],
        "events": [dict(vars(event)) for event in parts.event_log.events],
        "species": [dict(vars(species)) for species in taxonomy.species.values()],
        "surveys": [
            {"tick": tick, "species": list(counts), "counts": list(counts.values())}
            for tick, counts in taxonomy.surveys
        ],
        "next_species": taxonomy.next_id,
        "flows": [[*key, amount] for key, amount in sorted(taxonomy.flows.items())],
        "accounts": taxonomy.accounts,  # these two are replaced, never changed
        "fossils": dict(taxonomy.fossils),
        "names": [{"id": number, "name": name} for number, name in taxonomy.names.items()],
        "ground": maps_of(state.ground),
        "silenced": {name: silenced(state, name) for name in SILENCED.names or ()},
    }


def packed_size(parts: Parts) -> int:
    """Bytes that `pack` would take, erring high."""
    rows, brain = rows_of(parts.state), brain_of(parts.rules)
    columns = sum(rows[name][column.name].nbytes for name, table in TABLES.items() for column in table.saved)
    brains = (stored_weights(parts.state)[0].nbytes + 4 * brain.hidden) * len(rows["creatures"])
    records = len(parts.event_log.events) + len(parts.taxonomy.species) + len(parts.taxonomy.surveys)
    kept = parts.taxonomy.accounts.nbytes + sum(each.nbytes for each in parts.taxonomy.fossils.values())
    maps = 4 * parts.state.ground.zones.size
    return int(columns + brains + maps + kept + 1000 * records + 30_000)


def pack_empty(preset: str) -> dict[str, Any]:
    rules = PRESETS[preset].rules
    return pack(Parts(preset, rules, allocate(rules, 0, 0)))


def founding_pedigree(creatures: dict[str, Array], tick: int) -> dict[str, Array]:
    """For creatures whose ancestors nobody knows."""
    rows = {name: creatures[name] for name in ("id", "generation", "species", "diet", "radius")}
    born = np.maximum(tick - creatures["age"].astype("i8"), 0)
    return rows | {"born": born, "parent_row": np.full(len(born), -1, "i4")}
