"""Each environment's settings, with their defaults and limits."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from ...common.errors import InputError, first_problem, unknown
from ...sim.rules import make_rules

Players = Annotated[int, Field(ge=1, le=64)]
Steps = Annotated[int, Field(ge=1, le=1_000_000)]
Side = Annotated[int, Field(ge=2, le=64)]
Count = Annotated[int, Field(ge=0, le=4096)]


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


class Terrarium(Settings):
    env = "terrarium-v1"
    horizon: Steps = 1000
    guild: Literal["grazers", "hunters"] = "grazers"
    preset: str = "wild"
    scale: float = 1
    rules: dict[str, float] = {}
    warm_up: Annotated[int, Field(ge=0, le=1_000_000)] = 3000
    world: str | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.world is not None and self.model_fields_set & {"preset", "scale", "warm_up"}:
            raise ValueError("a saved world cannot go with preset, scale or warm_up")
        return self


ENVIRONMENTS: dict[str, type[Settings]] = {each.env: each for each in (Legacy, Survival, Island, Social, Terrarium)}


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
    return settings


def config_of(settings: Settings) -> dict[str, Any]:
    """The settings in force, which `make_settings` would take again."""
    if not isinstance(settings, Terrarium):
        return settings.model_dump()
    return settings.model_dump(exclude={"world"} if settings.world is None else {"preset", "scale", "warm_up"})


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else str(value) if isinstance(value, PurePath) else value
