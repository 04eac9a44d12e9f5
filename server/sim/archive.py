"""A world as the body of a save, and the checks that stand between a body and the kernels.

Nothing here compiles, so a bad file is refused at once.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InputError, first_problem
from .anatomy import CLANS, FOV_MAX, FOV_MIN, NO_CLAN, RANGE_MAX, RANGE_MIN, WEIGHT_LIMIT, weight_count
from .chronicle import MAX_EVENTS, Chronicle, Event
from .knobs import KNOBS
from .rules import CLASSIC, MAX_SEED, PRESETS, Rules, checked, most_creatures, most_plants
from .state import (
    CENSUS_EVERY,
    CREATURE,
    HISTORY_ROWS,
    PLANT,
    RATE_WINDOW,
    RECENT,
    SAMPLE,
    TALLY,
    Array,
    Records,
    State,
    allocate,
    living,
)

ENGINE = 1  # rises whenever the same save would have a different future

Limits = Mapping[str, tuple[float, float]]

_MOST = 2**31 - 2**24  # room for a 32-bit counter to go on counting
_MOST_ENERGY = 1e9
_COUNTED = ("pop", "food", "history_rows", "obituary_count")  # these follow from the arrays
_TALLIED = [name for name in TALLY.names or () if name not in _COUNTED]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True)


class _Event(_Strict):
    number: Annotated[int, Field(ge=1, le=MAX_SEED)]
    tick: Annotated[int, Field(ge=0, le=MAX_SEED)]
    until: Annotated[int, Field(ge=0, le=MAX_SEED)]
    kind: Annotated[str, Field(max_length=40)]
    text: Annotated[str, Field(max_length=500)]
    subject: Annotated[str, Field(max_length=100)]
    source: Annotated[str, Field(max_length=100)]


class _Body(_Strict):
    preset: Literal["wild", "classic"]
    rules: dict[str, float]
    tally: dict[str, int | float]
    creatures: dict[str, np.ndarray]  # type: ignore[type-arg, unused-ignore]
    weights: np.ndarray  # type: ignore[type-arg, unused-ignore]
    hidden: np.ndarray  # type: ignore[type-arg, unused-ignore]
    plants: dict[str, np.ndarray]  # type: ignore[type-arg, unused-ignore]
    recent: dict[str, np.ndarray]  # type: ignore[type-arg, unused-ignore]
    history: dict[str, np.ndarray]  # type: ignore[type-arg, unused-ignore]
    events: Annotated[list[_Event], Field(max_length=MAX_EVENTS)]


@dataclass
class Parts:
    """What a simulation is made from. The brains' digests are still to be made."""

    preset: str
    rules: Rules
    state: State
    chronicle: Chronicle


def pack(parts: Parts) -> dict[str, Any]:
    """A body that shares no memory with the world."""
    state, tally, hidden = parts.state, parts.state.tally[0], int(parts.rules["brain.hidden"])
    slots = living(state)
    return {
        "preset": parts.preset,
        "rules": dict(parts.rules),
        "tally": {name: tally[name].item() for name in _TALLIED},
        "creatures": _columns(state.life.creatures.take(slots), _creature_limits(parts.rules, tally)),
        "weights": state.life.weights[slots, : weight_count(hidden)],
        "hidden": state.life.hidden[slots, :hidden],
        "plants": _columns(state.plants[: tally["food"]], "xy"),
        "recent": _columns(state.annals.recent, RECENT.names),
        "history": _columns(state.annals.history[: tally["history_rows"]], SAMPLE.names),
        "events": [asdict(event) for event in parts.chronicle.events],
    }


def pack_empty(preset: str) -> dict[str, Any]:
    return pack(Parts(preset, PRESETS[preset], allocate(PRESETS[preset], 0, 0), Chronicle()))


def _columns(records: Records, names: Any) -> dict[str, Array]:
    return {name: records[name].copy() for name in names}


