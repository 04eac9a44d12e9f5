"""A moment of the terrarium, copied out for every viewer's lens."""

from dataclasses import dataclass, field
from typing import Any

from ...sim.chronicle import Event
from ...sim.state import Array, Records

ID_MASK = 2**32 - 1  # ids travel as their low 32 bits, which tell apart any creatures alive together


@dataclass(frozen=True)
class Portrait:
    """One creature in detail."""

    facts: dict[str, Any]
    weights: bytes = b""


@dataclass(frozen=True)
class View:
    about: dict[str, Any]  # the same object for as long as the world and its rules last
    counts: list[int]  # tick, pop, food, grazers, hunters, the highest generation
    places: Array  # rows x and y, a column for each creature in order of birth
    ids: Array
    looks: Array  # byte rows: heading, radius, hue, diet, and energy with a bite in its top bit
    plants: Array  # rows x and y
    kills: Records  # obituaries of the latest victims
    history: Records
    history_every: int
    events: tuple[Event, ...]
    portraits: dict[int, Portrait]
    whole: dict[str, Any] = field(default_factory=dict)  # the whole world packed, once a lens has needed it
