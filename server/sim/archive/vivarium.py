"""A save from Vivarium, the JavaScript original, as the body of one of ours. It holds no rules, so they are classic."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...common.errors import InputError, brief, first_problem
from ...common.numbers import MAX_SEED
from ...native.arrays import Array
from ..brain.layout import MUSCLES, SENSES, brain_of
from ..core.columns import CREATURES
from ..core.constants import NO_CLAN
from ..core.state import HISTORY_ROWS
from ..presets import CLASSIC
from ..records.statistics import HISTORY
from ..rules import most_creatures, most_plants
from . import founding_pedigree, pack_empty

_HIDDEN = int(CLASSIC["brain.hidden"])
_WEIGHTS = brain_of(CLASSIC).weights

Count = Annotated[int, Field(ge=0, le=2**31 - 1)]
Serial = Annotated[int, Field(ge=0, le=MAX_SEED - 1)]


class _Theirs(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Genes(_Theirs):
    radius: float
    diet: float
    hue: float
    fov: float
    range: float


class _Genome(_Theirs):
    g: _Genes
    w: Annotated[list[float], Field(min_length=_WEIGHTS, max_length=_WEIGHTS, fail_fast=True)]


class _Place(_Theirs):
    x: float
    y: float


class _Creature(_Place):
    id: Serial
    heading: float = Field(alias="h")
    phase: float = Field(alias="p")
    speed: float = Field(alias="s")
    energy: float = Field(alias="e")
    age: Count = Field(alias="a")
    lifespan: float = Field(alias="m")
    generation: Count = Field(alias="gen")
    offspring: Count = Field(0, alias="off")
    clan: Annotated[int, Field(ge=-1, le=2**15 - 1)] | None = Field(None, alias="c")
    hidden: Annotated[list[float], Field(min_length=_HIDDEN, max_length=_HIDDEN)] = Field([0] * _HIDDEN, alias="bh")
    genome: _Genome = Field(alias="g")


_Column = Annotated[list[Annotated[float, Field(ge=0, le=2**31 - 1)]], Field(fail_fast=True)]


class _History(_Theirs):
    t: _Column = []
    pop: _Column = []
    food: _Column = []
    diet: _Column = []
    radius: _Column = []
    carn: _Column = []


class _Save(_Theirs):
    seed: Annotated[int, Field(ge=-MAX_SEED, le=MAX_SEED)]
    tick: Serial
    next_id: Serial = Field(alias="nextId")
    growth: float = Field(0, alias="foodAcc")
    genesis_events: Serial = Field(0, alias="genesisEvents")
    food: Annotated[list[_Place], Field(max_length=most_plants(CLASSIC), fail_fast=True)]
    creatures: Annotated[list[_Creature], Field(max_length=most_creatures(CLASSIC), fail_fast=True)]
    history: _History = _History()


def convert(document: dict[str, Any]) -> dict[str, Any]:
    if document["version"] != 1:
        raise InputError(f"Only version 1 of Vivarium's saves can be opened, not {brief(document['version'])}.")
    try:
        save = _Save.model_validate(document)
    except ValidationError as error:
        raise InputError(f"The Vivarium save is not valid: {first_problem(error)}.") from None
    creatures = sorted(save.creatures, key=lambda creature: creature.id)
    body = pack_empty("classic")
    body["tally"] |= {
        "seed": abs(save.seed),
        "tick": save.tick,
        "next_id": max([save.next_id, 1, *(creature.id + 1 for creature in creatures)]),
        "genesis_events": save.genesis_events,
        "growth_due": save.growth % 1,
    }
    with np.errstate(over="ignore"):  # whatever float32 cannot hold is refused later, as not finite
        rows = [_fields(creature) for creature in creatures]
        body |= {
            "creatures": {
                name: np.array([row.get(name, 0) for row in rows], CREATURES.dtype[name]) for name in body["creatures"]
            },
            "weights": _by_source(np.array([each.genome.w for each in creatures], "f4").reshape(-1, _WEIGHTS)),
            "hidden": np.array([each.hidden for each in creatures], "f4").reshape(-1, _HIDDEN),
            "plants": {axis: np.array([_on_torus(plant)[axis] for plant in save.food], "f4") for axis in "xy"},
            "history": _history(save.history),
        }
    return body | {"pedigree": founding_pedigree(body["creatures"], save.tick)}


def _on_torus(place: _Place) -> dict[str, float]:
    return {"x": place.x % CLASSIC["world.width"], "y": place.y % CLASSIC["world.height"]}


def _fields(creature: _Creature) -> dict[str, Any]:
    longevity = (creature.lifespan - CLASSIC["creature.maxAge"]) / CLASSIC["creature.ageVariance"]
    return {
        **dict(creature),
        **dict(creature.genome.g),
        **_on_torus(creature),
        "founder": creature.id,  # Vivarium keeps no descent
        "heading": creature.heading % (2 * np.pi),
        "phase": creature.phase % (2 * np.pi),
        "hue": creature.genome.g.hue % 360,
        "energy": max(creature.energy, 0),
        "longevity": min(max(longevity, -1), 1),
        "clan": NO_CLAN if creature.clan is None else creature.clan,
    }


def _by_source(weights: Array) -> Array:
    """Theirs run Wᵢ, Wₕ and Wₒ with a row for each target, then both biases."""
    sizes = [_HIDDEN * SENSES, _HIDDEN * _HIDDEN, MUSCLES * _HIDDEN, _HIDDEN]
    senses, memory, muscles, bias, muscle_bias = np.split(np.arange(_WEIGHTS), np.cumsum(sizes))
    theirs = (
        senses.reshape(_HIDDEN, -1).T,
        memory.reshape(_HIDDEN, -1).T,
        bias,
        muscles.reshape(MUSCLES, -1).T,
        muscle_bias,
    )
    places = np.empty(_WEIGHTS, int)
    for ours, block in zip(brain_of(CLASSIC).matrices(places), theirs, strict=True):
        ours[:] = block
    return weights[:, places]


def _history(history: _History) -> dict[str, Array]:
    if len({len(column) for _, column in history}) > 1:
        raise InputError("The Vivarium save is not valid: the columns of its history differ in length.")
    tick, pop, food, diet, radius, carnivores = (np.array(column[-HISTORY_ROWS:]) for _, column in history)
    hunters = np.rint(pop * carnivores)  # Vivarium counts no guilds, so its carnivores stand in for hunters
    columns = {"tick": tick, "pop": pop, "food": food, "grazers": pop - hunters, "hunters": hunters}
    columns |= {"diet": diet, "carnivores": carnivores, "radius": radius}
    rows = np.repeat(HISTORY.blank, len(tick))
    for name, column in columns.items():
        rows[name] = column
    return {name: rows[name] for name in HISTORY.columns}
