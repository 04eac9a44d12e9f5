"""Reading a world. Everything that is handed out is a copy, with what its own laws add as further columns."""

import functools
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...native.arrays import Array, Record, Records
from ..brain.layout import Brain
from ..brain.weights import read_weights
from ..brain.wires import as_dense
from ..core.ground import MAPS, under
from ..core.state import State, living, silenced, standing
from ..custom.manifest import Declared, Part
from ..presets import Rules
from .speciation import Measured, measure


class Readings:
    """The half of a `Simulation` that changes nothing."""

    state: State
    tally: Record  # the state's own
    rules: Rules
    declared: Declared
    brain: Brain

    @property
    def tick(self) -> int:
        return int(self.tally["tick"])

    @property
    def pop(self) -> int:
        return int(self.tally["pop"])

    @property
    def seed(self) -> int:
        return int(self.tally["seed"])

    @property
    def buried(self) -> int:
        """How many have died so far."""
        return int(self.tally["obituary_count"])

    @property
    def steered(self) -> int:
        """The id of the creature that a person has taken over, or 0."""
        return int(self.state.life.helm["id"][0])

    def totals(self) -> dict[str, Any]:
        """The running counts and the ledger of energy, by their names in `TALLY`."""
        return dict(zip(self.tally.dtype.names, self.tally.item(), strict=True))

    def creatures(self) -> Records:
        """The living, in order of birth."""
        life, slots = self.state.life, living(self.state)
        return widened(life.creatures.take(slots), self.declared.traits, life.traits.take(slots, axis=0))

    def creature(self, creature: int) -> Record:
        life, slots = self.state.life, [self.slot_of(creature)]
        return widened(life.creatures.take(slots), self.declared.traits, life.traits[slots])[0]

    def obituaries(self, since: int = 0) -> Records:
        """The dead after the first `since` of them, as far back as they are remembered."""
        statistics, count = self.state.statistics, int(self.tally["obituary_count"])
        places = np.arange(max(since, count - len(statistics.obituaries)), count) % len(statistics.obituaries)
        dead = widened(statistics.obituaries.take(places), self.declared.traits, statistics.last_traits[places])
        return dead if dead["id"].all() else dead[dead["id"] > 0]

    def plants(self) -> Records:
        """The oldest first, with carrion among them."""
        return self.state.plants.take(np.arange(self.tally["food"]))

    def standing_plants(self) -> int:
        return standing(self.state)

    def ground_map(self, name: str) -> Array:
        """One of `MAPS`, or a field of the world's own laws."""
        if name in MAPS:
            return getattr(self.state.ground, name).astype(MAPS[name][0])  # type: ignore[no-any-return]
        return self.state.fields[0, self.declared.names("field").index(name)].copy()  # type: ignore[no-any-return]

    def ground_under(self, things: Records, name: str = "zones") -> Array:
        return under(self.ground_map(name), self.state.rules[0], things)

    def past_rows(self) -> Records:
        """The history's samples."""
        statistics, count = self.state.statistics, self.tally["history_rows"]
        return widened(statistics.history[:count].copy(), self.declared.measures, statistics.law_history[:count])

    def species_counts(self) -> dict[int, int]:
        numbers, sizes = np.unique(self.state.life.creatures["species"][living(self.state)], return_counts=True)
        return dict(zip(numbers.tolist(), sizes.tolist(), strict=True))

    def count_of(self, species: Sequence[int]) -> int:
        return int(np.isin(self.state.life.creatures["species"][living(self.state)], species).sum())

    def species_means(self) -> Measured:
        return measure(self.state, self.declared)

    def sense_names(self) -> list[str]:
        return self.brain.sense_names(self.rules)

    def silenced(self, kind: str) -> list[int]:
        """The numbers of the "senses" or the "neurons" that read 0."""
        return silenced(self.state, kind)

    def weights_of(self, creatures: Sequence[int]) -> Array:
        """A row for each: of weights, or of wires."""
        return read_weights(self.state, living(self.state)[self.places_of(creatures)])

    def dense(self, brain: Array) -> tuple[Brain, Array]:
        """One of those rows as weights that think alike, with their shape."""
        return as_dense(brain, self.brain) if self.brain.wired else (self.brain, brain)

    def slot_of(self, creature: int) -> int:
        slots, ids = living(self.state), self.state.life.creatures["id"]
        place = bisect_left(slots, creature, key=ids.__getitem__)
        if place == len(slots) or ids[slots[place]] != creature:
            raise InputError(f"Creature #{creature} is not alive.")
        return int(slots[place])

    def places_of(self, ids: Sequence[int]) -> Array:
        """Where these stand in `creatures()`."""
        alive = self.state.life.creatures["id"][living(self.state)]
        places = np.searchsorted(alive, ids)
        if (missing := np.append(alive, -1)[places] != np.array(ids, int)).any():
            raise InputError(f"Creature #{ids[missing.argmax()]} is not alive.")
        if len(np.unique(places)) < len(places):
            raise InputError("A creature is among the ids twice.")
        return places


def widened(rows: Records, parts: Sequence[Part], values: Array) -> Records:
    """With a further field for each part, from the columns of `values`."""
    if not parts:
        return rows
    wider = np.empty(len(rows), _wider(rows.dtype, tuple(part.name for part in parts), values.dtype))
    raw = wider.view(np.uint8).reshape(len(rows), wider.itemsize)
    raw[:, : rows.itemsize] = rows.view(np.uint8).reshape(len(rows), rows.itemsize)
    raw[:, rows.itemsize :] = np.ascontiguousarray(values).view(np.uint8)
    return wider


@functools.lru_cache(64)
def _wider(dtype: Any, names: tuple[str, ...], kind: Any) -> Any:
    more = {name: (kind, dtype.itemsize + place * kind.itemsize) for place, name in enumerate(names)}
    formats, offsets = zip(*(dict(dtype.fields) | more).values(), strict=True)
    size = dtype.itemsize + len(names) * kind.itemsize
    return np.dtype({"names": [*dtype.names, *names], "formats": formats, "offsets": offsets, "itemsize": size})
