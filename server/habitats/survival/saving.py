"""The example agents' episode in the save envelope. It holds their moves so far, which are replayed to open it."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...common.numbers import MAX_SEED
from ...saves import Save

KIND = "island"
ENGINE = 1  # rises whenever the same save would have a different future
RESULTS = 8  # of earlier episodes, that the page lists

# Only these names reach the server from a page or a save, so neither can make it load code.
Cast = Annotated[list[Literal["greedy", "random"]], Field(min_length=1, max_length=2)]
Shown = Literal["legacy-v1", "survival-v2", "island-v1", "social-v1"]
Players = Annotated[int, Field(ge=2, le=16)]
Player = Annotated[int, Field(ge=0, lt=16)]
Serial = Annotated[int, Field(ge=0, le=MAX_SEED)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Result(_Strict):
    seed: Serial
    steps: Serial
    won: bool
    player: Player
    agent: Literal["greedy", "random"]
    reward: float
    best: Annotated[list[Player], Field(max_length=16)] = []  # who won or earned most; an older save does not say


class Body(_Strict):
    env: Shown
    players: Players
    cast: Cast
    seed: Serial
    tick: Serial
    beat: Serial
    episode: Serial
    moves: Annotated[list[Annotated[list[Any], Field(max_length=16)]], Field(max_length=1000, fail_fast=True)]
    results: Annotated[list[_Result], Field(max_length=RESULTS, fail_fast=True)]


def from_save(save: Save) -> Body:
    return save.read_as(Body, KIND, ENGINE)
