"""Commands that change only what their sender sees."""

from typing import Annotated

from pydantic import Field

from ...live.habitat import ViewCommand
from .colourings import Tint
from .fields import Coordinate, Id, Length
from .frames import EvolutionEncoder, Window


class Look(ViewCommand):
    name = "look"
    left: Coordinate
    top: Coordinate
    width: Length
    height: Length

    def adjust(self, encoder: EvolutionEncoder) -> None:
        encoder.window = Window(self.left, self.top, self.width, self.height)


class Select(ViewCommand):
    name = "select"
    id: Id | None
    slow: bool = False

    def adjust(self, encoder: EvolutionEncoder) -> None:
        encoder.select(self.id, self.slow)


class Colour(ViewCommand):
    name = "colour"
    by: Tint = "lineage"
    highlight: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=256)] = Field([])  # species

    def adjust(self, encoder: EvolutionEncoder) -> None:
        encoder.tint, encoder.highlight = self.by, tuple(self.highlight)


VIEW_COMMANDS = (Look, Select, Colour)
