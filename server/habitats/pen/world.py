"""All that a pen is. Every quantity is a whole number, so a future is exact on any machine.

Lengths are in centimetres, with y growing southwards. Health and drives are in thousandths.
"""

import hashlib
import math
from typing import Annotated, Literal, Protocol, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from ...common.numbers import MAX_SEED

ENGINE = 1  # rises whenever futures change
WIDTH, HEIGHT = 2400, 1600
FULL = 1000
REACH = 120
DAY, DUSK = 120, 80  # steps
PORTIONS = 3
MAX_OBJECTS = 20  # with MAX_TEXT, this keeps a request under 64,000 bytes, and so under as many tokens
MAX_TEXT = 80
MAX_EVENTS = 8

SpeciesName = Literal["rabbit", "fox", "badger"]
BrainName = Literal["mock", "jev"]
Source = Literal["rules", "mock", "jev", "person"]  # who says that an object has its properties
Drive = Literal["hunger", "thirst", "fatigue", "cold", "fear", "pain", "curiosity", "loneliness"]
Control = Literal["wait", "wander", "approach", "flee", "eat", "drink", "rest", "hide", "inspect", "attack", "call"]
DRIVES: tuple[Drive, ...] = get_args(Drive)
CONTROLS: tuple[Control, ...] = get_args(Control)

Count = Annotated[int, Field(ge=0, lt=2**53)]
Level = Annotated[int, Field(ge=0, le=FULL)]
X = Annotated[int, Field(ge=0, le=WIDTH)]
Y = Annotated[int, Field(ge=0, le=HEIGHT)]
Text = Annotated[str, Field(min_length=1, max_length=MAX_TEXT, pattern=r"^\P{Cc}+$")]
ObjectId = Annotated[str, Field(pattern=r"^o[1-9][0-9]{0,14}$")]
Sentence = Annotated[str, Field(max_length=400)]


class Model(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", allow_inf_nan=False, alias_generator=to_camel, populate_by_name=True
    )


class Properties(Model):
    """What an object really is. No step request holds these."""

    model_config = ConfigDict(frozen=True)

    food: Literal["none", "plant", "meat"] = "none"
    heat: Literal["none", "warm", "burning"] = "none"
    water: bool = False
    shelter: bool = False
    poison: bool = False
    predator: bool = False
    company: bool = False


class Thing(Model):
    id: ObjectId
    text: Text
    x: X
    y: Y
    properties: Properties
    source: Source
    portions: Annotated[int, Field(ge=1, le=PORTIONS)] = PORTIONS
    chased: Level = 0  # steps for which a predator has been running
    calm: Level = 0  # steps until it will hunt again


class Creature(Model):
    x: X
    y: Y
    health: Level = FULL
    drives: Annotated[dict[Drive, Level], Field(min_length=len(DRIVES))]
    hidden: bool = False
    echo: Level = 0  # steps for which its last call still draws others
    died_of: Sentence | None = None


class Event(Model):
    step: Count
    what: Annotated[str, Field(max_length=MAX_TEXT + 60)]
    object: ObjectId | None = None


class Pen(Model):
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    species: SpeciesName
    step: Annotated[int, Field(ge=0, le=10**12)] = 0
    next_id: Annotated[int, Field(ge=1, le=10**12)] = 1
    creature: Creature
    things: Annotated[list[Thing], Field(max_length=MAX_OBJECTS)]
    events: Annotated[list[Event], Field(max_length=MAX_EVENTS)]

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        numbers = {int(thing.id[1:]) for thing in self.things}
        if len(numbers) < len(self.things) or max(numbers, default=0) >= self.next_id:
            raise ValueError("its objects need different ids, all below nextId")
        if self.alive != (self.creature.health > 0):
            raise ValueError("a creature has a cause of death when it has no health, and only then")
        self.creature.drives = {drive: self.creature.drives[drive] for drive in DRIVES}  # the hash follows their order
        return self

    @property
    def alive(self) -> bool:
        return self.creature.died_of is None

    @property
    def night(self) -> bool:
        return self.step % DAY >= DUSK

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]

    def roll(self, sides: int, *purpose: object) -> int:
        return draw(sides, self.seed, self.step, *purpose)

    def add(self, text: str, x: int, y: int, properties: Properties, source: Source) -> Thing:
        self.things.append(Thing(id=f"o{self.next_id}", text=text, x=x, y=y, properties=properties, source=source))
        self.next_id += 1
        return self.things[-1]

    def tell(self, what: str, thing: Thing | None = None) -> None:
        """Note an event. `{}` stands for the object. One that happens again moves up, and takes no more room."""
        event = Event(step=self.step, what=what.format(thing and thing.text), object=thing.id if thing else None)
        others = [other for other in self.events if (other.what, other.object) != (event.what, event.object)]
        self.events = [*others, event][-MAX_EVENTS:]

    def feel(self, **changes: int) -> None:
        drives = self.creature.drives
        for drive in DRIVES:
            if drive in changes:
                drives[drive] = clamp(drives[drive] + changes[drive], FULL)

    def harm(self, damage: int, cause: str) -> None:
        self.creature.health = max(self.creature.health - damage, 0)
        if self.alive and not self.creature.health:
            self.creature.died_of = cause


class Placed(Protocol):
    x: int
    y: int


def draw(sides: int, *key: object) -> int:
    """A throw of a die that depends on its key alone, so there is no generator to disturb."""
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest()) % sides


def clamp(value: int, top: int) -> int:
    return min(max(value, 0), top)


def length(across: int, down: int) -> int:
    return math.isqrt(across * across + down * down)


def distance(one: Placed, other: Placed) -> int:
    return length(one.x - other.x, one.y - other.y)


def walk(walker: Placed, x: int, y: int, stride: int, stop_at: int = 0) -> None:
    """Towards a place, ending no nearer to it than `stop_at`."""
    across, down = x - walker.x, y - walker.y
    if (gap := length(across, down)) > stop_at:
        stride = min(stride, gap - stop_at)
        walker.x = clamp(walker.x + int(across * stride / gap), WIDTH)
        walker.y = clamp(walker.y + int(down * stride / gap), HEIGHT)