def unpack(packed: dict[str, Any]) -> Parts:
    try:
        body = _Body.model_validate(packed)
    except ValidationError as error:
        raise _refusal(first_problem(error)) from None
    rules = checked(CLASSIC | body.rules)  # a knob newer than the save starts at its classic value
    tally = _checked_tally(body.tally)
    place = {"x": (0, rules["world.width"]), "y": (0, rules["world.height"])}
    history_limits = dict.fromkeys(SAMPLE.names or (), (0, _MOST)) | {"tick": (0, tally["tick"])}

    pop = _check_table("creatures", body.creatures, CREATURE, _creature_limits(rules, tally), most_creatures(rules))
    food = _check_table("plants", body.plants, PLANT, place, most_plants(rules))
    rows = _check_table("history", body.history, SAMPLE, history_limits, HISTORY_ROWS)
    recent = _check_table("recent", body.recent, RECENT, dict.fromkeys(RECENT.names or (), (0, _MOST)), RATE_WINDOW)
    hidden = int(rules["brain.hidden"])
    _check_array("weights", body.weights, np.dtype("f4"), (pop, weight_count(hidden)), -WEIGHT_LIMIT, WEIGHT_LIMIT)
    _check_array("hidden", body.hidden, np.dtype("f4"), (pop, hidden), -1, 1)
    for name, column in (("creatures.id", body.creatures["id"]), ("history.tick", body.history["tick"])):
        if (np.diff(column) <= 0).any():
            raise _refusal(f"{name} must rise from each row to the next")

    state = allocate(rules, pop, food)
    for name, value in (tally | {"pop": pop, "food": food, "history_rows": rows}).items():
        state.tally[name] = value
    _fill(state.life.creatures[:pop], body.creatures, _creature_limits(rules, tally))
    _fill(state.plants[:food], body.plants, place)
    _fill(state.annals.history[:rows], body.history, SAMPLE.names)
    _fill(state.annals.recent[:recent], body.recent, RECENT.names)
    state.plants["eater"][:food] = -1
    state.life.weights[:pop, : weight_count(hidden)] = body.weights
    state.life.hidden[:pop, :hidden] = body.hidden
    return Parts(body.preset, rules, state, Chronicle(Event(**event.model_dump()) for event in body.events))


def _fill(records: Records, columns: dict[str, Array], names: Any) -> None:
    for name in names:
        records[name] = columns[name]


def _creature_limits(rules: Rules, tally: Any) -> Limits:
    """Every field of a creature that a save holds."""
    return {
        "id": (1, tally["next_id"] - 1),
        "parent": (0, tally["next_id"] - 1),
        "clan": (NO_CLAN, CLANS - 1),
        "x": (0, rules["world.width"]),
        "y": (0, rules["world.height"]),
        "heading": (0, 2 * np.pi),
        "speed": (0, KNOBS["creature.speedSmall"].high + 0.01),
        "energy": (0, _MOST_ENERGY),
        "body": (0, _MOST_ENERGY),
        "age": (0, _MOST),
        "longevity": (-1, 1),
        "phase": (0, 2 * np.pi),
        "radius": (rules["creature.minRadius"], rules["creature.maxRadius"]),
        "diet": (0, 1),
        "hue": (0, 360),
        "fov": (FOV_MIN, FOV_MAX),
        "range": (RANGE_MIN, RANGE_MAX),
        "generation": (0, _MOST),
        "offspring": (0, _MOST),
        "kills": (0, _MOST),
        "last_bite": (0, tally["tick"]),
    }


def _checked_tally(given: dict[str, int | float]) -> dict[str, Any]:
    special = {"next_id": (1, MAX_SEED), "growth_due": (0, 1), "history_every": (CENSUS_EVERY, MAX_SEED)}
    for name in _TALLIED:
        whole = TALLY[name].kind == "i"
        low, high = special.get(name, (0, MAX_SEED) if whole else (-1e100, 1e100))
        if name not in given:
            raise _refusal(f"tally.{name} is missing")
        if not low <= given[name] <= high or (whole and given[name] % 1):
            raise _refusal(f"tally.{name} must be a {'whole ' * whole}number from {low} to {high}")
    return {name: given[name] for name in _TALLIED}


def _check_table(table: str, columns: dict[str, Array], dtype: Any, limits: Limits, most: int) -> int:
    """Returns the number of rows."""
    for name in limits:
        if name not in columns:
            raise _refusal(f"{table}.{name} is missing")
    rows = len(columns[next(iter(limits))])
    if rows > most:
        raise _refusal(f"it has {rows} rows of {table}, and there is room for {most}")
    for name, (low, high) in limits.items():
        _check_array(f"{table}.{name}", columns[name], dtype[name], (rows,), low, high)
    return rows


def _check_array(name: str, array: Array, dtype: Any, shape: tuple[int, ...], low: float, high: float) -> None:
    if array.dtype != dtype or array.shape != shape:
        raise _refusal(f"{name} should be {dtype.name} of shape {shape}, not {array.dtype.name} of {array.shape}")
    if not array.size:
        return
    least, most = array.min(), array.max()
    if not np.isfinite([least, most]).all():
        raise _refusal(f"{name} holds a number that is not finite")
    if least < dtype.type(low) or most > dtype.type(high):
        raise _refusal(f"{name} must be from {low:g} to {high:g}, not {least if least < low else most:g}")


def _refusal(clause: str) -> InputError:
    return InputError(f"The save is not a valid world: {clause}.")
