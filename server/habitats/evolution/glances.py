"""Commands that change only what their sender sees."""

from typing import Annotated

from pydantic import Field

from ...habitat import Glance
from .fields import Coordinate, Id, Length
from .lens import EvolutionLens, Window
from .tints import Tint


class Look(Glance):
    name = "look"
    left: Coordinate
    top: Coordinate
    width: Length
    height: Length

    def adjust(self, lens: EvolutionLens) -> None:
        lens.window = Window(self.left, self.top, self.width, self.height)


class Select(Glance):
    name = "select"
    id: Id | None
    slow: bool = False

    def adjust(self, lens: EvolutionLens) -> None:
        lens.select(self.id, self.slow)


class Colour(Glance):
    name = "colour"
    by: Tint = "lineage"
    highlight: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=256)] = Field([])  # species

    def adjust(self, lens: EvolutionLens) -> None:
        lens.tint, lens.highlight = self.by, tuple(self.highlight)


GLANCES = (Look, Select, Colour)
