"""What a person does to a pen between steps, as the log records it."""

import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...common.errors import InputError, brief
from .answers import checked
from .catalogue import open_place
from .request import classification_request
from .world import MAX_OBJECTS, MAX_TEXT, Count, Model, ObjectId, Pen, Properties, Source, Text, Thing, X, Y

Latency = Annotated[float, Field(ge=0, le=1e9)]


class Tokens(Model):
    input: Count | None
    output: Count | None


class Classification(Model):
    """The request that gave a dropped object its properties."""

    answers: dict[str, Any]
    latency_ms: Latency
    tokens: Tokens

    @model_validator(mode="after")
    def _answers_fit(self) -> Self:
        self.answers = checked(self.answers, classification_request("").questions)
        return self


class Drop(Model):
    type: Literal["drop"] = "drop"
    text: Text
    x: X | None = None  # without a place, it lands in an open one
    y: Y | None = None
    properties: Properties
    source: Source
    classification: Classification | None = None

    def apply(self, pen: Pen) -> None:
        check_room(pen)
        x, y = open_place(pen) if self.x is None or self.y is None else (self.x, self.y)
        pen.tell("noticed {}", pen.add(self.text, x, y, self.properties, self.source))


class Correction(Model):
    type: Literal["correct"] = "correct"
    id: ObjectId
    properties: Properties

    def apply(self, pen: Pen) -> None:
        thing = find(pen, self.id)
        if thing.source == "rules":
            raise InputError(f"{brief(thing.text)} is built in, and its properties are the world's rules.")
        thing.properties, thing.source = self.properties, "person"


class Removal(Model):
    type: Literal["remove"] = "remove"
    id: ObjectId

    def apply(self, pen: Pen) -> None:
        thing = find(pen, self.id)
        pen.things.remove(thing)
        pen.creature.hidden &= (thing.x, thing.y) != (pen.creature.x, pen.creature.y)


Edit = Annotated[Drop | Correction | Removal, Field(discriminator="type")]


def find(pen: Pen, key: str) -> Thing:
    for thing in pen.things:
        if thing.id == key:
            return thing
    raise InputError(f"There is no object {brief(key)} in the pen.")


def check_room(pen: Pen, promised: int = 0) -> None:
    if len(pen.things) + promised >= MAX_OBJECTS:
        raise InputError(f"The pen holds at most {MAX_OBJECTS} objects, so that a request stays within its limits.")


def tidied(text: str) -> str:
    """A description as someone typed it, on one line."""
    text = " ".join(text.replace("\ufeff", "").split())
    if len(text) > MAX_TEXT:
        raise InputError(f"A description can have {MAX_TEXT} characters, and this has {len(text):,}.")
    categories = {unicodedata.category(character) for character in text}
    if categories & {"Cc", "Cs"}:
        raise InputError("A description cannot hold control characters or broken Unicode.")
    if not categories - {"Cf", "Zs", "Mn"}:
        raise InputError("Describe the object, such as “a red spotted mushroom”.")
    return text
