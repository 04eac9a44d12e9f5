"""Save files, for every kind of world. docs/saves.md describes the format."""

from .envelope import MAX_BYTES, Save
from .files import digest, read, read_stream, write, write_atomically, write_stream

__all__ = ["MAX_BYTES", "Save", "digest", "read", "read_stream", "write", "write_atomically", "write_stream"]
