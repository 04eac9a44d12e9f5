"""What a page may ask about the coming and going of worlds, whatever their kind."""

from typing import Annotated, Any

from pydantic import Field

from ..common.commands import Command


class Open(Command):
    """Put one of the library's worlds in this one's place."""

    name = "open"
    id: Annotated[str, Field(max_length=64)]


class Shelve(Command):
    """Put a copy of this world in the library, pinned."""

    name = "shelve"


class EndVisit(Command):
    name = "endVisit"


class Undoably(Command):
    """Make a change, with the world as it was in the library."""

    name = "undoably"
    command: dict[str, Any]


LIBRARY_COMMANDS = (Open, Shelve, EndVisit, Undoably)
