"""All that it takes to make a new world, checked before anything is built or compiled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..common.numbers import chosen_seed
from .custom.law import Law, checked_laws, manifest_of, settings_of
from .custom.manifest import BUILT_IN, Declared
from .founders import Founders
from .presets import DEFAULT_PRESET, Rules
from .rules import make_rules


@dataclass(frozen=True)
class Recipe:
    preset: str
    seed: int
    rules: Rules
    founders: Sequence[Founders] = ()  # beside the creature.startCount random ones
    laws: tuple[Law, ...] = ()
    declared: Declared = BUILT_IN


def make_recipe(
    preset: str | None = None,
    seed: int | None = None,
    scale: float | None = None,
    changes: Mapping[str, float] | None = None,
    founders: Sequence[Founders] = (),
    laws: Sequence[Law] = (),
) -> Recipe:
    preset = DEFAULT_PRESET if preset is None else preset
    seed = chosen_seed(seed)
    laws = checked_laws(laws)
    declared = Declared(map(manifest_of, laws))
    rules = make_rules(preset, 1 if scale is None else scale, settings_of(laws) | dict(changes or {}), declared)
    return Recipe(preset, seed, rules, founders, laws, declared)


def recipe_of(origin: Mapping[str, Any], laws: Sequence[Law]) -> Recipe:
    """How the world that a `Provenance` tells of began."""
    began, knobs = origin.get("began", origin), Declared(map(manifest_of, laws)).knobs
    usual = {name: knobs[name].default for name in settings_of(laws)}
    return make_recipe(origin["preset"], began["seed"], origin["scale"], usual | began["knobs"], laws=laws)


def label_of(preset: str, seed: int) -> str:
    """Tells a world from others in a file name."""
    return f"{preset}-seed-{seed}"
