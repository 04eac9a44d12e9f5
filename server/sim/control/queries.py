"""Every question that an evolving world answers. The page, the MCP tools and `World` all ask these.

Nothing is worked out until someone asks, and no answer changes a future. Importing this loads no kernels.
"""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal, cast

import numpy as np
from pydantic import Field

from ...common.commands import Query
from ...common.errors import InputError, unknown
from .. import replies
from ..analysis import highlights
from ..brain import genome
from ..brain.genome import to_document
from ..brain.wires import described, source_names
from ..custom.manifest import Manifest
from ..fields import TRAITS, Id, Trait
from ..genes import GENES
from ..laws import LAWS
from ..presets import PRESETS
from ..recipe import label_of
from ..records import exports
from ..records.kinship import family
from ..records.provenance import in_words, provenance
from ..rules import in_guild, usual_rules
from .inquiries import INQUIRIES
from .interventions import genome_of
from .mind_queries import MIND_QUERIES
from .species_queries import FEW, LISTED, FoodWeb, InspectSpecies, ListSpecies, Range, SpeciesRecord, row_of

if TYPE_CHECKING:
    from ..engine import Simulation

Limit = Annotated[int, Field(ge=1, le=200)]


class Knobs(Query):
    """Every knob, with its law, bounds, unit, meaning and usual value."""

    name = "knobs"

    def answer(self, sim: "Simulation") -> list[replies.KnobRow]:
        usual = usual_rules(sim.preset, sim.rules)
        return [
            cast(replies.KnobRow, asdict(knob) | {"usual": usual.get(name, knob.default)})
            for name, knob in sim.declared.knobs.items()
        ]


class Laws(Query):
    """The world's own laws with what each declares, and then the built-in ones."""

    name = "laws"

    def answer(self, sim: "Simulation") -> list[replies.LawRow]:
        own: list[replies.LawRow] = [
            {"name": law.name, "meaning": law.meaning, "builtIn": False, "holds": True, "parts": _parts_of(law)}
            for law in sim.declared.manifests
        ]
        return own + [
            {"name": law.name, "meaning": law.reason, "builtIn": True, "holds": law.holds(sim.rules), "parts": []}
            for law in LAWS
        ]


def _parts_of(law: Manifest) -> list[replies.PartRow]:
    shown = set(replies.PartRow.__annotations__)
    return [cast(replies.PartRow, part.model_dump(include=shown)) for part in law.parts if part.kind != "knob"]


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
                "added": gene.optional or gene.name not in GENES,
            }
            for gene in sim.declared.varying(sim.rules)
        ]


class Presets(Query):
    """Every preset, with the scales at which it can be made."""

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
    """The latest events, each with its tick."""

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
        known = [*TRAITS, *GENES, *(part.name for part in sim.declared.traits)]
        if self.sort not in known:
            raise unknown("trait to sort by called", self.sort, known)
        found = sim.creatures()
        if self.guild:
            found = found[in_guild(found["diet"], self.guild)]
        if self.species is not None:
            found = found[found["species"] == self.species]
        first = found[np.argsort(found[self.sort], kind="stable")[::-1][: self.limit]]
        rows = [row_of(each, (*LISTED, self.sort)) for each in first]
        return {"tick": sim.tick, "matching": len(found), "creatures": rows}


class InspectCreature(Query):
    """A living creature's body and family, what it senses, and what its muscles are about to do."""

    name = "inspect-creature"
    id: Id
    genome: bool = False

    def answer(self, sim: "Simulation") -> replies.CreatureReport:
        record, [thought] = sim.creature(self.id), sim.thoughts([self.id])
        kin = family(sim, self.id)
        senses = zip(sim.sense_names(), thought.senses.tolist(), strict=True)
        muscles = sim.brain.doings(thought.outputs)
        report: replies.CreatureReport = {
            "speciesName": sim.taxonomy.name_of(int(record["species"])),
            "children": kin["children"][-FEW:],
            "ancestors": [ancestor["id"] for ancestor in kin["ancestors"][:FEW]],
            "senses": {sense: round(value, 2) for sense, value in senses if value},
            "muscles": {name: value if name == "bite" else round(value, 2) for name, value in muscles.items()},
        }
        if sim.brain.wired:
            report["brain"] = described(
                sim.weights_of([self.id])[0], sim.brain, source_names(sim.brain, sim.sense_names())
            )
        if self.genome:
            report["genome"] = to_document(genome_of(sim, self.id), report["speciesName"])
        genes = (gene.name for gene in sim.declared.varying(sim.rules))
        columns = row_of(record, (*LISTED, "heading", "speed", *genes, "parent", "sire", "founder"))
        columns |= {part.name: float(f"{record[part.name]:.4g}") for part in sim.declared.traits}
        return cast(replies.CreatureReport, columns | report)


