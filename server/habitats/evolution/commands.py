"""What a live terrarium takes beyond the simulation's own commands: ways of looking, rewinding and replacing."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from ...common.commands import Change
from ...live.habitat import Habitat, Replacement, ViewCommand
from ...sim.commands import EDITS
from ...sim.fields import Coordinate, Id, Length
from ...sim.queries import QUERIES
from ...sim.recipe import make_recipe
from .colourings import Tint
from .frames import EvolutionEncoder, Window
from .saving import maker

if TYPE_CHECKING:
    from .habitat import Evolution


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


class NewWorld(Replacement):
    name = "new"
    preset: str | None = None
    seed: int | None = None
    scale: float | None = None
    rules: dict[str, float] = Field(default={})

    def build(self) -> Habitat:
        return maker(make_recipe(self.preset, self.seed, self.scale, self.rules))()


class Rewind(Change):
    name = "rewind"
    forks = False
    tick: Id | None = None  # None is the furthest that the world has been

    def apply(self, habitat: "Evolution", source: str) -> None:
        timeline = habitat.timeline
        habitat.seek(timeline.latest if self.tick is None else max(self.tick, timeline.earliest))


class Fork(Change):
    """Go on from here without the edits that came later."""

    name = "fork"

    def apply(self, habitat: "Evolution", source: str) -> None:
        habitat.timeline.fork()


COMMANDS = (Look, Select, Colour, NewWorld, Rewind, Fork, *QUERIES, *EDITS)
