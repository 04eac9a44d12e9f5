"""What goes into a brain and what comes out, and so the shape of a world's brains."""

from collections.abc import Mapping
from typing import NamedTuple

from ..laws import LAWS

# In order of angle off the heading. On the page y points down, so a negative angle is to the creature's left.
SECTOR_NAMES = ("far left", "left", "near left", "near right", "right", "far right")
INNER_SENSES = ("energy", "speed", "age", "clock", "constant")
MUSCLE_NAMES = ("turn", "thrust", "bite")
# Each with the knob of its law. They follow the other senses, and only in a world where that knob is on.
ADDED_SENSES = {sense: knob for law in LAWS for sense, knob in law.senses.items()}

SECTORS = len(SECTOR_NAMES)
CHANNELS = 4  # see `channel_names`
EYES = SECTORS * CHANNELS
SENSES = EYES + len(INNER_SENSES)  # that every creature has
MOST_SENSES = SENSES + len(ADDED_SENSES)
MUSCLES = len(MUSCLE_NAMES)


class Brain(NamedTuple):
    """The shape of a brain.

    Its weights run in rows, a row for each source. First come the rows into the hidden layer: every sense,
    every hidden neuron, the bias. Then come the rows into the muscles: every hidden neuron, the bias.
    """

    hidden: int
    added_senses: tuple[str, ...] = ()

    @property
    def senses(self) -> int:
        return SENSES + len(self.added_senses)

    @property
    def weights(self) -> int:
        return (self.senses + self.hidden + 1) * self.hidden + (self.hidden + 1) * MUSCLES


def brain_of(rules: Mapping[str, float]) -> Brain:
    return Brain(int(rules["brain.hidden"]), tuple(name for name, law in ADDED_SENSES.items() if rules[law]))


def channel_names(rules: Mapping[str, float]) -> tuple[str, str, str, str]:
    if rules["senses.interest"]:
        return "food", "creature", "its size", "threat"
    food = "food" if rules["senses.appetite"] > 0 else "plant"
    return food, "creature", "its size", "threat" if rules["senses.threatGain"] > 0 else "its diet"


def sense_names(rules: Mapping[str, float]) -> list[str]:
    eyes = [f"{channel}, {sector}" for sector in SECTOR_NAMES for channel in channel_names(rules)]
    return [*eyes, *INNER_SENSES, *brain_of(rules).added_senses]
