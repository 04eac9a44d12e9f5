"""The bodies of a player's requests. Any optional field may be null, and a misspelt one is an error."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from ..common.errors import InputError, first_problem, unknown

MAX_BODY = 1_000_000  # bytes
MAX_TICKS = 60_000

Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Number = Annotated[float, Field(strict=True)]


class _Request(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise InputError("It must be a JSON object")
        for name in given:
            if name not in cls.model_fields:
                raise InputError(str(unknown("field", name, cls.model_fields)).removesuffix("."))
        return {name: value for name, value in given.items() if value is not None}


class Registration(_Request):
    name: str = "anonymous"


class Opening(_Request):
    challenge: Word
    difficulty: Number | None = None  # Vivarium's clients may send it; there is only one here


class FounderGroup(_Request):
    count: Annotated[int, Field(ge=1)]
    diet: Number | None = None
    radius: Number | None = None
    range: Number | None = None
    fov: Number | None = None
    hue: Number | None = None


Groups = Annotated[list[FounderGroup], Field(max_length=32, fail_fast=True)]


class TriggerRequest(_Request):
    metric: Word
    dir: Word
    theta: Number
    knob: Word
    value: Number


class Play(_Request):
    config: Annotated[dict[Word, Number], Field(max_length=100)] = Field({})
    founders: Groups = Field([])
    trigger: TriggerRequest | None = None
    settleTicks: Annotated[int, Field(ge=0, le=MAX_TICKS)] | None = None


class ExperimentRequest(Play):
    challenge: Word | None = None
    ticks: Annotated[int, Field(ge=1, le=MAX_TICKS)] | None = None
    seed: int = 1


class ScoreRequest(Play):
    challenge: Word | None = None
    recipe: Play | None = None

    def play(self) -> Play:
        if self.recipe and any(getattr(self, name) for name in Play.model_fields):
            raise InputError("Give the recipe either as `recipe` or by its keys, not both.")
        return self.recipe or self


class Guess(_Request):
    knob: Word
    value: Number
    challenge: Word | None = None


class Side(_Request):
    founders: Annotated[Groups, Field(min_length=1)]
    name: Word | None = None  # as a saved clan file may have


class MatchRequest(_Request):
    a: Side
    b: Side


class Watching(_Request):
    game: Annotated[int, Field(ge=1)] = 1


R = TypeVar("R", bound=_Request)


def parse(kind: type[R], body: object) -> R:
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        problem = first_problem(error)
        raise InputError(f"The request is not valid: {problem}{'' if problem.endswith('?') else '.'}") from None
