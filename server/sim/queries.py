"""Every question that an evolving world answers. The page, the MCP tools and `World` all ask these.

Nothing is worked out until someone asks, and no answer changes a future. Importing this loads no kernels.
"""

import json
import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal, cast

import numpy as np
from pydantic import Field

from ..common.commands import Query
from ..common.errors import InputError
from ..native.arrays import Record
from . import exports, replies
from .anatomy import STOCK
from .fields import Id, Trait
from .genome import to_document
from .interventions import genome_of
from .kinship import family
from .recipe import label_of
from .rules import in_guild, usual_rules
from .tables.genes import varying
from .tables.knobs import KNOBS
from .tables.presets import PRESETS
from .tables.senses import sense_names
from .taxonomy import Species

if TYPE_CHECKING:
    from .engine import Simulation

Limit = Annotated[int, Field(ge=1, le=200)]

_LISTED = ("id", "species", "x", "y", "diet", "radius", "energy", "age", "generation", "offspring", "kills")
_FEW = 12


class Knobs(Query):
    name = "knobs"

    def answer(self, sim: "Simulation") -> list[replies.KnobRow]:
        usual = usual_rules(sim.preset, sim.rules)
        return [cast(replies.KnobRow, asdict(knob) | {"usual": usual[name]}) for name, knob in KNOBS.items()]


class Genes(Query):
    """The genes in which this world's creatures can differ."""

    name = "genes"

    def answer(self, sim: "Simulation") -> list[replies.GeneRow]:
        return [
            {
                "name": gene.name,
                "meaning": gene.meaning,
                "unit": gene.unit,
                "low": gene.limits(sim.rules)[0],
                "high": gene.limits(sim.rules)[1],
                "wraps": gene.wraps,
                "added": gene.added,
            }
            for gene in varying(sim.rules)
        ]


class Presets(Query):
    name = "presets"

    def answer(self, sim: "Simulation") -> list[replies.PresetRow]:
        return [
            {
                "name": name,
                "sentence": each.sentence,
                "smallestScale": each.smallest_scale,
                "largestScale": each.largest_scale,
            }
            for name, each in PRESETS.items()
        ]


class LatestEvents(Query):
    name = "events"
    limit: Limit = 5

    def answer(self, sim: "Simulation") -> list[replies.EventRow]:
        return [{"tick": event.tick, "text": event.text} for event in sim.event_log.events[-self.limit :]]


class ListCreatures(Query):
    """The living, those with the most of `sort` first."""

    name = "list-creatures"
    sort: Trait = "age"
    guild: Literal["grazers", "hunters"] | None = None
    species: Id | None = None
    limit: Limit = 20

    def answer(self, sim: "Simulation") -> replies.CreatureList:
        found = sim.creatures()
        if self.guild:
            found = found[in_guild(found["diet"], self.guild)]
        if self.species is not None:
            found = found[found["species"] == self.species]
        first = found[np.argsort(found[self.sort], kind="stable")[::-1][: self.limit]]
        rows = [_row(each, (*_LISTED, self.sort)) for each in first]
        return {"tick": sim.tick, "matching": len(found), "creatures": rows}


class InspectCreature(Query):
    name = "inspect-creature"
    id: Id
    genome: bool = False

    def answer(self, sim: "Simulation") -> replies.CreatureReport:
        from .perception import Minds

        slot = sim.slot_of(self.id)
        record = sim.state.life.creatures[slot]
        thought = Minds(sim.state).next_thought(slot)
        kin = family(sim, self.id)
        senses = zip(sense_names(sim.rules), thought.senses.tolist(), strict=True)
        turn, thrust, bite = thought.outputs.tolist()
        report: replies.CreatureReport = {
            "speciesName": sim.taxonomy.name_of(int(record["species"])),
            "children": kin["children"][-_FEW:],
            "ancestors": [ancestor["id"] for ancestor in kin["ancestors"][:_FEW]],
            "senses": {sense: round(value, 2) for sense, value in senses if value},
            "muscles": {
                "turn": round(math.tanh(turn), 2),
                "thrust": round((1 + math.tanh(thrust / 2)) / 2, 2),
                "bite": bite > 0,
            },
        }
        if self.genome:
            report["genome"] = to_document(genome_of(sim, self.id), report["speciesName"])
        genes = (gene.name for gene in varying(sim.rules))
        columns = _row(record, (*_LISTED, "heading", "speed", *genes, "parent", "founder"))
        return cast(replies.CreatureReport, columns | report)


class Genome(Query):
    """A living creature as a creature file."""

    name = "genome"
    id: Id

    def answer(self, sim: "Simulation") -> replies.CreatureFile:
        species = int(sim.state.life.creatures["species"][sim.slot_of(self.id)])
        name = f"Creature {self.id}" if species == STOCK else sim.taxonomy.name_of(species)
        return to_document(genome_of(sim, self.id), name)


class Family(Query):
    name = "family"
    id: Id

    def answer(self, sim: "Simulation") -> replies.FamilyReport:
        return family(sim, self.id)


