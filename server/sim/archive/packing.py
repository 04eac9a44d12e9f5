"""From a world to a body."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...native.arrays import Array
from ..anatomy import weight_count
from ..events import EventLog
from ..rules import PRESETS, Rules
from ..state import HELM, State, allocate, living
from ..taxonomy import Taxonomy
from .schema import TALLIED, limits

ENGINE = 1  # rises whenever the same save would have a different future


@dataclass
class Parts:
    """What a simulation is made from."""

    preset: str
    rules: Rules
    state: State
    event_log: EventLog = field(default_factory=EventLog)
    taxonomy: Taxonomy = field(default_factory=Taxonomy)


def pack(parts: Parts) -> dict[str, Any]:
    """A body that shares no memory with the world."""
    state, tally, hidden = parts.state, parts.state.tally[0], int(parts.rules["brain.hidden"])
    slots, taxonomy = living(state), parts.taxonomy
    tables = {
        "creatures": state.life.creatures.take(slots),
        "plants": state.plants[: tally["food"]],
        "pedigree": state.life.pedigree[: tally["pedigree_rows"]],
        "recent": state.statistics.recent,
        "history": state.statistics.history[: tally["history_rows"]],
    }
    return {
        "preset": parts.preset,
        "rules": dict(parts.rules),
        "tally": {name: tally[name].item() for name in TALLIED},
        "helm": dict(zip(HELM.names or (), state.life.helm[0].item(), strict=True)),
        **{
            table: {name: tables[table][name].copy() for name in names}
            for table, names in limits(parts.rules, tally).items()
        },
        "weights": state.life.weights[slots, : weight_count(hidden)],
        "hidden": state.life.hidden[slots, :hidden],
        "events": [dict(vars(event)) for event in parts.event_log.events],
        "species": [dict(vars(species)) for species in taxonomy.species.values()],
        "surveys": [
            {"tick": tick, "species": list(counts), "counts": list(counts.values())}
            for tick, counts in taxonomy.surveys
        ],
        "next_species": taxonomy.next_id,
    }


def pack_empty(preset: str) -> dict[str, Any]:
    return pack(Parts(preset, PRESETS[preset], allocate(PRESETS[preset], 0, 0)))


def founding_pedigree(creatures: dict[str, Array], tick: int) -> dict[str, Array]:
    """For creatures whose ancestors nobody knows."""
    rows = {name: creatures[name] for name in ("id", "generation", "species", "diet", "radius")}
    born = np.maximum(tick - creatures["age"].astype("i8"), 0)
    return rows | {"born": born, "parent_row": np.full(len(born), -1, "i4")}
