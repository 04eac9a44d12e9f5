"""All that it takes to make a new world, checked before anything is built or compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..common.numbers import chosen_seed
from .founders import Founders
from .presets import DEFAULT_PRESET, Rules
from .rules import make_rules


@dataclass(frozen=True)
class Recipe:
    preset: str
    seed: int
    rules: Rules
    founders: Sequence[Founders] = ()  # beside the creature.startCount random ones


def make_recipe(
    preset: str | None = None,
    seed: int | None = None,
    scale: float | None = None,
    changes: Mapping[str, float] | None = None,
    founders: Sequence[Founders] = (),
) -> Recipe:
    preset = DEFAULT_PRESET if preset is None else preset
    seed = chosen_seed(seed)
    return Recipe(preset, seed, make_rules(preset, 1 if scale is None else scale, changes), founders)


def label_of(preset: str, seed: int) -> str:
    """Tells a world from others in a file name."""
    return f"{preset}-seed-{seed}"
