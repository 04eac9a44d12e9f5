"""One line of the log: a request, its answers, and what came of them."""

import json
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator
from pydantic_core import from_json

from ...common.errors import InputError, first_problem
from .answers import checked
from .catalogue import SPECIES
from .edits import Edit, Latency, Tokens
from .request import step_questions
from .world import (
    MAX_OBJECTS,
    BrainName,
    Control,
    Count,
    Model,
    ObjectId,
    Pen,
    Properties,
    Sentence,
    Source,
    SpeciesName,
    Text,
)

MAX_EDITS = 200  # between two steps
MAX_LINE = 2**20  # bytes; a line with the most objects and edits takes less than half


class Truth(Model):
    """The right answers about one object, and who says so."""

    text: Text
    source: Source
    edible: bool
    drinkable: bool
    shelter: bool
    threat: bool


class Start(Model):
    """Opens a log."""

    engine: Annotated[int, Field(ge=1)]
    pen: Pen  # as the first request saw it, and so with that line's edits made
    steps: Count  # that the log was meant to hold


Edits = Annotated[list[Edit], Field(max_length=MAX_EDITS)]


class Decision(Model):
    model_config = ConfigDict(extra="ignore")  # people annotate logs

    step: Count
    brain: BrainName
    model: Sentence | None
    control: Control
    target: ObjectId | None
    override: Annotated[str, Field(max_length=1000)] | None
    fault: Sentence | None  # why there are no answers, so that the step was skipped
    latency_ms: Latency
    tokens: Tokens
    request_bytes: Annotated[int, Field(ge=0, le=MAX_LINE)]
    discarded: Count  # requests since the last step that were dropped because the pen had changed
    state: dict[str, Any]
    questions: dict[str, Any]
    answers: dict[str, Any]
    truth: Annotated[dict[ObjectId, Truth], Field(max_length=MAX_OBJECTS)]
    edits: Edits  # made just before the request
    hash: Annotated[str, Field(max_length=64)]  # of the pen after the step
    start: Start | None = None  # on the first line
    edits_after: Edits | None = None  # on the last line

    def line(self) -> str:
        """In ASCII, which every editor saves alike."""
        absent = {name for name in ("start", "edits_after") if getattr(self, name) is None}
        return json.dumps(self.model_dump(by_alias=True, exclude=absent), separators=(",", ":"))


class _Read(Decision):
    @model_validator(mode="after")
    def _answers_fit(self) -> Self:
        self.answers = {} if self.fault else checked(self.answers, step_questions(dict.fromkeys(self.truth, "")))
        return self


def parse_decision(text: str | bytes) -> Decision:
    """Raises `InputError` with a clause."""
    try:
        return _Read.model_validate(from_json(text, allow_inf_nan=False))
    except ValidationError as error:
        raise InputError(f"is not a decision ({first_problem(error)})") from None
    except ValueError as error:
        begun = str(error).startswith("EOF") and text[:1] in ("{", b"{")
        raise InputError("is cut short" if begun else "is not valid JSON") from None


def truth_of(pen: Pen) -> dict[str, Truth]:
    return {thing.id: truth_for(pen.species, thing.text, thing.source, thing.properties) for thing in pen.things}


def truth_for(species: SpeciesName, text: str, source: Source, its: Properties) -> Truth:
    safe = not its.poison and its.heat != "burning"
    return Truth(
        text=text,
        source=source,
        edible=safe and its.food in SPECIES[species].diet and not its.predator,
        drinkable=safe and its.water,
        shelter=its.shelter,
        threat=its.predator,
    )
