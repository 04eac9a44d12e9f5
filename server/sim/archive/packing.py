"""From a world to a body."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...native.arrays import Array, Records
from ..brain.weights import stored_weights
from ..brain.wires import WIRE, flattened
from ..core.ground import maps_of
from ..core.state import HELM, SILENCED, State, allocate, living, silenced
from ..custom.law import Law
from ..custom.manifest import BUILT_IN, Declared
from ..presets import PRESETS, Rules
from ..records.edit_log import EditLog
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
    edit_log: EditLog = field(default_factory=EditLog)
    declared: Declared = BUILT_IN
    laws: tuple[Law, ...] = ()  # the code behind `declared`, which no save holds

    @property
    def tick(self) -> int:
        return int(self.state.tally["tick"][0])

    @property
    def seed(self) -> int:
        return int(self.state.tally["seed"][0])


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
    """A body that shares nothing that the world will change. Whatever is at its neutral value is left out."""
    state, taxonomy, knobs, log = parts.state, parts.taxonomy, parts.declared.knobs, parts.edit_log
    slots, brain = living(state), parts.declared.brain(parts.rules)
    return {
        "preset": parts.preset,
        "rules": {name: value for name, value in parts.rules.items() if not knobs[name].is_neutral(value)},
        "tally": {name: state.tally[name].item() for name in TALLIED},
        "helm": dict(zip(HELM.names or (), state.life.helm[0].item(), strict=True)),
        **_pack_tables(state),
        "weights": flattened(stored_weights(state), slots) if brain.wired else stored_weights(state)[slots],
        "hidden": state.life.hidden[slots, : brain.memory],
        "events": [dict(vars(event)) for event in parts.event_log.events],
        "species": [dict(vars(species)) for species in taxonomy.species.values()],
        "surveys": [
            {"tick": tick, "species": list(counts), "counts": list(counts.values())}
            for tick, counts in taxonomy.surveys
        ],
        "next_species": taxonomy.next_id,
        "flows": [[*key, amount] for key, amount in sorted(taxonomy.flows.items())],
        "accounts": taxonomy.accounts,  # these three are replaced, never changed
        "spread": taxonomy.spread,
        "fossils": {name: _packed_brains(rows) for name, rows in taxonomy.fossils.items()},
        "names": [{"id": number, "name": name} for number, name in taxonomy.names.items()],
        "ground": maps_of(state.ground),
        "silenced": {name: silenced(state, name) for name in SILENCED.names or ()},
        "log": {
            "since": log.since,
            "first_seed": log.first_seed,
            "first_rules": dict(log.first_rules),
            "text": log.text,
        },
        **({"laws": _pack_laws(parts)} if parts.declared else {}),
    }


def _pack_tables(state: State) -> dict[str, dict[str, Array]]:
    rows = rows_of(state) | {"creatures": state.life.creatures.take(living(state))}
    return {
        name: {each.name: rows[name][each.name].copy() for each in table.saved if not each.is_neutral(rows[name])}
        for name, table in TABLES.items()
    }


def _packed_brains(rows: Array) -> Array | dict[str, Array]:
    return flattened(rows) if rows.dtype == WIRE else rows


def _pack_laws(parts: Parts) -> dict[str, Any]:
    state = parts.state
    return {
        "manifests": [manifest.model_dump(mode="json") for manifest in parts.declared.manifests],
        "traits": state.life.traits[living(state)],
        "fields": state.fields[0].copy(),
        "deaths": state.statistics.law_deaths.copy(),
        "history": state.statistics.law_history[: state.tally["history_rows"][0]].copy(),
    }


def packed_size(parts: Parts) -> int:
    """Bytes that `pack` would take, erring high."""
    rows, brain = rows_of(parts.state), parts.declared.brain(parts.rules)
    columns = sum(rows[name][column.name].nbytes for name, table in TABLES.items() for column in table.saved)
    brains = (stored_weights(parts.state)[0].nbytes * (not brain.wired) + 4 * brain.memory) * len(rows["creatures"])
    brains += WIRE.itemsize * int(parts.state.life.creatures["wires"][living(parts.state)].sum())
    records = len(parts.event_log.events) + len(parts.taxonomy.species) + len(parts.taxonomy.surveys)
    kept = parts.taxonomy.accounts.nbytes + sum(each.nbytes for each in parts.taxonomy.fossils.values())
    kept += parts.taxonomy.spread.nbytes
    maps = 4 * parts.state.ground.zones.size
    laws = parts.state.life.traits.nbytes + parts.state.fields[0].nbytes + parts.state.statistics.law_history.nbytes
    return int(columns + brains + maps + laws + kept + 1000 * records + 30_000)


def pack_empty(preset: str) -> dict[str, Any]:
    rules = PRESETS[preset].rules
    return pack(Parts(preset, rules, allocate(rules, 0, 0))) | {"log": None}


def founding_pedigree(creatures: dict[str, Array], tick: int) -> dict[str, Array]:
    """For creatures whose ancestors nobody knows."""
    rows = {name: creatures[name] for name in ("id", "generation", "species", "diet", "radius")}
    born = np.maximum(tick - creatures["age"].astype("i8"), 0)
    return rows | {"born": born, "parent_row": np.full(len(born), -1, "i4")}
