"""The questions about species. `queries.py` gathers them with the rest."""

from typing import TYPE_CHECKING

import numpy as np

from ...common.commands import Query
from ...native.arrays import Record
from .. import replies
from ..analysis.descriptions import describe, diet_of, meals_of
from ..analysis.food_web import food_web
from ..fields import Id
from ..records.taxonomy import Species

if TYPE_CHECKING:
    from ..engine import Simulation

LISTED = ("id", "species", "x", "y", "diet", "radius", "energy", "age", "generation", "offspring", "kills")
FEW = 12
_RANGE_COLUMNS = 48


class ListSpecies(Query):
    """The living species, the most numerous first; with `extinct`, all that are on record."""

    name = "list-species"
    extinct: bool = False

    def answer(self, sim: "Simulation") -> replies.SpeciesList:
        counts = sim.species_counts()
        known = sim.taxonomy.species.values() if self.extinct else sim.taxonomy.living()
        listed = sorted((_summary(sim, each, counts) for each in known), key=lambda each: -each["count"])
        return {"tick": sim.tick, "species": listed, "unclassified": sim.pop - sum(each["count"] for each in listed)}


class InspectSpecies(Query):
    """One species' descent, daughters, numbers over time, mean genes, food and hunters."""

    name = "inspect-species"
    id: Id

    def answer(self, sim: "Simulation") -> replies.SpeciesReport:
        taxonomy = sim.taxonomy
        species = taxonomy.on_record(self.id)
        counts = [[tick, counts[self.id]] for tick, counts in taxonomy.surveys if self.id in counts]
        daughters = [each for each in taxonomy.species.values() if each.parent == self.id]
        members = (creatures := sim.creatures())[creatures["species"] == self.id]
        return {
            **_summary(sim, species, sim.species_counts()),
            "descent": [{"id": each.id, "name": each.name} for each in taxonomy.line(self.id)[1 : FEW + 1]],
            "daughters": [{"id": each.id, "name": each.name} for each in daughters],
            "countByTick": counts[:: -(len(counts) // 20 + 1)][::-1],
            "oldest": [row_of(each, LISTED) for each in members[np.argsort(members["age"], kind="stable")[::-1][:5]]],
            "traits": species.traits,
            "eats": diet_of(taxonomy, sim.rules, species),
            "eatenBy": {link["name"]: link["share"] for link in food_web(sim, species)["species"][0]["eatenBy"]},
        }


class SpeciesRecord(Query):
    """Every species on record, and their numbers over time."""

    name = "species"

    def answer(self, sim: "Simulation") -> replies.SpeciesHistory:
        now = sim.species_counts()
        surveys = [*(survey for survey in sim.taxonomy.surveys if survey[0] < sim.tick), (sim.tick, now)]
        return {
            "species": [
                {
                    **_summary(sim, each, now),
                    "founder": each.founder,
                    "hue": each.hue,
                    "bulk": each.bulk,
                    "traits": each.traits,
                    "meals": meals_of(each),
                }
                for each in sim.taxonomy.species.values()
            ],
            "surveys": [{"tick": tick, "counts": list(counts.items())} for tick, counts in surveys],
        }


class FoodWeb(Query):
    """What each living species eats and what eats it, by energy, and its members by their own diets."""

    name = "food-web"
    species: Id | None = None

    def answer(self, sim: "Simulation") -> replies.FoodWeb:
        return food_web(sim, None if self.species is None else sim.taxonomy.on_record(self.species))


class Range(Query):
    """How many of a species are in each cell of a coarse map, a row for each band."""

    name = "range"
    id: Id

    def answer(self, sim: "Simulation") -> list[list[int]]:
        members = (creatures := sim.creatures())[creatures["species"] == self.id]
        width, height = sim.rules["world.width"], sim.rules["world.height"]
        bands = int(np.clip(round(_RANGE_COLUMNS * height / width), 1, _RANGE_COLUMNS))
        counts, *_ = np.histogram2d(members["y"], members["x"], (bands, _RANGE_COLUMNS), ((0, height), (0, width)))
        return counts.astype(int).tolist()  # type: ignore[no-any-return]


def _summary(sim: "Simulation", species: Species, counts: dict[int, int]) -> replies.SpeciesRow:
    return {
        "id": species.id,
        "name": species.name,
        "parent": species.parent,
        "born": species.born,
        "extinct": species.extinct,
        "diet": species.diet,
        "radius": species.radius,
        "count": counts.get(species.id, 0),
        "description": describe(sim.taxonomy, sim.rules, species),
    }


def row_of(record: Record, names: tuple[str, ...]) -> replies.CreatureRow:
    return {name: round(record[name].item(), 2) for name in names}
