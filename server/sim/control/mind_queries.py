"""The questions about brains and designs. `queries.py` gathers them with the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import model_validator

from ...common.commands import Query
from ...common.errors import InputError
from ...common.names import checked_name
from .. import replies
from ..analysis import fates, mind, sighting
from ..brain.genome import from_document, to_document
from ..core.constants import NO_CLAN
from ..fields import GeneName, Id
from ..founders import Founders
from .inquiries import Experiment
from .interventions import genome_of

if TYPE_CHECKING:
    from ..analysis.rehearsal import Swim
    from ..engine import Simulation
    from .timeline import Timeline


class ReadMind(Query):
    """What a creature, a species or a creature file does, in sentences, and the wires that matter to that."""

    name = "mind"
    id: Id | None = None
    species: Id | None = None
    creature: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.id, self.species, self.creature).count(None) != 2:
            raise InputError("Give one of id, species and creature")
        return self

    def answer(self, sim: "Simulation") -> mind.Mind:
        if self.species is not None:
            return mind.read_species(sim, self.species)
        if self.id is not None:
            genome = genome_of(sim, self.id)
        else:
            genome, _ = from_document(self.creature or {}, sim.declared.genes)
        return mind.read_brain(sim, genome.weights_for(sim.brain), genome.genes["diet"])


class Wire(Query):
    """When a wire arose, and how it has spread through a species and through the others."""

    name = "wire"
    wire: Id
    species: Id

    def answer(self, sim: "Simulation") -> mind.WireStory:
        return mind.wire_story(sim, self.wire, self.species)


class TryWire(Experiment):
    """What a wire is for: on copies it is cut in half of a species' carriers, and their descendants are counted."""

    name = "try-wire"
    wire: Id
    species: Id

    def steps(self, timeline: "Timeline") -> Iterator[Mapping[str, Any]]:
        from ..analysis.trials import check_size
        from ..analysis.wire_trial import try_cutting

        check_size(timeline.sim)
        return try_cutting(timeline.sim.copy(), self.species, lambda wires: wires["origin"] == self.wire)


class Sightings(Query):
    """The plant or creature that each of a creature's eyes is looking at."""

    name = "sightings"
    id: Id

    def answer(self, sim: "Simulation") -> list[sighting.Sighting]:
        return sighting.sightings(sim, self.id)


class Reflexes(Query):
    """How a creature would turn for one plant, prey or predator at each place in its sight."""

    name = "reflexes"
    id: Id

    def answer(self, sim: "Simulation") -> replies.TurnMaps:
        from ..analysis.reflexes import turn_map

        return turn_map(sim, self.id)


class Rehearse(Query):
    """How a creature file would swim in an empty sea, with one plant, prey or predator to its left or its right."""

    name = "rehearse"
    creature: dict[str, Any]

    def answer(self, sim: "Simulation") -> "list[Swim]":
        from ..analysis.rehearsal import rehearse

        genome, _ = from_document(self.creature, sim.declared.genes)
        built_in = {name: value for name, value in genome.genes.items() if name not in sim.declared.names("gene")}
        return rehearse(sim, replace(genome, genes=built_in))


class Design(Query):
    """A creature file with these genes, and these wires or else the brain of the living creature most like it."""

    name = "design"
    genes: dict[GeneName, float]
    called: str
    wires: list[dict[str, Any]] | None = None

    def answer(self, sim: "Simulation") -> replies.CreatureFile:
        Founders(0, NO_CLAN, **self.genes).check(sim.rules, 0, sim.declared)
        if len(creatures := sim.creatures()):
            diet, radius = self.genes.get("diet", 0), self.genes.get("radius", sim.rules["creature.minRadius"])
            unlike = 2 * abs(creatures["diet"] - diet) + abs(np.log(creatures["radius"] / radius))
            proven = creatures["offspring"] > 0
            donor = genome_of(sim, int(creatures["id"][(unlike - 0.3 * proven).argmin()]))
        elif self.wires is None:
            raise InputError("A design borrows its brain from a living creature, and nobody is alive.")
        else:
            twin = sim.copy()
            twin.add_founders(Founders(1))
            donor = genome_of(twin, int(twin.creatures()["id"][0]))
        document = to_document(replace(donor, genes=donor.genes | self.genes), checked_name(self.called))
        if self.wires is None:
            return document
        wired = {**document, "format": 3, "weights": [], "wires": self.wires}
        return to_document(*from_document(wired, sim.declared.genes))


class Designs(Query):
    """What became of each creature file that was released, the latest first."""

    name = "designs"

    def answer(self, sim: "Simulation") -> list[fates.Fate]:
        return fates.fates(sim)


MIND_QUERIES = ReadMind, Wire, TryWire, Sightings, Reflexes, Rehearse, Design, Designs
