"""Who eats whom, lately. The guide, the drawn web and the agents all read this one account."""

from collections import Counter
from typing import TYPE_CHECKING

from ..core.constants import GRAINS, STOCK
from ..records.taxonomy import SURVEY_EVERY, Species
from ..replies import FoodWeb, Link, WebRow
from ..rules import in_guild
from .descriptions import food_name

if TYPE_CHECKING:
    from ..engine import Simulation

LEAST_SHARE = 0.03  # a link counts if it is this much of its eater's food, or of all that is taken from its prey


def food_web(sim: "Simulation", only: Species | None = None) -> FoodWeb:
    """Of those that have members now. One that has died out is told only if it is asked about, as it last was."""
    taxonomy, creatures = sim.taxonomy, sim.creatures()
    grazers, hunters = (in_guild(creatures["diet"], guild) for guild in ("grazers", "hunters"))
    kinds = {"grazers": grazers, "mixed": ~grazers & ~hunters, "hunters": hunters}
    members = {kind: Counter(creatures["species"][chosen].tolist()) for kind, chosen in kinds.items()}
    alive = [each for each in taxonomy.living() if any(counts[each.id] for counts in members.values())]
    taken = Counter[int]()
    for eater in alive:
        taken.update({food: amount for food, amount in eater.meals if food > 0})

    def counts(eater: Species, food: int, amount: int) -> bool:
        whole = sum(amount for _, amount in eater.meals)
        return amount >= LEAST_SHARE * min(whole, taken[food] or whole)

    def link(other: int, amount: int, whole: int) -> Link:
        name, energy = food_name(taxonomy, sim.rules, other), amount / GRAINS * 100 / SURVEY_EVERY
        return {"id": other, "name": name, "share": round(amount / whole, 3), "energy": round(energy, 1)}

    def row(species: Species) -> WebRow:
        whole = sum(amount for _, amount in species.meals)
        eaten = [(eater, amount) for eater in alive for food, amount in eater.meals if food == species.id]
        return {
            "id": species.id,
            "name": species.name,
            "members": {kind: int(each[species.id]) for kind, each in members.items()},
            "eats": [link(food, amount, whole) for food, amount in species.meals if counts(species, food, amount)],
            "eatenBy": [
                link(eater.id, amount, taken[species.id])
                for eater, amount in sorted(eaten, key=lambda each: -each[1])
                if counts(eater, species.id, amount)
            ],
        }

    unnamed = {kind: int(each[STOCK]) for kind, each in members.items()}
    return {"tick": sim.tick, "species": [row(each) for each in ([only] if only else alive)], "unnamed": unnamed}
