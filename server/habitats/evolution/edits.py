"""Commands that alter the world's future. The timeline logs each, and does it again in a replay."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...common.commands import Change
from ...common.errors import InputError
from ...sim.founders import Founders
from ...sim.genome import from_document
from ...sim.rules import in_guild
from .fields import Coordinate, Id

if TYPE_CHECKING:
    from ...sim.engine import Simulation
    from .habitat import Evolution

Radius = Annotated[float, Field(ge=1, le=50_000)]


class Edit(Change):
    def apply(self, habitat: "Evolution", source: str) -> object:
        return habitat.timeline.edit(partial(self.act, source=source), 1000 + 2 * len(repr(self)))

    def act(self, sim: "Simulation", source: str) -> object:
        raise NotImplementedError

    def tell(self, sim: "Simulation", source: str, text: str) -> None:
        sim.event_log.record(sim.tick, "hand", text, self.name, source)


class SetRules(Edit):
    name = "set"
    rules: dict[str, float]

    def act(self, sim: "Simulation", source: str) -> None:
        sim.set_rules(self.rules, source)


class Sow(Edit):
    name = "sow"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=10_000)] = 30

    def act(self, sim: "Simulation", source: str) -> None:
        sim.hands.sow((self.x, self.y, self.radius), self.count)
        self.tell(sim, source, "Plants were sown.")


class Clear(Edit):
    name = "clear"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60

    def act(self, sim: "Simulation", source: str) -> int:
        if cleared := sim.hands.clear((self.x, self.y, self.radius)):
            self.tell(sim, source, "Plants were cleared.")
        return cleared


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

    def act(self, sim: "Simulation", source: str) -> int:
        creatures = sim.creatures()
        chosen, who = creatures["id"] > 0, "Creatures were"
        if self.guild:
            chosen &= in_guild(creatures["diet"], self.guild)
            who = f"The {self.guild} were"
        if self.species is not None:
            chosen &= creatures["species"] == self.species
            who = f"The species {sim.taxonomy.name_of(self.species)} was"
        if self.x is not None and self.y is not None:
            chosen &= sim.hands.within((self.x, self.y, self.radius), creatures)
        if self.id is not None:
            sim.slot_of(self.id)
            chosen &= creatures["id"] == self.id
            who = f"Creature #{self.id} was"
        if chosen.any():
            sim.event_log.record(sim.tick, "hand", f"{who} culled.", f"cull {who}"[:100], source)
            sim.cull(chosen)
        return int(chosen.sum())


class Clone(Edit):
    name = "clone"
    id: Id

    def act(self, sim: "Simulation", source: str) -> int:
        copy = sim.hands.clone(self.id)
        self.tell(sim, source, f"Creature #{self.id} was cloned.")
        return copy


class Move(Edit):
    name = "move"
    id: Id
    x: Coordinate
    y: Coordinate

    def act(self, sim: "Simulation", source: str) -> None:
        sim.hands.move(self.id, self.x, self.y)
        self.tell(sim, source, f"Creature #{self.id} was moved.")


class Steer(Edit):
    name = "steer"
    id: Id | None  # None lets go
    turn: Annotated[float, Field(ge=-1, le=1)] = 0
    thrust: bool = False
    bite: bool = False

    def act(self, sim: "Simulation", source: str) -> None:
        taking_over = self.id is not None and self.id != sim.state.life.helm["id"][0]
        sim.hands.steer(self.id, self.turn, self.thrust, self.bite)
        if taking_over:
            self.tell(sim, source, f"Creature #{self.id} was taken over.")


class Release(Edit):
    name = "release"
    creature: dict[str, Any]  # a creature file
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=1000)] = 10

    def act(self, sim: "Simulation", source: str) -> None:
        genome, name = from_document(self.creature)
        sim.hands.release(genome, name, (self.x, self.y, self.radius), self.count)
        self.tell(sim, source, f"Copies of {name} were released.")


class Found(Edit):
    """Founders with random brains, anywhere in the world."""

    name = "found"
    count: Annotated[int, Field(ge=1, le=1000)] = 10
    genes: dict[Literal["diet", "radius", "range", "fov", "hue"], float]

    def act(self, sim: "Simulation", source: str) -> None:
        sim.add_founders(Founders(self.count, **self.genes))  # type: ignore[arg-type]
        self.tell(sim, source, "Founders with random brains were released.")


EDITS = (SetRules, Sow, Clear, Cull, Clone, Move, Steer, Release, Found)
