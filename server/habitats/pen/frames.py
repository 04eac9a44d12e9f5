"""The pen as each viewer is sent it: the parts that have changed, and the decisions that are new."""

from typing import Any, NamedTuple

from ...live.habitat import FrameEncoder
from .body import EFFECTS, HIGH
from .catalogue import BUILT_IN, SPECIES
from .history import Entry
from .jev import BUDGET, MAX_BUDGET
from .request import CONTROL_MEANINGS, INTEREST, MOOD, THREAT
from .world import DAY, DUSK, FULL, HEIGHT, MAX_OBJECTS, REACH, WIDTH

_ABOUT = {
    "width": WIDTH,
    "height": HEIGHT,
    "reach": REACH,
    "full": FULL,
    "high": HIGH,
    "day": DAY,
    "dusk": DUSK,
    "maxObjects": MAX_OBJECTS,
    "budget": BUDGET,
    "maxBudget": MAX_BUDGET,
    "species": {name: species._asdict() for name, species in SPECIES.items()},
    "builtIn": list(BUILT_IN),
    "drives": EFFECTS,
    "controls": CONTROL_MEANINGS,
    "levels": {"threat": THREAT, "interest": INTEREST, "mood": MOOD},
}


class View(NamedTuple):
    world: str
    parts: dict[str, Any]  # each is sent when it changes
    entries: tuple[Entry, ...]


class PenEncoder(FrameEncoder):
    def __init__(self) -> None:
        self._world = ""
        self._sent: dict[str, Any] = {}
        self._next_row = 0

    def frame(self, view: View) -> dict[str, Any]:
        frame: dict[str, Any] = {}
        if view.world != self._world:
            self._world, self._sent, self._next_row = view.world, {}, 0
            frame["about"] = _ABOUT | {"world": view.world}
        frame |= {name: part for name, part in view.parts.items() if self._sent.get(name, ...) != part}
        self._sent = view.parts
        if view.entries and view.entries[-1].row[0] >= self._next_row:
            first = view.entries[0].row[0]
            frame |= {"first": first, "rows": [entry.row for entry in view.entries[max(self._next_row - first, 0) :]]}
            self._next_row = view.entries[-1].row[0] + 1
        return frame
