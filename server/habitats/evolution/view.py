"""A moment of the terrarium, copied out for every viewer's frames."""

from dataclasses import dataclass
from typing import Any

from ...native.arrays import Records
from ...sim.records.events import Event
from .messages import About, Ghost, Map
from .scenery import Scenery


@dataclass(frozen=True)
class Portrait:
    """One creature in detail."""

    facts: dict[str, Any]
    weights: bytes = b""  # of a wired brain, those that think alike


@dataclass(frozen=True)
class View:
    about: About  # the same object for as long as the rules last and time runs forward
    counts: list[int]  # tick, pop, food, grazers, hunters; the timeline's ends, whether rewound, its first event
    now: list[float]  # the present as a row of the charts, in the order of `about["charted"]`
    scenery: Scenery
    species_hues: list[tuple[int, int]]  # of the living, by rising number
    ground: Map  # the same object until it is painted on
    fields: list[Map]  # those of the world's own laws that show; the same object until they change
    names: dict[int, str]  # of creatures; the same object until one is named
    kills: Records  # obituaries of the latest victims
    history: Records
    history_every: int
    events: tuple[Event, ...]
    ghosts: list[Ghost]  # other futures, for the charts; the same object until they change
    portraits: dict[int, Portrait]
