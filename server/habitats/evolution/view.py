"""A moment of the terrarium, copied out for every viewer's frames."""

from dataclasses import dataclass
from typing import Any

from ...native.arrays import Records
from ...sim.records.events import Event
from .scenery import Scenery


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
    scenery: Scenery
    species_hues: list[tuple[int, int]]  # of the living, by rising number
    ground: dict[str, Any]  # the same object until it is painted on
    names: dict[int, str]  # of creatures; the same object until one is named
    kills: Records  # obituaries of the latest victims
    history: Records
    history_every: int
    events: tuple[Event, ...]
    ghosts: list[dict[str, Any]]  # other futures, for the charts; the same object until they change
    portraits: dict[int, Portrait]
