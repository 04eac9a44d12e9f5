"""Every column of creatures, plants and the pedigree once: its type, its limits in a save, and whether it is hashed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...native.arrays import CACHE_LINE, Records, zeros
from ..genes import GENES
from ..laws.parts import Bound, resolved
from .constants import CLANS, HIGHEST_LEVEL, MOST_WIRES, NO_CLAN, TOP_SPEED, ZONES

MOST = 2**31 - 2**24  # room for a 32-bit counter to go on counting
MOST_ENERGY = 1e9
OLDEST_PLANT = 32_000  # ticks


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str
    meaning: str
    # Beside knobs, a bound may name "tick" or "last_id". A column without limits is worked out, and never saved.
    limits: tuple[Bound, Bound] | None = None
    decides: bool = False  # whether the future depends on it, so that the hash must cover it
    neutral: float | None = None  # None unless it is optional
    line: int = 3  # its cache line

    def bounds(self, values: Mapping[str, float]) -> tuple[float, float]:
        assert self.limits
        return resolved(self.limits[0], values), resolved(self.limits[1], values)

    def is_neutral(self, records: Records) -> bool:
        return self.neutral is not None and bool((records[self.name] == self.neutral).all())


class Table:
    def __init__(self, columns: Iterable[Column], in_lines: bool = False) -> None:
        self.columns = {column.name: column for column in columns}
        self.saved = [column for column in self.columns.values() if column.limits]
        self.dtype = _layout(list(self.columns.values()), in_lines)
        self.blank = zeros(1, self.dtype)  # what a new row starts as
        for column in self.columns.values():
            self.blank[column.name] = column.neutral or 0


def _layout(columns: list[Column], in_lines: bool) -> np.dtype[np.void]:
    ordered = sorted(columns, key=lambda column: (column.line, -np.dtype(column.dtype).alignment))
    fields: Any = {"names": [column.name for column in ordered], "formats": [column.dtype for column in ordered]}
    if in_lines:
        # An odd number of lines, so that the records' first lines spread over the whole cache.
        lines = -(-np.dtype(fields, align=True).itemsize // CACHE_LINE) | 1
        fields["itemsize"] = lines * CACHE_LINE
    dtype: np.dtype[np.void] = np.dtype(fields, align=True)
    return dtype


_COUNT = 0, MOST
_ENERGY = 0, MOST_ENERGY
_TURN = 0, 2 * np.pi
_LEVEL = 1, HIGHEST_LEVEL

_ID = Column("id", "i8", "Its number, in order of birth.", (1, "last_id"), decides=True, line=1)
_X = Column("x", "f4", "Its place across the world.", (0, "world.width"), decides=True, line=0)
_Y = Column("y", "f4", "Its place down the world.", (0, "world.height"), decides=True, line=0)
_GENERATION = Column("generation", "i4", "Births between it and its founder.", _COUNT, line=2)
_SPECIES = Column("species", "i4", "The id of its species; 0 until its family is named.", _COUNT, line=1)
_GENES = {
    name: Column(name, "f4", gene.meaning, (gene.low, gene.high), True, gene.neutral, gene.line)
    for name, gene in GENES.items()
}

# Line 0 holds all that an uneventful tick touches. The hash takes the columns in the order of these rows.
CREATURES = Table(
    (
        _ID,
        Column("clan", "i2", "Its side in a contest, or -1.", (NO_CLAN, CLANS - 1), decides=True, line=0),
        _X,
        _Y,
        Column("heading", "f4", "Where it faces, in radians.", _TURN, decides=True, line=0),
        Column("speed", "f4", "Units that it swam in the last tick.", (0, TOP_SPEED + 0.01), decides=True, line=0),
        Column("energy", "f4", "The energy in its store.", _ENERGY, decides=True, line=0),
        Column("body", "f4", "The energy that its parent spent on its body.", _ENERGY, decides=True, line=2),
        Column("age", "i4", "Ticks since its birth.", _COUNT, decides=True, line=0),
        Column("longevity", "f4", "Its lifespan, from the shortest to the longest.", (-1, 1), decides=True, line=0),
        Column("phase", "f4", "Where its inner clock started.", _TURN, decides=True, line=0),
        *_GENES.values(),
        Column("digest", "u8", "A fingerprint of its brain.", decides=True, line=2),
        Column("parent", "i8", "Its parent's id; 0 for a founder.", (0, "last_id"), line=2),
        Column("sire", "i8", "Its other parent's id; 0 for none.", (0, "last_id"), neutral=0),
        Column("crossed", "u1", "Whether its parents were of two species.", (0, 1), neutral=0),
        Column("wires", "i2", "The wires in its brain, of which a pair is two.", (0, 2 * MOST_WIRES), neutral=0),
        Column("fatigue", "f4", "How much of its sprint is spent.", (0, 1), decides=True, neutral=0, line=1),
        Column("founder", "i8", "The id of the founder that it descends from.", (0, "last_id"), line=2),
        _GENERATION,
        _SPECIES,
        Column("offspring", "i4", "Children that it has borne or sired.", _COUNT),
        Column("kills", "i4", "Creatures that it has killed.", _COUNT, line=2),
        Column("level", "f4", "Its trophic level, measured from all that it has eaten.", _LEVEL, neutral=2, line=1),
        Column("fed", "f4", "The energy that this level is a mean over.", (0, 1e30), neutral=0, line=1),
        Column("size", "f4", "The logarithm of its radius over the smallest.", line=1),
        Column("bulk", "f4", "The size that it counts as when it is prey.", line=1),
        Column("store", "f4", "Its capacity, over that which its area gives.", line=1),
        Column("burn", "f4", "Its upkeep, over that which its area gives.", line=1),
        Column("pace", "f4", "Its top speed, over that which its radius and diet give.", line=1),
        Column("last_bite", "i8", "The tick of its last bite.", (0, "tick"), line=2),
        Column("killer", "i8", "The id of whoever killed it.", line=2),
        Column("died", "i8", "The tick of its death.", line=2),
        Column("row", "i4", "Its own row of the pedigree."),
        Column("effort", "f4", "Thrust times speed, this tick.", line=0),
        Column("plant_gap", "f4", "The squared distance to the nearest plant.", line=0),
        Column("body_gap", "f4", "The squared distance to the nearest creature.", line=0),
        Column("biting", "u1", "Whether its jaws are open.", line=0),
        Column("cause", "u1", "Why it died, as a `Cause`.", line=0),
    ),
    in_lines=True,
)

# Carrion lies among the plants: it is whatever has meat.
PLANTS = Table(
    (
        _X,
        _Y,
        Column("claim", "f4", "The squared distance of the nearest mouth, this tick.", line=0),
        Column("eater", "i4", "The slot of that mouth's owner.", neutral=-1, line=0),
        Column("zone", "u1", "The zone that it grew in, which gives its size.", (0, ZONES - 1), True, 0, line=0),
        Column("flavour", "f4", "Its flavour, in degrees.", (0, 360), True, 0, line=0),
        Column("age", "i2", "Ticks that it has stood, where a law counts them.", (0, OLDEST_PLANT), True, 0, line=0),
        Column("meat", "f4", "The energy left in carrion.", _ENERGY, True, 0, line=0),
        Column("level", "f4", "The trophic level of the dead; 1 for a plant.", _LEVEL, neutral=1, line=0),
    )
)

PEDIGREE = Table(
    (
        _ID,
        Column("born", "i8", "The tick of its birth.", (0, "tick"), line=2),
        Column("sire", "i8", "Its other parent's id; 0 for none.", (0, "last_id"), neutral=0, line=2),
        Column("parent_row", "i4", "The row of its nearest ancestor on record, or -1.", (-1, MOST)),
        _GENERATION,
        _SPECIES,
        _GENES["diet"],
        _GENES["radius"],
        Column("depth", "i4", "Scratch, for pruning.", line=1),
    )
)
