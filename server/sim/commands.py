"""Every way to change an evolving world from outside. The page, the MCP tools and `World` all send these.

Each is plain data, so that a timeline can log it and a replay can do it again. Importing this loads no kernels.
"""

from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator

from ..common.commands import Change
from ..common.errors import InputError
from . import interventions
from .anatomy import NO_CLAN
from .fields import Coordinate, GeneName, Id, Radius
from .founders import Founders
from .genome import from_document
from .rules import in_guild

if TYPE_CHECKING:
    from .engine import Simulation

T = TypeVar("T")


class Outcome(NamedTuple, Generic[T]):
    changed: bool  # False if the world is just as it was
    result: T  # what the sender is told


DONE = Outcome(True, None)


class Edit(Change):
    def apply(self, sim: "Simulation", source: str) -> Outcome[Any]:
        raise NotImplementedError

    def tell(self, sim: "Simulation", source: str, text: str) -> None:
        sim.event_log.record(sim.tick, "hand", text, self.name, source)


class SetRules(Edit):
    name = "set"
    rules: dict[str, float]

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        before = sim.rules
        sim.set_rules(self.rules, source)
        return Outcome(sim.rules != before, None)


class Sow(Edit):
    name = "sow"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=10_000)] = 30

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.sow(sim, (self.x, self.y, self.radius), self.count):
            return Outcome(False, None)
        self.tell(sim, source, "Plants were sown.")
        return DONE


class Clear(Edit):
    name = "clear"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60

    def apply(self, sim: "Simulation", source: str) -> Outcome[int]:
        if cleared := interventions.clear(sim, (self.x, self.y, self.radius)):
            self.tell(sim, source, "Plants were cleared.")
        return Outcome(cleared > 0, cleared)


class Paint(Edit):
    """A stroke of a round brush. Water takes rock away, and the zones lie under both."""

    name = "paint"
    what: Literal["rock", "water", "sand", "meadow", "kelp"]
    stroke: Annotated[
        list[Annotated[list[Coordinate], Field(min_length=2, max_length=2)]], Field(min_length=1, max_length=64)
    ]
    radius: Annotated[float, Field(ge=1, le=2000)] = 40

    def apply(self, sim: "Simulation", source: str) -> Outcome[int]:
        if cells := interventions.paint(sim, self.what, self.stroke, self.radius):
            done = {"rock": "Rock was laid.", "water": "Rock was taken away."}
            text = done.get(self.what, f"Ground was turned to {self.what}.")
            sim.event_log.record(sim.tick, "hand", text, f"paint {self.what}", source)
        return Outcome(cells > 0, cells)


class Cull(Edit):
    """Kills whoever meets every condition given."""

    name = "cull"
    id: Id | None = None
    species: Id | None = None
    guild: Literal["grazers", "hunters"] | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    radius: Radius = 60

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if (self.x is None) != (self.y is None) or (self.id, self.species, self.guild, self.x) == (None,) * 4:
            raise InputError("Give an id, a species, a guild, or both x and y")
        return self

    def apply(self, sim: "Simulation", source: str) -> Outcome[int]:
        creatures = sim.creatures()
        chosen, who = creatures["id"] > 0, "Creatures were"
        if self.guild:
            chosen &= in_guild(creatures["diet"], self.guild)
            who = f"The {self.guild} were"
        if self.species is not None:
            chosen &= creatures["species"] == self.species
            who = f"The species {sim.taxonomy.name_of(self.species)} was"
        if self.x is not None and self.y is not None:
            chosen &= interventions.within(sim, (self.x, self.y, self.radius), creatures)
        if self.id is not None:
            sim.slot_of(self.id)
            chosen &= creatures["id"] == self.id
            who = f"Creature #{self.id} was"
        if chosen.any():
            sim.event_log.record(sim.tick, "hand", f"{who} culled.", f"cull {who}"[:100], source)
            sim.cull(chosen)
        return Outcome(bool(chosen.any()), int(chosen.sum()))


class Clone(Edit):
    name = "clone"
    id: Id

    def apply(self, sim: "Simulation", source: str) -> Outcome[int]:
        copy = interventions.clone(sim, self.id)
        self.tell(sim, source, f"Creature #{self.id} was cloned.")
        return Outcome(True, copy)


class Move(Edit):
    name = "move"
    id: Id
    x: Coordinate
    y: Coordinate

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.move(sim, self.id, self.x, self.y):
            return Outcome(False, None)
        self.tell(sim, source, f"Creature #{self.id} was moved.")
        return DONE


class Steer(Edit):
    name = "steer"
    id: Id | None  # None lets go
    turn: Annotated[float, Field(ge=-1, le=1)] = 0
    thrust: bool = False
    bite: bool = False

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        before = sim.state.life.helm[0].copy()
        interventions.steer(sim, self.id, self.turn, self.thrust, self.bite)
        if self.id is not None and self.id != before["id"]:
            self.tell(sim, source, f"Creature #{self.id} was taken over.")
        return Outcome(bool(sim.state.life.helm[0] != before), None)


class Release(Edit):
    name = "release"
    creature: dict[str, Any]  # a creature file
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=1000)] = 10

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        genome, name = from_document(self.creature)
        interventions.release(sim, genome, name, (self.x, self.y, self.radius), self.count)
        self.tell(sim, source, f"Copies of {name} were released.")
        return DONE


class Found(Edit):
    """Founders with random brains, anywhere in the world."""

    name = "found"
    count: Annotated[int, Field(ge=1, le=1000)] = 10
    genes: dict[GeneName, float]

    def apply(self, sim: "Simulation", source: str) -> Outcome[None]:
        sim.add_founders(Founders(self.count, NO_CLAN, **self.genes))
        self.tell(sim, source, "Founders with random brains were released.")
        return DONE


EDITS = (SetRules, Sow, Clear, Paint, Cull, Clone, Move, Steer, Release, Found)
