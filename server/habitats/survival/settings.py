"""Each environment's settings, with their defaults and limits."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ... import saves
from ...common.errors import InputError, first_problem, unknown
from ...saves.worldfile import from_save
from ...sim.custom.law import checked_laws
from ...sim.laws.wiring import MUSCLE_GAIN
from ...sim.recipe import make_recipe
from ...sim.rules import changed, make_rules

Players = Annotated[int, Field(ge=1, le=64)]
Steps = Annotated[int, Field(ge=1, le=1_000_000)]
Side = Annotated[int, Field(ge=2, le=64)]
Count = Annotated[int, Field(ge=0, le=4096)]

AGES = {"young": 10_000, "grown": 30_000, "old": 100_000}  # ticks for which lagoon-v1's opponents have evolved


class Anatomy(NamedTuple):
    senses: list[str]
    muscles: list[str]
    most_members: int  # of one line


class Settings(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)

    env: ClassVar[str]
    players: Players = 8


class Legacy(Settings):
    env = "legacy-v1"
    width: Side = 16
    height: Side = 16
    horizon: Steps = 128
    energy: Steps = 20
    food: Count = 24
    food_per_step: Annotated[int, Field(ge=0, le=64)] = 1

    @model_validator(mode="after")
    def _room_for_all(self) -> Self:
        if self.players + self.food > self.width * self.height:
            raise ValueError(f"{self.players} players and {self.food} food do not fit on {self.width}×{self.height}")
        return self


class Survival(Legacy):
    env = "survival-v2"
    energy: Steps = 24
    food: Count = 32
    food_per_step: Annotated[int, Field(ge=0, le=64)] = 2
    health: Steps = 5
    lifespan: Steps = 96
    storms: Count = 24
    storm_cycle: Annotated[int, Field(ge=2, le=1_000_000)] = 12
    storm_damage: Count = 1

    @model_validator(mode="after")
    def _room_for_storms(self) -> Self:
        if self.storms > self.width * self.height:
            raise ValueError(f"{self.storms} storms do not fit on {self.width}×{self.height}")
        return self


class Island(Survival):
    env = "island-v1"
    players: Annotated[int, Field(ge=2, le=64)] = 8
    council_every: Steps = 8


class Social(Settings):
    env = "social-v1"
    players: Annotated[int, Field(ge=2, le=16)] = 8
    rounds: Annotated[int, Field(ge=1, le=16)] = 4


class Seated(Settings):
    """Of an environment whose players are creatures."""

    strongest: ClassVar[float]  # of a muscle's raw output
    growing: ClassVar[tuple[str, ...]]  # the settings that a saved world stands in for
    horizon: Steps = 1000
    guild: Literal["grazers", "hunters"] = "grazers"
    rules: dict[str, float] = {}
    world: str | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.world is not None and self.model_fields_set & set(self.growing):
            raise ValueError(f"a saved world cannot go with {', '.join(self.growing[:-1])} or {self.growing[-1]}")
        return self


class Terrarium(Seated):
    env = "terrarium-v1"
    strongest = 16  # every muscle is saturated short of this
    growing = ("preset", "scale", "warm_up")
    preset: str = "wild"
    scale: float = 1
    warm_up: Annotated[int, Field(ge=0, le=1_000_000)] = 3000


class Lagoon(Seated):
    env = "lagoon-v1"
    strongest = MUSCLE_GAIN  # as in the natives
    growing = ("opponents", "pool", "scale")
    players: Players = 32
    mode: Literal["life", "line"] = "life"
    opponents: str | Annotated[int, Field(ge=0, le=1_000_000)] = "grown"
    pool: Literal["practice", "test"] = "practice"
    scale: float = 0.5
    laws: Annotated[tuple[Any, ...], Field(strict=False)] = ()

    @model_validator(mode="before")
    @classmethod
    def _time_for_a_line(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {"horizon": 5000} | given if given.get("mode") == "line" else given

    @cached_property
    def anatomy(self) -> Anatomy:
        """Found without growing a world."""
        if self.world is None:
            recipe = make_recipe("lagoon", 0, self.scale, self.rules, laws=self.laws)
            rules, declared = recipe.rules, recipe.declared
        else:
            parts = from_save(saves.read(self.world), lambda _: None, checked_laws(self.laws))
            rules, declared = changed(parts.rules, self.rules, parts.declared), parts.declared
        if not (brain := declared.brain(rules)).wired:
            raise InputError("lagoon-v1 needs a world of wired brains; terrarium-v1 takes the others.")
        return Anatomy(brain.sense_names(rules), brain.muscle_names, int(max(self.players, rules["pop.softCap"])))


ENVIRONMENTS: dict[str, type[Settings]] = {
    each.env: each for each in (Legacy, Survival, Island, Social, Terrarium, Lagoon)
}


def make_settings(env: object, changes: Mapping[str, Any]) -> Settings:
    model = ENVIRONMENTS.get(env.strip().lower()) if isinstance(env, str) else None
    if model is None:
        raise unknown("environment", env, ENVIRONMENTS)
    for name in changes:
        if name not in model.model_fields:
            raise unknown(f"{model.env} setting", name, model.model_fields)
    try:
        settings = model.model_validate({name: _plain(value) for name, value in changes.items()})
    except ValidationError as error:
        raise InputError(f"The settings of {model.env} are not valid: {first_problem(error)}.") from None
    if isinstance(settings, Terrarium) and settings.world is None:
        make_rules(settings.preset, settings.scale, settings.rules)
    if isinstance(settings, Lagoon):
        if isinstance(settings.opponents, str) and settings.opponents not in AGES:
            raise unknown("age of opponents", settings.opponents, AGES)
        assert settings.anatomy
    return settings


def config_of(settings: Settings) -> dict[str, Any]:
    """The settings in force, which `make_settings` would take again."""
    if not isinstance(settings, Seated):
        return settings.model_dump()
    config = settings.model_dump(exclude={"laws", *(["world"] if settings.world is None else settings.growing)})
    return config | ({"laws": list(settings.laws)} if isinstance(settings, Lagoon) and settings.laws else {})


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value) if isinstance(value, PurePath) else value