class Genome(Query):
    """A creature, living or in the fossil record, as a creature file."""

    name = "genome"
    id: Id

    def answer(self, sim: "Simulation") -> replies.CreatureFile:
        fossils = sim.taxonomy.fossils
        if self.id and self.id not in sim.creatures()["id"] and self.id in fossils.get("id", ()):
            row = fossils["id"].tolist().index(self.id)
            genes, species = {name: float(fossils[name][row]) for name in GENES}, int(fossils["species"][row])
            found = genome.Genome(genes, sim.brain, fossils["weights"][row])
        elif self.id not in sim.creatures()["id"]:
            raise InputError(f"Creature #{self.id} is not alive, and no fossil keeps its genome.")
        else:
            found, species = genome_of(sim, self.id), int(sim.creature(self.id)["species"])
        name = f"Creature {self.id}" if species not in sim.taxonomy.species else sim.taxonomy.name_of(species)
        document = to_document(found, sim.taxonomy.names.get(self.id, name))
        document["origin"] = provenance(sim)
        return document


class Family(Query):
    """A creature's ancestors, living children and line of species."""

    name = "family"
    id: Id

    def answer(self, sim: "Simulation") -> replies.FamilyReport:
        return family(sim, self.id)


class Champion(Query):
    """The id of the living creature with the most of something."""

    name = "champion"
    of: Literal["age", "offspring", "kills"]

    def answer(self, sim: "Simulation") -> int:
        creatures = sim.creatures()
        if not len(creatures) or (self.of != "age" and not creatures[self.of].any()):
            raise InputError(f"Nobody alive has any {self.of}." if len(creatures) else "Nobody is alive.")
        return int(creatures["id"][creatures[self.of].argmax()])


class Causes(Query):
    """Births and deaths by cause so far, and the spread of diets and sizes, at each sample of the history."""

    name = "causes"

    def answer(self, sim: "Simulation") -> replies.CauseTotals:
        rows = sim.history()
        names = "tick", "births", *sim.declared.cause_names()[1:]
        totals = {name: np.nan_to_num(rows[name]).astype(int).tolist() for name in names}
        return {"totals": totals, "diets": rows["diets"].tobytes(), "sizes": rows["sizes"].tobytes()}


class Highlights(Query):
    """The few things most worth telling since a tick."""

    name = "highlights"
    since: Id = 0

    def answer(self, sim: "Simulation") -> list[replies.Highlight]:
        return highlights.since(sim, self.since)


class Records(Query):
    """Who lived longest, bred most, killed most and grew largest."""

    name = "records"

    def answer(self, sim: "Simulation") -> list[replies.RecordRow]:
        return highlights.records(sim)


class Spectacle(Query):
    """A creature that is worth watching now. Each `turn` gives another."""

    name = "spectacle"
    turn: Id = 0

    def answer(self, sim: "Simulation") -> replies.Spectacle | None:
        return highlights.spectacle(sim, self.turn)


class Export(Query):
    """A file's name and text: the history as CSV, the species as Newick, or a creature."""

    name = "export"
    what: Literal["history", "tree", "creature"]
    id: Id = 0

    def answer(self, sim: "Simulation") -> replies.TextFile:
        stem = f"{label_of(sim.preset, sim.seed)}-tick-{sim.tick}"
        if self.what == "history":
            return {"name": f"{stem}.csv", "text": exports.history_csv(sim)}
        if self.what == "tree":
            return {"name": f"{stem}.nwk", "text": exports.newick(sim.taxonomy, sim.tick, in_words(provenance(sim)))}
        text = json.dumps(Genome(id=self.id).answer(sim), ensure_ascii=False)
        return {"name": f"creature-{self.id}.json", "text": text + "\n"}


QUERIES = (
    *(Knobs, Laws, Genes, Presets, LatestEvents, Causes, Highlights, Records, Spectacle, Export),
    *INQUIRIES,
    *(ListCreatures, InspectCreature, Genome, Family, Champion),
    *MIND_QUERIES,
    *(ListSpecies, InspectSpecies, SpeciesRecord, FoodWeb, Range),
)
