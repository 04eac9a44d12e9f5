"""Creatures and species in few words, for a reader who has no page."""

import math
from typing import Any, Literal

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Record
from ...sim.engine import Simulation
from ...sim.genome import to_document
from ...sim.kinship import family
from ...sim.perception import Minds
from ...sim.rules import in_guild
from ...sim.senses import sense_names
from ...sim.taxonomy import Species

Trait = Literal["age", "energy", "offspring", "kills", "radius", "diet", "generation", "id"]

_LISTED = ("id", "species", "x", "y", "diet", "radius", "energy", "age", "generation", "offspring", "kills")
_FEW = 12


def latest_events(sim: Simulation) -> list[dict[str, Any]]:
    return [{"tick": event.tick, "text": event.text} for event in sim.event_log.events[-5:]]


def creatures(sim: Simulation, sort: Trait, guild: str | None, species: int | None, limit: int) -> dict[str, Any]:
    found = sim.creatures()
    if guild:
        found = found[in_guild(found["diet"], guild)]
    if species is not None:
        found = found[found["species"] == species]
    first = found[np.argsort(found[sort], kind="stable")[::-1][:limit]]
    return {"tick": sim.tick, "matching": len(found), "creatures": [_facts(each, _LISTED) for each in first]}


def creature(sim: Simulation, number: int, with_genome: bool) -> dict[str, Any]:
    slot = sim.slot_of(number)
    record, thought, kin = sim.state.life.creatures[slot], Minds(sim.state).next_thought(slot), family(sim, number)
    name = sim.taxonomy.name_of(int(record["species"]))
    senses = zip(sense_names(sim.rules), thought.senses.tolist(), strict=True)
    turn, thrust, bite = thought.outputs.tolist()
    return _facts(record, (*_LISTED, "heading", "speed", "range", "fov", "hue", "parent", "founder")) | {
        "speciesName": name,
        "children": kin["children"][-_FEW:],
        "ancestors": [ancestor["id"] for ancestor in kin["ancestors"][:_FEW]],
        "senses": {sense: round(value, 2) for sense, value in senses if value},
        "muscles": {
            "turn": round(math.tanh(turn), 2),
            "thrust": round((1 + math.tanh(thrust / 2)) / 2, 2),
            "bite": bite > 0,
        },
        **({"genome": to_document(sim.hands.genome_of(number), name)} if with_genome else {}),
    }


def all_species(sim: Simulation, extinct: bool) -> dict[str, Any]:
    members = sim.creatures()["species"]
    known = sim.taxonomy.species.values() if extinct else sim.taxonomy.living()
    listed = [_summary(each) | {"count": int(np.count_nonzero(members == each.id))} for each in known]
    unclassified = len(members) - sum(each["count"] for each in listed)
    return {"tick": sim.tick, "species": sorted(listed, key=lambda each: -each["count"]), "unclassified": unclassified}


def species(sim: Simulation, number: int) -> dict[str, Any]:
    taxonomy = sim.taxonomy
    if number not in taxonomy.species:
        raise InputError(f"There is no species {number} on record; list the species to see their ids.")
    members = creatures(sim, "age", None, number, 5)
    counts = [[tick, counts[number]] for tick, counts in taxonomy.surveys if number in counts]
    return _summary(taxonomy.species[number]) | {
        "count": members["matching"],
        "descent": [{"id": each.id, "name": each.name} for each in taxonomy.line(number)[1 : _FEW + 1]],
        "daughters": [
            {"id": each.id, "name": each.name} for each in taxonomy.species.values() if each.parent == number
        ],
        "countByTick": counts[:: -(len(counts) // 20 + 1)][::-1],
        "oldest": members["creatures"],
    }


def _summary(species: Species) -> dict[str, Any]:
    return {name: getattr(species, name) for name in ("id", "name", "parent", "born", "extinct", "diet", "radius")}


def _facts(record: Record, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: round(record[name].item(), 2) for name in names}
