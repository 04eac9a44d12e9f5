"""What can be asked of the terrarium."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from ...habitat import Change, Glance, Habitat, Replacement
from ...sim.recipe import make_recipe
from .builders import maker
from .lens import EvolutionLens, Window

if TYPE_CHECKING:
    from .habitat import Evolution

Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Length = Annotated[float, Field(ge=1, le=1e7)]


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
    id: Annotated[int, Field(ge=0, lt=2**53)] | None
    slow: bool = False

    def adjust(self, lens: EvolutionLens) -> None:
        lens.select(self.id, self.slow)


class SetRules(Change):
    name = "set"
    rules: dict[str, float]

    def apply(self, habitat: "Evolution", source: str) -> None:
        habitat.sim.set_rules(self.rules, source)


class NewWorld(Replacement):
    name = "new"
    preset: str | None = None
    seed: int | None = None
    scale: float | None = None

    def build(self) -> Habitat:
        return maker(make_recipe(self.preset, self.seed, self.scale))()


COMMANDS = (Look, Select, SetRules, NewWorld)
