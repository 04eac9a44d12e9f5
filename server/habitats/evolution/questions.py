"""What a viewer can ask of the terrarium. Nothing here is worked out until someone asks."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ...common.commands import Query
from ...common.errors import InputError
from ...sim.anatomy import STOCK
from ...sim.genome import to_document
from ...sim.knobs import KNOBS
from . import exports
from .fields import Id

if TYPE_CHECKING:
    from .habitat import Evolution


class Knobs(Query):
    name = "knobs"

    def answer(self, habitat: "Evolution") -> list[dict[str, Any]]:
        usual = habitat.usual_rules()
        return [asdict(knob) | {"usual": usual[name]} for name, knob in KNOBS.items()]


class SpeciesRecord(Query):
    name = "species"

    def answer(self, habitat: "Evolution") -> dict[str, Any]:
        sim = habitat.sim
        numbers, sizes = np.unique(sim.creatures()["species"], return_counts=True)
        now = dict(zip(numbers.tolist(), sizes.tolist(), strict=True))
        surveys = [*(survey for survey in sim.taxonomy.surveys if survey[0] < sim.tick), (sim.tick, now)]
        return {
            "species": [vars(each) | {"count": now.get(each.id, 0)} for each in sim.taxonomy.species.values()],
            "surveys": [{"tick": tick, "counts": list(counts.items())} for tick, counts in surveys],
        }


class Causes(Query):
    name = "causes"

    def answer(self, habitat: "Evolution") -> dict[str, Any]:
        rows = habitat.sim.state.statistics.history[: habitat.sim.tally["history_rows"]]
        totals = {name: rows[name].tolist() for name in ("tick", "births", "starved", "preyed", "aged", "culled")}
        return {"totals": totals, "diets": rows["diets"].tobytes(), "sizes": rows["sizes"].tobytes()}


class Family(Query):
    name = "family"
    id: Id

    def answer(self, habitat: "Evolution") -> dict[str, Any]:
        from ...sim.kinship import family

        return family(habitat.sim, self.id)


class Reflexes(Query):
    name = "reflexes"
    id: Id

    def answer(self, habitat: "Evolution") -> dict[str, Any]:
        from ...sim.reflexes import turn_map

        return turn_map(habitat.sim, self.id)


class Champion(Query):
    """The id of the living creature with the most of something."""

    name = "champion"
    of: Literal["age", "offspring", "kills"]

    def answer(self, habitat: "Evolution") -> int:
        creatures = habitat.sim.creatures()
        if not len(creatures) or (self.of != "age" and not creatures[self.of].any()):
            raise InputError(f"Nobody alive has any {self.of}." if len(creatures) else "Nobody is alive.")
        return int(creatures["id"][creatures[self.of].argmax()])


class Export(Query):
    """A file's name and text."""

    name = "export"
    what: Literal["history", "tree", "creature"]
    id: Id = 0

    def answer(self, habitat: "Evolution") -> dict[str, str]:
        sim, stem = habitat.sim, f"{habitat.label}-tick-{habitat.tick}"
        if self.what == "history":
            return {"name": f"{stem}.csv", "text": exports.history_csv(sim.parts())}
        if self.what == "tree":
            return {"name": f"{stem}.nwk", "text": exports.newick(sim.taxonomy, sim.tick)}
        species = int(sim.state.life.creatures["species"][sim.slot_of(self.id)])
        name = f"Creature {self.id}" if species == STOCK else sim.taxonomy.name_of(species)
        text = json.dumps(to_document(sim.hands.genome_of(self.id), name), ensure_ascii=False)
        return {"name": f"creature-{self.id}.json", "text": text + "\n"}


QUESTIONS = (Knobs, SpeciesRecord, Causes, Family, Reflexes, Champion, Export)
