"""Every way to change an evolving world from outside. The page, the MCP tools and `World` all send these.

Each is plain data, so that a timeline can log it and a replay can do it again. Importing this loads no kernels.
"""

from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from ...common.commands import Change
from ...common.errors import InputError
from ...common.names import checked_name
from ...common.numbers import MAX_SEED
from ..brain.genome import from_document
from ..core.constants import NO_CLAN
from ..fields import Coordinate, GeneName, Id, Ids, Radius
from ..founders import Founders
from ..records.taxonomy import MAX_NAMES
from ..rules import in_guild
from . import interventions
from .transplanting import Life, transplant

if TYPE_CHECKING:
    from ..engine import Simulation

T = TypeVar("T")


class Outcome(NamedTuple, Generic[T]):
    changed: bool  # False if the world is just as it was
    result: T  # what the sender is told


DONE = Outcome(True, None)


class Edit(Change):
    def apply(self, sim: "Simulation", source: str) -> Outcome[Any]:
        outcome = self.perform(sim, source)
        if outcome.changed:
            arguments = self.model_dump(mode="json", exclude_defaults=True, exclude={"gesture"})
            sim.edit_log.add(sim.tick, {"type": self.name} | arguments, source)
        return outcome

    def perform(self, sim: "Simulation", source: str) -> Outcome[Any]:
        raise NotImplementedError

    def tell(self, sim: "Simulation", source: str, text: str) -> None:
        sim.event_log.record(sim.tick, "hand", text, self.name, source)


class Dragged(Edit):
    """A page sends these one after another while a hand moves. Those of one gesture are one event."""

    gesture: SkipJsonSchema[Id] = 0

    def tell(self, sim: "Simulation", source: str, text: str) -> None:
        sim.event_log.record(sim.tick, "hand", text, self.name, source, self.gesture)


class SetRules(Dragged):
    """Sets knobs by name: all of them or, after an error, none."""

    name = "set"
    rules: dict[str, float]

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        before = sim.rules
        sim.set_rules(self.rules, source, self.gesture)
        return Outcome(sim.rules != before, None)


class Sow(Dragged):
    """Scatters plants over a disc."""

    name = "sow"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=10_000)] = 30

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.sow(sim, (self.x, self.y, self.radius), self.count):
            return Outcome(False, None)
        self.tell(sim, source, "Plants were sown.")
        return DONE


class Clear(Dragged):
    """Takes away the plants and carrion in a disc."""

    name = "clear"
    x: Coordinate
    y: Coordinate
    radius: Radius = 60

    def perform(self, sim: "Simulation", source: str) -> Outcome[int]:
        if cleared := interventions.clear(sim, (self.x, self.y, self.radius)):
            self.tell(sim, source, "Plants were cleared.")
        return Outcome(cleared > 0, cleared)


class Paint(Dragged):
    """A stroke of a round brush. Water takes rock away, and the zones lie under both."""

    name = "paint"
    what: Literal["rock", "water", "sand", "meadow", "kelp"]
    stroke: Annotated[
        list[Annotated[list[Coordinate], Field(min_length=2, max_length=2)]], Field(min_length=1, max_length=64)
    ]
    radius: Annotated[float, Field(ge=1, le=2000)] = 40

    def perform(self, sim: "Simulation", source: str) -> Outcome[int]:
        if cells := interventions.paint(sim, self.what, self.stroke, self.radius):
            done = {"rock": "Rock was laid.", "water": "Rock was taken away."}
            self.tell(sim, source, done.get(self.what, f"Ground was turned to {self.what}."))
        return Outcome(cells > 0, cells)


class Cull(Dragged):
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

    def perform(self, sim: "Simulation", source: str) -> Outcome[int]:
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
            self.tell(sim, source, f"{who} culled.")
            sim.cull(chosen)
        return Outcome(bool(chosen.any()), int(chosen.sum()))


class Clone(Edit):
    """Adds a creature's exact copy beside it, as its child."""

    name = "clone"
    id: Id

    def perform(self, sim: "Simulation", source: str) -> Outcome[int]:
        copy = interventions.clone(sim, self.id)
        self.tell(sim, source, f"Creature #{self.id} was cloned.")
        return Outcome(True, copy)


class Move(Edit):
    """Puts a creature at a place."""

    name = "move"
    id: Id
    x: Coordinate
    y: Coordinate

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.move(sim, self.id, self.x, self.y):
            return Outcome(False, None)
        self.tell(sim, source, f"Creature #{self.id} was moved.")
        return DONE


class Steer(Edit):
    """One creature does as told, whatever its brain says. An id of None lets go."""

    name = "steer"
    id: Id | None  # None lets go
    turn: Annotated[float, Field(ge=-1, le=1)] = 0
    thrust: bool = False
    bite: bool = False

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        before = sim.state.life.helm[0].copy()
        interventions.steer(sim, self.id, self.turn, self.thrust, self.bite)
        if self.id is not None and self.id != before["id"]:
            self.tell(sim, source, f"Creature #{self.id} was taken over.")
        return Outcome(bool(sim.state.life.helm[0] != before), None)


