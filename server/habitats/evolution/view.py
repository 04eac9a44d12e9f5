"""A moment of the terrarium, copied out for every viewer's frames."""

from dataclasses import dataclass, field
from typing import Any

from ...native.arrays import Array, Records
from ...sim.events import Event

ID_MASK = 2**32 - 1  # ids travel as their low 32 bits, which tell apart any creatures alive together
# The rows of `looks`. HUE holds taste where plants have flavours. The last two each hold several genes, in bits.
HEADING, RADIUS, HUE, DIET, ENERGY, COAT_FINS, ARMOUR_EYES = range(7)


@dataclass(frozen=True)
class Portrait:
    """One creature in detail."""

    facts: dict[str, Any]
    weights: bytes = b""


@dataclass(frozen=True)
class View:
    about: dict[str, Any]  # the same object for as long as the rules last and time runs forward
    counts: list[int]  # tick, pop, food, grazers, hunters; the timeline's ends, whether rewound, its first event
    now: list[float]  # the present as a row of the charts, in the order of `CHARTED`
    places: Array  # rows x and y, a column for each creature in order of birth
    ids: Array
    looks: Array  # bytes. Energy has a bite in its top bit, and radius leaves its low bit for `colourings`
    creatures: Records
    species_hues: list[tuple[int, int]]  # of the living, by rising number
    plants: Array  # rows x and y
    sorts: Array | None  # a byte a plant, where they differ: its zone or 3 for carrion, and six bits of flavour
    ground: dict[str, Any]  # the same object until it is painted on
    names: dict[int, str]  # of creatures; the same object until one is named
    kills: Records  # obituaries of the latest victims
    history: Records
    history_every: int
    events: tuple[Event, ...]
    ghosts: list[dict[str, Any]]  # other futures, for the charts; the same object until they change
    portraits: dict[int, Portrait]
    whole: dict[str, Any] = field(default_factory=dict)  # the whole world packed, once an encoder has needed it
