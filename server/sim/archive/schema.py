"""What a save's body holds, and the limits of every value in it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...common.numbers import MAX_SEED
from ..anatomy import CLANS, FOV_MAX, FOV_MIN, NO_CLAN, RANGE_MAX, RANGE_MIN
from ..events import MAX_EVENTS
from ..knobs import KNOBS
from ..rules import Rules
from ..state import RECENT, SAMPLE, TALLY
from ..taxonomy import MAX_LIVING, MAX_SPECIES, MAX_SURVEYS

Limits = Mapping[str, tuple[float, float]]

MOST = 2**31 - 2**24  # room for a 32-bit counter to go on counting
_MOST_ENERGY = 1e9
_COUNTED = ("pop", "food", "history_rows", "pedigree_rows", "obituary_count")  # these follow from the arrays
TALLIED = [name for name in TALLY.names or () if name not in _COUNTED]

Serial = Annotated[int, Field(ge=0, le=MAX_SEED)]
Count = Annotated[int, Field(ge=0, le=MOST)]
Word = Annotated[str, Field(max_length=100)]
Output = Annotated[float, Field(ge=-100, le=100)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Event(_Strict):
    number: Serial
    tick: Serial
    until: Serial
    kind: Word
    text: Annotated[str, Field(max_length=500)]
    subject: Word
    source: Word


class _Species(_Strict):
    id: Count
    parent: Count
    name: Word
    founder: Serial
    born: Serial
    diet: Annotated[float, Field(ge=0, le=1)]
    radius: Annotated[float, Field(ge=0, le=100)]
    hue: Annotated[int, Field(ge=0, lt=360)]
    extinct: Serial | None
    bulk: Serial


class _Survey(_Strict):
    tick: Serial
    species: Annotated[list[Count], Field(max_length=MAX_SPECIES)]
    counts: Annotated[list[Count], Field(max_length=MAX_SPECIES)]


class _Helm(_Strict):
    id: Serial
    turn: Output
    thrust: Output
    bite: Output


class Body(_Strict):
    preset: Literal["wild", "classic"]
    rules: dict[str, float]
    tally: dict[str, int | float]
    helm: _Helm
    creatures: dict[str, Any]
    weights: Any
    hidden: Any
    plants: dict[str, Any]
    pedigree: dict[str, Any]
    recent: dict[str, Any]
    history: dict[str, Any]
    events: Annotated[list[_Event], Field(max_length=MAX_EVENTS, fail_fast=True)]
    species: Annotated[list[_Species], Field(max_length=MAX_SPECIES + MAX_LIVING, fail_fast=True)]
    surveys: Annotated[list[_Survey], Field(max_length=MAX_SURVEYS, fail_fast=True)]
    next_species: Annotated[int, Field(ge=1, le=MOST)]


def limits(rules: Rules, tally: Any) -> dict[str, Limits]:
    """Every column of every table."""
    place = {"x": (0, rules["world.width"]), "y": (0, rules["world.height"])}
    ids = 0, tally["next_id"] - 1
    traits = {
        "id": (1, ids[1]),
        "generation": (0, MOST),
        "species": (0, MOST),
        "diet": (0, 1),
        "radius": (rules["creature.minRadius"], rules["creature.maxRadius"]),
    }
    creatures = {
        "parent": ids,
        "founder": ids,
        "clan": (NO_CLAN, CLANS - 1),
        "heading": (0, 2 * np.pi),
        "speed": (0, KNOBS["creature.speedSmall"].high + 0.01),
        "energy": (0, _MOST_ENERGY),
        "body": (0, _MOST_ENERGY),
        "age": (0, MOST),
        "longevity": (-1, 1),
        "phase": (0, 2 * np.pi),
        "hue": (0, 360),
        "fov": (FOV_MIN, FOV_MAX),
        "range": (RANGE_MIN, RANGE_MAX),
        "offspring": (0, MOST),
        "kills": (0, MOST),
        "last_bite": (0, tally["tick"]),
    }
    history = {
        name: (0, {"i8": MAX_SEED, "u1": 255}.get(SAMPLE[name].base.str[1:], MOST)) for name in SAMPLE.names or ()
    }
    return {
        "creatures": traits | place | creatures,
        "plants": place,
        "pedigree": traits | {"born": (0, tally["tick"]), "parent_row": (-1, MOST)},
        "recent": dict.fromkeys(RECENT.names or (), (0, MOST)),
        "history": history | {"tick": (0, tally["tick"])},
    }
