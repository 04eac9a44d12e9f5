"""A life in the save envelope, the limits of every value there, and the hash of all that decides its future."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...common.numbers import MAX_SEED
from ...saves import Save
from ...saves.envelope import checksum
from .explorer import LONGEST_DASH
from .learner import Learner
from .life import HISTORY_ROWS, Life, Policy
from .meadow import BANDS, MAX_ENERGY, REGROWTH, STRENGTHS, Context, Meadow
from .symmetry import canonical
from .terrain import ACTIONS, CELLS, SITES, is_connected

KIND = "forager"
ENGINE = 1  # it must rise whenever futures change

_OLDER_ENGINE = "This bug was saved by an older engine: it is all here, but its future will differ."
_MOST = 2**50  # no life gets near it, and a counter may go on from it
_CONTEXTS = 3 * 3 * len(STRENGTHS) * 16 * len(BANDS)

Count = Annotated[int, Field(ge=0, le=_MOST)]
Cell = Annotated[int, Field(ge=0, lt=len(CELLS))]
Energy = Annotated[float, Field(ge=0, le=MAX_ENERGY)]
Value = Annotated[float, Field(ge=-1e6, le=1e6)]
Action = Annotated[int, Field(ge=0, lt=len(ACTIONS))]
Sign = Annotated[int, Field(ge=-1, le=1)]
Flags = Annotated[int, Field(ge=0, lt=16)]
_EACH_ACTION = Field(min_length=len(ACTIONS), max_length=len(ACTIONS))
_EACH_SITE = Field(min_length=SITES, max_length=SITES)


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Meadow(_Strict):
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    tick: Count
    rocks: Annotated[list[Cell], Field(max_length=len(CELLS) // 2)]
    sites: Annotated[list[Cell], _EACH_SITE]
    ripe_at: Annotated[list[Count], _EACH_SITE]
    cell: Cell
    energy: Energy
    eaten: Count

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if len({*self.sites}) < SITES or {*self.rocks} & {self.cell, *self.sites}:
            raise ValueError("Two sites share a cell, or a rock lies on a site or on the bug")
        if not is_connected({*self.rocks}):
            raise ValueError("Its rocks wall some cells off")
        if max(self.ripe_at) > self.tick + REGROWTH:
            raise ValueError(f"A site would take more than {REGROWTH} ticks to regrow")
        return self


class _Spot(_Strict):
    east: Sign
    south: Sign
    strength: Annotated[int, Field(ge=0, lt=len(STRENGTHS))]
    blocked: Flags


class _Row(_Spot):
    band: Annotated[int, Field(ge=0, lt=len(BANDS))]
    values: Annotated[list[Value], _EACH_ACTION]

    @property
    def context(self) -> Context:
        return Context(self.east, self.south, self.strength, self.blocked, self.band)

    @model_validator(mode="after")
    def _canonical(self) -> Self:
        if canonical(self.context)[0] != self.context:
            raise ValueError("Its context is not the least of its turns and mirror images")
        return self


class _Tries(_Spot):
    counts: Annotated[list[Count], _EACH_ACTION]


class _Credit(_Strict):
    blocked: Flags
    counts: Annotated[list[Annotated[int, Field(ge=-_MOST, le=_MOST)]], _EACH_ACTION]


class _Learner(_Strict):
    table: Annotated[list[_Row], Field(max_length=_CONTEXTS, fail_fast=True)]
    credit: Annotated[list[_Credit], Field(max_length=16, fail_fast=True)]
    tries: Annotated[list[_Tries], Field(max_length=_CONTEXTS, fail_fast=True)]
    dash: Action | None
    dash_left: Annotated[int, Field(ge=0, le=LONGEST_DASH)]


class _Sample(_Strict):
    tick: Count
    energy: Energy
    food: Count
    contexts: Count


class _Body(_Strict):
    policy: Policy
    meadow: _Meadow
    learner: _Learner
    action: Action | None
    bumped: bool
    reward: Value
    history: Annotated[list[_Sample], Field(min_length=1, max_length=HISTORY_ROWS, fail_fast=True)]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        ticks = [sample.tick for sample in self.history]
        if ticks != sorted({*ticks}) or ticks[-1] > self.meadow.tick:
            raise ValueError("Its history is out of order")
        return self


def to_save(life: Life) -> Save:
    history = [dict(zip(_Sample.model_fields, row, strict=True)) for row in life.history]
    story = {"action": life.action, "bumped": life.bumped, "reward": life.reward, "history": history}
    return Save(KIND, ENGINE, _state(life) | story)


def _state(life: Life) -> dict[str, Any]:
    """All that decides the future, in an order that does not depend on the past."""
    meadow, explorer = life.meadow, life.learner.explorer
    return {
        "policy": life.policy,
        "meadow": {name: getattr(meadow, name) for name in _Meadow.model_fields}
        | {"rocks": sorted(meadow.rocks), "sites": [*meadow.sites], "ripe_at": [*meadow.ripe_at]},
        "learner": {
            "table": [key._asdict() | {"values": [*row]} for key, row in sorted(life.learner.table.items())],
            "credit": [{"blocked": key, "counts": [*row]} for key, row in sorted(explorer.credit.items())],
            "tries": [
                dict(zip(_Tries.model_fields, (*key, [*row]), strict=True))
                for key, row in sorted(explorer.tries.items())
            ],
            "dash": explorer.dash,
            "dash_left": explorer.dash_left,
        },
    }


def from_save(save: Save, warn: Callable[[str], object]) -> Life:
    body = save.read_as(_Body, KIND, ENGINE)
    if save.engine < ENGINE:
        warn(_OLDER_ENGINE)
    life = Life(_meadow(body.meadow), body.policy, _learner(body.learner))
    life.action, life.bumped, life.reward = body.action, body.bumped, body.reward
    life.history = [(row.tick, row.energy, row.food, row.contexts) for row in body.history]
    return life


def _meadow(saved: _Meadow) -> Meadow:
    meadow = Meadow(saved.seed, frozenset(saved.rocks), saved.sites, saved.cell)
    meadow.tick, meadow.ripe_at, meadow.energy, meadow.eaten = saved.tick, saved.ripe_at, saved.energy, saved.eaten
    return meadow


def _learner(saved: _Learner) -> Learner:
    learner = Learner()
    learner.table = {row.context: row.values for row in saved.table}
    explorer = learner.explorer
    explorer.credit = {row.blocked: row.counts for row in saved.credit}
    explorer.tries = {(row.east, row.south, row.strength, row.blocked): row.counts for row in saved.tries}
    explorer.dash, explorer.dash_left = saved.dash, saved.dash_left
    return learner


def hash_of(life: Life) -> str:
    return checksum(Save(KIND, ENGINE, _state(life)))[:16]


def status_of(life: Life) -> dict[str, Any]:
    meadow = life.meadow
    return {
        "policy": life.policy,
        "seed": meadow.seed,
        "tick": meadow.tick,
        "alive": meadow.alive,
        "energy": meadow.energy,
        "food": meadow.eaten,
        "contexts": len(life.learner.table),
        "hash": hash_of(life),
    }
