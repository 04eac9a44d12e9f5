"""Commands that replace the world, or move along its timeline."""

from typing import TYPE_CHECKING

from pydantic import Field

from ...common.commands import Change
from ...live.habitat import Habitat, Replacement
from ...sim.recipe import make_recipe
from .fields import Id
from .saving import maker

if TYPE_CHECKING:
    from .habitat import Evolution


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


CHANGES = (NewWorld, Rewind, Fork)
