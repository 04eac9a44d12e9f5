"""A moment of the terrarium, copied out for every viewer's frames."""

from dataclasses import dataclass, field
from typing import Any

from ...native.arrays import Array, Records
from ...sim.events import Event

ID_MASK = 2**32 - 1  # ids travel as their low 32 bits, which tell apart any creatures alive together
HEADING, RADIUS, HUE, DIET, ENERGY = range(5)  # the rows of `looks`


@dataclass(frozen=True)
class Portrait:
    """One creature in detail."""

    facts: dict[str, Any]
    weights: bytes = b""


@dataclass(frozen=True)
class View:
    about: dict[str, Any]  # the same object for as long as the rules last and time runs forward
    counts: list[int]  # tick, pop, food, grazers, hunters, and the two ends of the timeline
    places: Array  # rows x and y, a column for each creature in order of birth
    ids: Array
    looks: Array  # bytes. Energy has a bite in its top bit, and radius leaves its low bit for `colourings`
    creatures: Records
    species_hues: list[tuple[int, int]]  # of the living, by rising number
    plants: Array  # rows x and y
    kills: Records  # obituaries of the latest victims
    history: Records
    history_every: int
    events: tuple[Event, ...]
    ghosts: list[dict[str, Any]]  # other futures, for the charts; the same object until they change
    portraits: dict[int, Portrait]
    whole: dict[str, Any] = field(default_factory=dict)  # the whole world packed, once an encoder has needed it
