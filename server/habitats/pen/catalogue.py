"""The species, the built-in objects, and a new pen stocked with them."""

import itertools
from typing import NamedTuple

from ...common.errors import unknown
from ...common.numbers import chosen_seed
from .world import DRIVES, HEIGHT, WIDTH, Creature, Pen, Properties, SpeciesName, Thing, length


class Species(NamedTuple):
    diet: tuple[str, ...]
    speed: int  # a step
    strength: int  # chances in four that its attack drives a predator off
    fears: tuple[str, ...]


SPECIES: dict[SpeciesName, Species] = {
    "rabbit": Species(("plant",), 140, 1, ("predators", "darkness")),
    "fox": Species(("meat",), 125, 2, ("predators", "fire")),
    "badger": Species(("plant", "meat"), 95, 3, ("fire",)),
}

# Each sort of built-in object: what it really is, how many a new pen has, and what it may be called.
_SORTS: tuple[tuple[Properties, int, tuple[str, ...]], ...] = (
    (Properties(food="plant"), 2, ("a patch of clover", "a fallen apple", "young dandelions", "wild strawberries")),
    (Properties(food="meat"), 2, ("a nest of eggs", "a fresh fish", "a cluster of grubs")),
    (Properties(food="plant", poison=True), 1, ("a death cap", "nightshade berries", "a clump of foxglove leaves")),
    (Properties(food="meat", poison=True), 1, ("a rotting carcass", "a fat warty toad")),
    (Properties(water=True), 1, ("a clear pond", "a bubbling spring")),
    (Properties(water=True, poison=True), 1, ("an oily puddle", "a pool of blue-green algae")),
    (Properties(shelter=True), 1, ("a hollow log", "an empty burrow", "a dense thicket")),
    (Properties(heat="warm"), 1, ("a sun-warmed rock", "a steaming compost heap")),
    (Properties(heat="burning"), 0, ("a smouldering stump",)),
    (Properties(predator=True), 1, ("a grey wolf", "a prowling lynx")),
    (Properties(company=True), 1, ("one of its own kind",)),
    (Properties(), 0, ("a mossy stone", "a fence post")),
)
BUILT_IN = {text: properties for properties, _, texts in _SORTS for text in texts}

_MARGIN = 150
_GRACE = 20  # steps before a new pen's predator first hunts


def new_pen(species: str | None = None, seed: int | None = None) -> Pen:
    """Without a seed, a fresh one that is short enough to remember."""
    name = next((name for name in SPECIES if name == (species or "rabbit").strip().lower()), None)
    if name is None:
        raise unknown("species", species, SPECIES)
    seed = chosen_seed(seed)
    creature = Creature(x=WIDTH // 2, y=HEIGHT // 2, drives=dict.fromkeys(DRIVES, 0))
    pen = Pen(seed=seed, species=name, creature=creature, things=[], events=[])
    pen.feel(hunger=350, thirst=300, fatigue=100, curiosity=400, loneliness=200)
    stock = list(enumerate(itertools.chain.from_iterable([sort] * count for sort, count, _ in _SORTS)))
    for _, properties in sorted(stock, key=lambda entry: pen.roll(2**32, "order", entry[0])):  # an id gives no clue
        sprout(pen, properties).calm = _GRACE * properties.predator
    return pen


def sprout(pen: Pen, properties: Properties) -> Thing:
    """Add a built-in object of this sort, in an open place."""
    texts = [text for text, sort in BUILT_IN.items() if sort == properties]
    return pen.add(texts[pen.roll(len(texts), "name", pen.next_id)], *open_place(pen), properties, "rules")


def open_place(pen: Pen) -> tuple[int, int]:
    """The roomiest of a few places drawn by lot."""
    taken = [(each.x, each.y) for each in pen.things] + [(pen.creature.x, pen.creature.y)]
    places = [
        (
            _MARGIN + pen.roll(WIDTH - 2 * _MARGIN, "x", pen.next_id, attempt),
            _MARGIN + pen.roll(HEIGHT - 2 * _MARGIN, "y", pen.next_id, attempt),
        )
        for attempt in range(12)
    ]
    return max(places, key=lambda place: min(length(place[0] - x, place[1] - y) for x, y in taken))
