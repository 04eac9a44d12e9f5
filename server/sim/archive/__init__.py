"""A world as the body of a save. Nothing here compiles, so a bad file is refused at once."""

from .packing import ENGINE, Parts, founding_pedigree, pack, pack_empty, packed_size
from .unpacking import unpack

__all__ = ["ENGINE", "Parts", "founding_pedigree", "pack", "pack_empty", "packed_size", "unpack"]
