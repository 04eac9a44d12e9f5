"""How large a world may be in a class, where it must cost the others nothing."""

from collections.abc import Mapping

from ..common.errors import InputError
from ..sim.knobs import KNOBS
from ..sim.presets import PRESETS
from .lesson import Lesson

# No more of anything that costs memory than the largest preset has. The food slider goes to three times the usual.
_CEILINGS = {
    name: max(preset.rules[name] for preset in PRESETS.values()) * (3 if name == "food.spawnPerTick" else 1)
    for name, knob in KNOBS.items()
    if knob.scaling or name == "brain.hidden"
}


def check_size(rules: Mapping[str, float], pop: int = 0, plants: int = 0) -> None:
    if rules["world.width"] > _CEILINGS["world.width"] or rules["world.height"] > _CEILINGS["world.height"]:
        raise InputError("That world is too large for a class: choose a size, or scale, of 1 or less.")
    for name, most in _CEILINGS.items():
        if rules[name] > most:
            raise InputError(f"In a class, {name} can be at most {most:,g}.")
    for count, what, knob in ((pop, "creatures", "pop.softCap"), (plants, "plants", "food.max")):
        if count > _CEILINGS[knob]:
            raise InputError(f"In a class, a world can hold at most {_CEILINGS[knob]:,g} {what}.")


def check_lesson(lesson: Lesson) -> None:
    for group in lesson.groups:
        recipe = lesson.recipe(group, 0)
        founders = int(recipe.rules["creature.startCount"]) + sum(each.count for each in recipe.founders)
        check_size(recipe.rules, lesson.world.clones or founders)
