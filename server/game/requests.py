"""The bodies of a player's requests. Any optional field may be null, and a misspelt one is an error."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from ..common.errors import InputError, first_problem, unknown

MAX_BODY = 1_000_000  # bytes
MAX_TICKS = 60_000
MAX_STORY = 20_000  # ticks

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


class _Naming(_Request):
    challenge: Word | None = None
    ladder: Word | None = None

    def named(self) -> str | None:
        if self.ladder and self.challenge and self.challenge not in (self.ladder, *self.ladder.split(":")[1:2]):
            raise InputError("Name either a challenge or a ladder ref, not both.")
        return self.ladder or self.challenge


class Opening(_Naming):
    difficulty: Number | None = None


class Ranking(_Request):
    by: Literal["tokens", "rating"] = "tokens"


class Genes(_Request):
    diet: Number | None = None
    radius: Number | None = None
    range: Number | None = None
    fov: Number | None = None
    hue: Number | None = None


class FounderGroup(Genes):
    count: Annotated[int, Field(ge=1)]


Groups = Annotated[list[FounderGroup], Field(max_length=32, fail_fast=True)]


class TriggerRequest(_Request):
    metric: Word
    dir: Word
    theta: Number
    knob: Word
    value: Number


SpeciesNumber = Annotated[int, Field(ge=1, le=1000)]
Count = Annotated[float, Field(strict=True, ge=0, le=1e9)]


class KeystoneAnswer(_Request):
    species: SpeciesNumber
    mostAffected: SpeciesNumber


class Invader(_Request):
    diet: Number | None = None
    radius: Number | None = None
    taste: Number | None = None
    fins: Number | None = None
    armour: Number | None = None
    coat: Number | None = None


class Play(_Request):
    config: Annotated[dict[Word, Number], Field(max_length=100)] = Field(default={})
    founders: Groups = Field(default=[])
    trigger: TriggerRequest | None = None
    settleTicks: Annotated[int, Field(ge=0, le=MAX_TICKS)] | None = None
    cull: SpeciesNumber | None = None
    invader: Invader | None = None
    keystone: KeystoneAnswer | None = None
    forecast: Annotated[list[tuple[Count, Count]], Field(max_length=32, fail_fast=True)] | None = None


class ExperimentRequest(Play, _Naming):
    ticks: Annotated[int, Field(ge=1, le=MAX_TICKS)] | None = None
    seed: int = 1
    fields: Annotated[list[Word], Field(min_length=1, max_length=100)] | None = None
    every: Annotated[int, Field(ge=1)] | None = None


class ScoreRequest(Play, _Naming):
    recipe: Play | None = None

    def play(self) -> Play:
        if self.recipe and any(getattr(self, name) for name in Play.model_fields):
            raise InputError("Give the recipe either as `recipe` or by its keys, not both.")
        return self.recipe or self


class Guess(_Naming):
    knob: Word
    value: Number


class Side(_Request):
    founders: Annotated[Groups, Field(min_length=1)]
    name: Word | None = None  # as a saved clan file may have


class MatchRequest(_Request):
    a: Side
    b: Side


class StoryFounders(_Request):
    count: Annotated[int, Field(ge=1)]
    clan: Annotated[int, Field(ge=0, le=1)] = 0
    spec: Genes = Genes()


class StoryRecipe(_Request):
    knobs: Annotated[dict[Word, Number], Field(max_length=100)] = Field(default={})
    founders: Annotated[list[StoryFounders], Field(max_length=32, fail_fast=True)] = Field(default=[])
    arena: bool = False


class Counterfactual(_Request):
    knob: Word
    baseline: Number | None = None


class StoryRequest(_Request):
    recipe: StoryRecipe | None = None
    seed: int = 7
    ticks: Annotated[int, Field(ge=1, le=MAX_STORY)] = 10_000
    counterfactual: Counterfactual | None = None


class Watching(_Request):
    game: Annotated[int, Field(ge=1)] = 1


R = TypeVar("R", bound=_Request)


def parse(kind: type[R], body: object) -> R:
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        problem = first_problem(error)
        raise InputError(f"The request is not valid: {problem}{'' if problem.endswith('?') else '.'}") from None