class Reflexes(Query):
    name = "reflexes"
    id: Id

    def answer(self, sim: "Simulation") -> replies.TurnMaps:
        from .reflexes import turn_map

        return turn_map(sim, self.id)


class Champion(Query):
    """The id of the living creature with the most of something."""

    name = "champion"
    of: Literal["age", "offspring", "kills"]

    def answer(self, sim: "Simulation") -> int:
        creatures = sim.creatures()
        if not len(creatures) or (self.of != "age" and not creatures[self.of].any()):
            raise InputError(f"Nobody alive has any {self.of}." if len(creatures) else "Nobody is alive.")
        return int(creatures["id"][creatures[self.of].argmax()])


class ListSpecies(Query):
    """The living species, the most numerous first; with `extinct`, all that are on record."""

    name = "list-species"
    extinct: bool = False

    def answer(self, sim: "Simulation") -> replies.SpeciesList:
        counts = _members(sim)
        known = sim.taxonomy.species.values() if self.extinct else sim.taxonomy.living()
        listed = sorted((_summary(each, counts) for each in known), key=lambda each: -each["count"])
        return {"tick": sim.tick, "species": listed, "unclassified": sim.pop - sum(each["count"] for each in listed)}


class InspectSpecies(Query):
    name = "inspect-species"
    id: Id

    def answer(self, sim: "Simulation") -> replies.SpeciesReport:
        taxonomy = sim.taxonomy
        if self.id not in taxonomy.species:
            raise InputError(f"There is no species {self.id} on record; list the species to see their ids.")
        counts = [[tick, counts[self.id]] for tick, counts in taxonomy.surveys if self.id in counts]
        daughters = [each for each in taxonomy.species.values() if each.parent == self.id]
        return {
            **_summary(taxonomy.species[self.id], _members(sim)),
            "descent": [{"id": each.id, "name": each.name} for each in taxonomy.line(self.id)[1 : _FEW + 1]],
            "daughters": [{"id": each.id, "name": each.name} for each in daughters],
            "countByTick": counts[:: -(len(counts) // 20 + 1)][::-1],
            "oldest": ListCreatures(species=self.id, limit=5).answer(sim)["creatures"],
        }


class SpeciesRecord(Query):
    """Every species on record, and their numbers over time."""

    name = "species"

    def answer(self, sim: "Simulation") -> replies.SpeciesHistory:
        now = _members(sim)
        surveys = [*(survey for survey in sim.taxonomy.surveys if survey[0] < sim.tick), (sim.tick, now)]
        return {
            "species": [
                {**_summary(each, now), "founder": each.founder, "hue": each.hue, "bulk": each.bulk}
                for each in sim.taxonomy.species.values()
            ],
            "surveys": [{"tick": tick, "counts": list(counts.items())} for tick, counts in surveys],
        }


class Causes(Query):
    name = "causes"

    def answer(self, sim: "Simulation") -> replies.CauseTotals:
        rows = sim.state.statistics.history[: sim.tally["history_rows"]]
        totals = {name: rows[name].tolist() for name in ("tick", "births", "starved", "preyed", "aged", "culled")}
        return {"totals": totals, "diets": rows["diets"].tobytes(), "sizes": rows["sizes"].tobytes()}


class Export(Query):
    name = "export"
    what: Literal["history", "tree", "creature"]
    id: Id = 0

    def answer(self, sim: "Simulation") -> replies.TextFile:
        stem = f"{label_of(sim.preset, int(sim.tally['seed']))}-tick-{sim.tick}"
        if self.what == "history":
            return {"name": f"{stem}.csv", "text": exports.history_csv(sim.parts())}
        if self.what == "tree":
            return {"name": f"{stem}.nwk", "text": exports.newick(sim.taxonomy, sim.tick)}
        text = json.dumps(Genome(id=self.id).answer(sim), ensure_ascii=False)
        return {"name": f"creature-{self.id}.json", "text": text + "\n"}


QUERIES = (
    *(Knobs, Genes, Presets, LatestEvents, Causes, Export),
    *(ListCreatures, InspectCreature, Genome, Family, Reflexes, Champion),
    *(ListSpecies, InspectSpecies, SpeciesRecord),
)


def _members(sim: "Simulation") -> dict[int, int]:
    numbers, sizes = np.unique(sim.creatures()["species"], return_counts=True)
    return dict(zip(numbers.tolist(), sizes.tolist(), strict=True))


def _summary(species: Species, counts: dict[int, int]) -> replies.SpeciesRow:
    return {
        "id": species.id,
        "name": species.name,
        "parent": species.parent,
        "born": species.born,
        "extinct": species.extinct,
        "diet": species.diet,
        "radius": species.radius,
        "count": counts.get(species.id, 0),
    }


def _row(record: Record, names: tuple[str, ...]) -> replies.CreatureRow:
    return {name: round(record[name].item(), 2) for name in names}
