"""What a live terrarium takes beyond the simulation's own commands: ways of looking, rewinding and replacing."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from ...common.commands import Change
from ...live.habitat import Habitat, Replacement, Underway, ViewCommand
from ...sim.archive import pack
from ...sim.control.commands import EDITS
from ...sim.control.queries import QUERIES
from ...sim.fields import Coordinate, Id, Length
from ...sim.recipe import make_recipe
from .colourings import Tint
from .frames import EvolutionEncoder, Window
from .saving import maker
from .served_laws import SERVED
from .trials import LiveQuery

if TYPE_CHECKING:
    from .habitat import Evolution


class Look(ViewCommand):
    name = "look"
    left: Coordinate
    top: Coordinate
    width: Length
    height: Length
    pixels: Length | None = None  # that the viewer has to show it in; without it, frames hold everything

    def adjust(self, encoder: EvolutionEncoder) -> None:
        encoder.window = Window(self.left, self.top, self.width, self.height, self.pixels)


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
        return maker(make_recipe(self.preset, self.seed, self.scale, self.rules, laws=SERVED))()


class Rewind(Change):
    """Goes to a tick of the timeline, or without one to the furthest. A change made there forks the future."""

    name = "rewind"
    forks = False
    tick: Id | None = None  # None is the furthest that the world has been
    before: bool = False  # whether to stop short of that tick's edits
    gradually: bool = False  # whether a long replay may go on after the answer, until a newer one takes its place

    def apply(self, habitat: "Evolution", source: str) -> Underway | None:
        timeline = habitat.timeline
        tick = timeline.latest if self.tick is None else max(self.tick, timeline.earliest)
        left = habitat.seek(tick, self.before, self.gradually)
        return Underway(left) if self.gradually else None


class Fork(Change):
    """Go on from here without the edits that came later."""

    name = "fork"

    def apply(self, habitat: "Evolution", source: str) -> None:
        habitat.timeline.fork()


class StartContest(LiveQuery):
    """Brains from the fossil record against the present's. Answers with a trial's number."""

    name = "contest"
    guild: Literal["grazers", "hunters"] = "grazers"

    def answer(self, habitat: "Evolution") -> int:
        from ...sim.analysis.trials import check_size, contests

        check_size(habitat.sim)
        return habitat.trials.start(contests(pack(habitat.sim.parts()), habitat.sim.laws, self.guild))


class TrialResults(LiveQuery):
    """What a trial has found so far. It is done at a `progress` of 1."""

    name = "trial"
    number: Id

    def answer(self, habitat: "Evolution") -> object:
        return habitat.trials.results(self.number)


COMMANDS = (
    Look,
    Select,
    Colour,
    NewWorld,
    Rewind,
    Fork,
    StartContest,
    TrialResults,
    *QUERIES,
    *EDITS,
)
