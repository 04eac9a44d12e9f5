"""Random draws without a generator: each is a hash of (seed, tick, id, purpose, number).

So no draw depends on how many came before it, and neither threads nor storage order can change one.
"""

from enum import IntEnum
from typing import TypeAlias

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import lane, spread
from ...native.maths import TAU, cosine, log

Key: TypeAlias = np.uint64

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Purpose(IntEnum):
    PLANT = 1
    BIRTH = 2
    GENES = 3
    WEIGHTS = 4
    PLACE = 5
    RESTRAINT = 6
    SEEDING = 7
    CROSSING = 8
    MATE = 9


@inline
def bits(key: Key, number: int) -> Key:
    """Output `number` of the SplitMix64 stream that starts at `key`."""
    z = key + np.uint64(number + 1) * _GOLDEN
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def key_for(tally: Record, subject: int, purpose: int) -> Key:
    return bits(bits(bits(bits(np.uint64(tally.seed), 0), tally.tick), subject), purpose)


@inline
def uniform(key: Key, number: int) -> float:
    """Between 0 and 1, and never either."""
    return (np.int64(bits(key, number) >> np.uint64(12)) + 0.5) / 2**52


@inline
def between(key: Key, number: int, low: float, high: float) -> float:
    return low + (high - low) * uniform(key, number)


@inline
def normal(key: Key, number: int) -> float:
    """A standard normal deviate, by Box and Muller."""
    length, angle = polar_normal(key, number)
    return length * lane(cosine(spread(angle)), 0)  # type: ignore[no-any-return]


@inline
def polar_normal(key: Key, number: int) -> tuple[float, float]:
    """That deviate is this length times the cosine of this angle."""
    word = bits(key, number)
    size = (np.int64(word >> np.uint64(32)) + 0.5) / 2**32
    angle = np.int64(word & np.uint64(0xFFFFFF)) * (TAU / 2**24)
    return np.sqrt(-2 * log(size)), angle


@inline
def direction(key: Key, number: int) -> tuple[float, float]:
    """A unit vector pointing anywhere."""
    angle = TAU * uniform(key, number)
    return lane(cosine(spread(angle)), 0), lane(cosine(spread(angle - TAU / 4)), 0)
