"""A world's rules, and the checks that any set of knob values must pass."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ..common.errors import InputError, brief, unknown
from ..common.numbers import is_number
from .core.constants import GRAZER_BELOW, HUNTER_ABOVE, LEVEL_CUTS, MOST_WIRES
from .custom.manifest import BUILT_IN, Declared
from .knobs import KNOBS
from .laws.parts import Knob
from .presets import PRESETS, Rules

MAX_BRAIN_BYTES = 1_800_000_000  # so that any world fits in a save file
# Sight costs the square of crowding, so counts are limited by the room there is.
AREA_PER_CREATURE = 100
AREA_PER_PLANT = 20


def make_rules(
    preset: str, scale: float = 1, changes: Mapping[str, float] | None = None, declared: Declared = BUILT_IN
) -> Rules:
    """A preset, enlarged by `scale`, with `changes` applied after that."""
    if not isinstance(preset, str) or preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    smallest, largest = PRESETS[preset].smallest_scale, PRESETS[preset].largest_scale
    if not is_number(scale) or not 0 < scale <= largest:
        raise InputError(f"The scale must be above 0 and at most {largest:g}, not {brief(scale)}.")
    if scale < smallest and "world.height" not in (changes or {}):
        raise InputError(f"The smallest scale of {preset} is {math.ceil(smallest * 1000) / 1000}, not {brief(scale)}.")
    return checked(scaled(preset, float(scale), declared) | dict(changes or {}), declared)


def scaled(preset: str, scale: float, declared: Declared) -> Rules:
    """The preset's own, unchecked."""
    rules = {name: knob.default for name, knob in declared.knobs.items()}
    for name, value in PRESETS[preset].rules.items():
        knob = KNOBS[name]
        grown = math.prod([value] + [scale] * knob.scaling)
        grown = min(grown, knob.high) if knob.scaling == 2 else grown  # the caps of the very largest worlds
        rules[name] = round(grown) if knob.whole else round(grown, 9)
    return rules


def departures(preset: str, rules: Mapping[str, float], declared: Declared = BUILT_IN) -> tuple[float, Rules]:
    """The scale, and the fewest changes, from which `make_rules` gives these rules."""
    usual, found = PRESETS[preset], []
    ratios = (rules[side] / usual.rules[side] for side in ("world.width", "world.height"))
    for scale in dict.fromkeys([1, *(round(ratio, digits) for ratio in ratios for digits in (6, 13))]):
        if usual.smallest_scale <= scale <= usual.largest_scale:
            knobs = scaled(preset, scale, declared)
            found.append((scale, {name: value for name, value in rules.items() if value != knobs[name]}))
    return min(found, key=lambda each: len(each[1]))


def usual_rules(preset: str, rules: Rules) -> Rules:
    """The preset's, for a world of the size that these rules give."""
    usual = PRESETS[preset].rules
    area = rules["world.width"] * rules["world.height"] / (usual["world.width"] * usual["world.height"])
    grown = {name: min(usual[name] * (area if knob.scaling == 2 else 1), knob.high) for name, knob in KNOBS.items()}
    return {
        name: rules[name] if knob.fixed else round(grown[name], 0 if knob.whole else 6) for name, knob in KNOBS.items()
    }


def changed(rules: Mapping[str, float], changes: Mapping[str, float], declared: Declared = BUILT_IN) -> Rules:
    """The rules of a living world after `changes`."""
    after = checked({**rules, **changes}, declared)
    for name in changes:
        if declared.knobs[name].fixed and after[name] != rules[name]:
            raise InputError(f"{name} is fixed when a world is made; make a new world to change it.")
    return after


def checked(rules: Mapping[str, object], declared: Declared = BUILT_IN) -> Rules:
    """A whole set of rules, each within its bounds and in agreement with the others."""
    for name in rules.keys() - declared.knobs.keys():
        raise unknown("knob", name, declared.knobs)
    values = {name: checked_value(declared.knobs[name], value) for name, value in rules.items()}
    for lesser, greater in (("creature.minRadius", "creature.maxRadius"), ("creature.ageVariance", "creature.maxAge")):
        if values[lesser] >= values[greater]:
            raise InputError(f"{lesser} ({values[lesser]}) must be less than {greater} ({values[greater]}).")
    for name, most in _count_limits(values, declared).items():
        if values[name] > most:
            raise InputError(f"{name} can be at most {most} in a world and brain of this size, not {values[name]}.")
    return {name: values[name] for name in declared.knobs}


def in_guild(diets: Any, guild: str) -> Any:
    """Which of an array of diets are those of "hunters", or of "grazers"."""
    return diets > HUNTER_ABOVE if guild == "hunters" else diets < GRAZER_BELOW


def guild_of(diet: float) -> str:
    return next((guild for guild in ("grazers", "hunters") if in_guild(diet, guild)), "mixed feeders")


def capacity_of(rules: Mapping[str, float], creatures: Any) -> Any:
    """The energy that a creature, or each of an array of them, can store."""
    area = math.pi * creatures["radius"].astype(float) ** 2
    return (rules["creature.capacityBase"] + rules["creature.capacityPerArea"] * area) * creatures["store"]


def lifespan_of(rules: Mapping[str, float], creatures: Any) -> Any:
    ticks = rules["creature.maxAge"] + rules["creature.ageVariance"] * creatures["longevity"].astype(float)
    return ticks * (1 + rules["size.lifespan"] * creatures["size"].astype(float))


def levels_of(creatures: Any) -> list[int]:
    """How many stand at each level of the pyramid."""
    return np.bincount(np.digitize(creatures["level"], LEVEL_CUTS), minlength=3).tolist()  # type: ignore[no-any-return]


def most_creatures(rules: Rules, declared: Declared = BUILT_IN) -> int:
    """How many creatures a world of this size, with brains of this size, has room for."""
    by_area = rules["world.width"] * rules["world.height"] / AREA_PER_CREATURE
    by_memory = MAX_BRAIN_BYTES / (4 * ((declared.brain(rules).weights or 4 * MOST_WIRES) + len(declared.traits)) + 128)
    return int(min(by_area, by_memory))


def most_plants(rules: Rules) -> int:
    return int(min(rules["world.width"] * rules["world.height"] / AREA_PER_PLANT, KNOBS["food.max"].high))


def _count_limits(rules: Rules, declared: Declared) -> dict[str, int]:
    creatures, plants = most_creatures(rules, declared), most_plants(rules)
    return {
        "food.startCount": plants,
        "food.max": plants,
        "creature.startCount": creatures,
        "pop.softCap": creatures,
        "pop.injectFloor": creatures // 2,
        "pop.injectCount": creatures // 2,
    }


def checked_value(knob: Knob, value: object) -> float:
    name = knob.name
    if not isinstance(value, Real) or not is_number(value) or not knob.low <= float(value) <= knob.high:
        raise InputError(f"{name} must be a number from {knob.low} to {knob.high}, not {brief(value)}.")
    number = float(value)
    if knob.whole and not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {brief(value)}.")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
