"""Random draws without a generator: each is a hash of (seed, tick, purpose, number), the same on every machine."""

import struct
from enum import IntEnum
from hashlib import blake2b

_KEY = struct.Struct("<4Q")


class Purpose(IntEnum):
    ROCKS = 1
    BIRTH = 2
    SITES = 3
    CHOICE = 4


def draw(seed: int, tick: int, purpose: Purpose, number: int = 0) -> int:
    """64 random bits."""
    return int.from_bytes(blake2b(_KEY.pack(seed, tick, purpose, number), digest_size=8).digest(), "little")