class Release(Edit):
    """Adds copies of a creature file in a disc, as founders of a species with its name."""

    name = "release"
    creature: dict[str, Any]  # a creature file
    x: Coordinate
    y: Coordinate
    radius: Radius = 60
    count: Annotated[int, Field(ge=1, le=1000)] = 10

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        genome, name = from_document(self.creature, sim.declared.genes)
        name = interventions.release(sim, genome, name, (self.x, self.y, self.radius), self.count)
        self.tell(sim, source, f"Copies of {name} were released.")
        return DONE


class Found(Edit):
    """Founders with random brains, anywhere in the world."""

    name = "found"
    count: Annotated[int, Field(ge=1, le=1000)] = 10
    genes: dict[GeneName, float]

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        sim.add_founders(Founders(self.count, NO_CLAN, **self.genes))
        self.tell(sim, source, "Founders with random brains were released.")
        return DONE


class Remove(Edit):
    """Kills these creatures, all of which must be alive."""

    name = "remove"
    ids: Ids

    def perform(self, sim: "Simulation", source: str) -> Outcome[int]:
        places = sim.places_of(self.ids)
        if len(places):
            self.tell(sim, source, f"{_creatures(len(places))} culled.")
            sim.cull(places)
        return Outcome(len(places) > 0, len(places))


class Transplant(Edit):
    """Creatures from another world, each as a creature file. With its life, one goes on just as it was."""

    name = "transplant"
    creatures: Annotated[list[dict[str, Any]], Field(max_length=20_000)]
    lives: Annotated[list[Life], Field(max_length=20_000)] = Field([])
    x: Coordinate | None = None  # without a disc, each has the place that its life gives
    y: Coordinate | None = None
    radius: Annotated[float, Field(ge=0, le=50_000)] | None = None

    def perform(self, sim: "Simulation", source: str) -> Outcome[list[int]]:
        arrivals = [from_document(creature, sim.declared.genes) for creature in self.creatures]
        disc = None if self.x is None or self.y is None or self.radius is None else (self.x, self.y, self.radius)
        ids = transplant(sim, arrivals, self.lives, disc)
        if ids:
            self.tell(sim, source, f"{_creatures(len(ids))} brought from another world.")
        return Outcome(bool(ids), ids)


class EditGenes(Edit):
    """Each gene gets one value for all, or a value for each."""

    name = "edit-genes"
    ids: Ids
    genes: dict[str, float | list[float]]

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.edit_genes(sim, self.ids, self.genes):
            return Outcome(False, None)
        self.tell(sim, source, f"{_creatures(len(self.ids))} given another {' and '.join(self.genes)}.")
        return DONE


class Silence(Edit):
    """From now on these senses, by name, and hidden neurons, counted from 0, read 0 in every brain, and no others."""

    name = "silence"
    senses: Annotated[list[str], Field(max_length=64)] = Field([])
    neurons: Annotated[list[int], Field(max_length=64)] = Field([])

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        if not interventions.silence_only(sim, self.senses, self.neurons):
            return Outcome(False, None)
        parts = "; ".join([*self.senses, *(f"neuron {number}" for number in self.neurons)])
        self.tell(sim, source, f"Silenced in every brain: {parts[:400] or 'nothing'}.")
        return DONE


class Reseed(Edit):
    """The same present, with other luck."""

    name = "reseed"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]

    def perform(self, sim: "Simulation", source: str) -> Outcome[None]:
        if self.seed == sim.seed:
            return Outcome(False, None)
        self.tell(sim, source, f"Luck now comes from seed {self.seed}, and came from seed {sim.seed}.")
        sim.reseed(self.seed)
        return DONE


class Name(Edit):
    """Names a living creature, or renames a species."""

    name = "name"
    of: Literal["creature", "species"]
    id: Id
    text: str

    def perform(self, sim: "Simulation", source: str) -> Outcome[str]:
        taxonomy, text = sim.taxonomy, checked_name(self.text)
        if self.of == "creature":
            sim.slot_of(self.id)
            before = taxonomy.names.get(self.id)
            taxonomy.names = dict(list((taxonomy.names | {self.id: text}).items())[-MAX_NAMES:])
            return Outcome(text != before, text)
        species = taxonomy.on_record(self.id)
        if any(each.name == text for each in taxonomy.species.values() if each is not species):
            raise InputError(f"Another species is called {text} already.")
        before, species.name = species.name, text
        return Outcome(text != before, text)


def _creatures(count: int) -> str:
    return "One creature was" if count == 1 else f"{count:,} creatures were"


EDITS = (
    *(SetRules, Sow, Clear, Paint, Cull, Clone, Move, Steer, Release, Found),
    *(Remove, Transplant, EditGenes, Silence, Reseed, Name),
)
