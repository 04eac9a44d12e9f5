"""A world's rules, and the checks that any set of knob values must pass."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..common.errors import InputError, brief, unknown
from ..common.numbers import is_number
from .brain.layout import brain_of
from .core.constants import GRAZER_BELOW, HUNTER_ABOVE, LEVEL_CUTS
from .knobs import KNOBS
from .presets import PRESETS, Rules

MAX_BRAIN_BYTES = 1_800_000_000  # so that any world fits in a save file
# Sight costs the square of crowding, so counts are limited by the room there is.
AREA_PER_CREATURE = 100
AREA_PER_PLANT = 20


def make_rules(preset: str, scale: float = 1, changes: Mapping[str, float] | None = None) -> Rules:
    """A preset, enlarged by `scale`, with `changes` applied after that."""
    if not isinstance(preset, str) or preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    smallest, largest = PRESETS[preset].smallest_scale, PRESETS[preset].largest_scale
    if not is_number(scale) or not 0 < scale <= largest:
        raise InputError(f"The scale must be above 0 and at most {largest:g}, not {brief(scale)}.")
    if scale < smallest and "world.height" not in (changes or {}):
        raise InputError(f"The smallest scale of {preset} is {math.ceil(smallest * 1000) / 1000}, not {brief(scale)}.")
    rules = {}
    for name, value in PRESETS[preset].rules.items():
        knob = KNOBS[name]
        scaled = math.prod([value] + [scale] * knob.scaling)
        rules[name] = round(scaled) if knob.whole else round(scaled, 9)
    return checked(rules | dict(changes or {}))


def usual_rules(preset: str, rules: Rules) -> Rules:
    """The preset's, for a world of the size that these rules give."""
    usual = PRESETS[preset].rules
    area = rules["world.width"] * rules["world.height"] / (usual["world.width"] * usual["world.height"])
    scaled = {name: usual[name] * (area if knob.scaling == 2 else 1) for name, knob in KNOBS.items()}
    return {
        name: rules[name] if knob.fixed else round(scaled[name], 0 if knob.whole else 6) for name, knob in KNOBS.items()
    }


def changed(rules: Rules, changes: Mapping[str, float]) -> Rules:
    """The rules of a living world after `changes`."""
    after = checked(rules | dict(changes))
    for name in changes:
        if KNOBS[name].fixed and after[name] != rules[name]:
            raise InputError(f"{name} is fixed when a world is made; make a new world to change it.")
    return after


def checked(rules: Mapping[str, object]) -> Rules:
    """A whole set of rules, each within its bounds and in agreement with the others."""
    values = {name: _checked_value(name, value) for name, value in rules.items()}
    for lesser, greater in (("creature.minRadius", "creature.maxRadius"), ("creature.ageVariance", "creature.maxAge")):
        if values[lesser] >= values[greater]:
            raise InputError(f"{lesser} ({values[lesser]}) must be less than {greater} ({values[greater]}).")
    for name, most in _count_limits(values).items():
        if values[name] > most:
            raise InputError(f"{name} can be at most {most} in a world and brain of this size, not {values[name]}.")
    return {name: values[name] for name in KNOBS}


def in_guild(diets: Any, guild: str) -> Any:
    """Which of an array of diets are those of "hunters", or of "grazers"."""
    return diets > HUNTER_ABOVE if guild == "hunters" else diets < GRAZER_BELOW


def guild_of(diet: float) -> str:
    return next((guild for guild in ("grazers", "hunters") if in_guild(diet, guild)), "mixed feeders")


def capacity_of(rules: Rules, creatures: Any) -> Any:
    """The energy that a creature, or each of an array of them, can store."""
    area = math.pi * creatures["radius"].astype(float) ** 2
    return (rules["creature.capacityBase"] + rules["creature.capacityPerArea"] * area) * creatures["store"]


def lifespan_of(rules: Rules, creatures: Any) -> Any:
    ticks = rules["creature.maxAge"] + rules["creature.ageVariance"] * creatures["longevity"].astype(float)
    return ticks * (1 + rules["size.lifespan"] * creatures["size"].astype(float))


def levels_of(creatures: Any) -> list[int]:
    """How many stand at each level of the pyramid."""
    return np.bincount(np.digitize(creatures["level"], LEVEL_CUTS), minlength=3).tolist()  # type: ignore[no-any-return]


def most_creatures(rules: Rules) -> int:
    """How many creatures a world of this size, with brains of this size, has room for."""
    by_area = rules["world.width"] * rules["world.height"] / AREA_PER_CREATURE
    by_memory = MAX_BRAIN_BYTES / (4 * brain_of(rules).weights + 128)
    return int(min(by_area, by_memory))


def most_plants(rules: Rules) -> int:
    return int(min(rules["world.width"] * rules["world.height"] / AREA_PER_PLANT, KNOBS["food.max"].high))


def _count_limits(rules: Rules) -> dict[str, int]:
    creatures, plants = most_creatures(rules), most_plants(rules)
    return {
        "food.startCount": plants,
        "food.max": plants,
        "creature.startCount": creatures,
        "pop.softCap": creatures,
        "pop.injectFloor": creatures // 2,
        "pop.injectCount": creatures // 2,
    }


def _checked_value(name: str, value: object) -> float:
    if name not in KNOBS:
        raise unknown("knob", name, KNOBS)
    knob = KNOBS[name]
    if not isinstance(value, Real) or not is_number(value) or not knob.low <= float(value) <= knob.high:
        raise InputError(f"{name} must be a number from {knob.low} to {knob.high}, not {brief(value)}.")
    number = float(value)
    if knob.whole and not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {brief(value)}.")
    return int(number) if number.is_integer() else number
