"""Species in words, drawn from their measurements alone."""

import math
from collections import Counter

from ..core.constants import GRAINS, HUNTER_ABOVE, LEVEL_CUTS, ZONE_NAMES, Flow
from ..laws import LAWS
from ..presets import Rules
from ..records.taxonomy import SURVEY_EVERY, Species, Taxonomy
from ..rules import guild_of

# By eighths of the circle of flavours, as the page colours them.
FLAVOUR_NAMES = ("green", "jade", "teal", "blue", "violet", "pink", "gold", "lime")
_PLANTS = ("small plants", "middling plants", "large plants")


def plant_name(rules: Rules, food: int) -> str:
    """Of a food that is no species."""
    if food == Flow.CARRION:
        return "carrion"
    return _PLANTS[Flow.SMALL_PLANTS - food] if rules["zones.plantStep"] else "plants"


def food_name(taxonomy: Taxonomy, rules: Rules, food: int) -> str:
    if food < 0:
        return plant_name(rules, food)
    return taxonomy.name_of(food) if food in taxonomy.species or not food else "a species long gone"


def diet_of(taxonomy: Taxonomy, rules: Rules, species: Species) -> dict[str, float]:
    """The share of its energy from each food, the greatest first."""
    shares: dict[str, float] = {}
    everything = sum(amount for _, amount in species.meals) or 1
    for food, amount in species.meals:
        name = food_name(taxonomy, rules, food)
        shares[name] = round(shares.get(name, 0) + amount / everything, 3)
    return shares


def meals_of(species: Species) -> list[tuple[int, float]]:
    """In energy for each 100 ticks."""
    return [(food, round(amount / GRAINS * 100 / SURVEY_EVERY, 1)) for food, amount in species.meals]


def describe(taxonomy: Taxonomy, rules: Rules, species: Species) -> str:
    traits = {"diet": species.diet, "radius": species.radius} | species.traits
    scavenges = diet_of(taxonomy, rules, species).get("carrion", 0) > 0.5
    words = [*_build(traits, rules), "scavenger" if scavenges else _calling(traits)]
    sentence = " ".join([", ".join(words[:-1]), words[-1]])
    sentence = f"{'An' if sentence[0] in 'aeiou' else 'A'} {sentence}"
    if rules["zones.width"] and (homes := [name for name in ZONE_NAMES if traits.get(name, 0) >= 0.6]):
        sentence += f" of the {homes[0]}"
    if species.diet < 0.5 and rules["grazing.tolerance"] and "taste" in traits:
        return f"{sentence}, with a taste for {FLAVOUR_NAMES[round(traits['taste'] / 45) % 8]} plants."
    sorts = Counter[str]()
    for food, amount in species.meals:
        sorts[_sort_of(taxonomy, rules, food)] += amount
    for sort, amount in sorts.most_common(1):
        sentence += f", with {amount / sorts.total():.0%} of its energy from {sort}"
    return f"{sentence}."


def _sort_of(taxonomy: Taxonomy, rules: Rules, food: int) -> str:
    if prey := taxonomy.species.get(food):
        return f"{_build({'radius': prey.radius}, rules)[0]} {guild_of(prey.diet)}"
    return food_name(taxonomy, rules, food)


def _build(traits: dict[str, float], rules: Rules) -> list[str]:
    """A gene is mentioned only where a law reads it."""
    size = math.log(max(traits["radius"] / rules["creature.minRadius"], 1))
    build = "small" if size < 0.3 else "middling" if size < 0.8 else "large" if size < 1.5 else "giant"
    return [build, *filter(None, (law.adjective(rules, traits) for law in LAWS))]


def _calling(traits: dict[str, float]) -> str:
    if traits["diet"] > HUNTER_ABOVE and traits.get("level", 0) >= LEVEL_CUTS[1]:
        return "top hunter"
    return guild_of(traits["diet"]).removesuffix("s")
