"""What goes into a brain and what comes out, and so the shape of a world's brains."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array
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
MUSCLES = len(MUSCLE_NAMES)  # that every creature has
MOST_LAW_SENSES = 16
MOST_LAW_MUSCLES = 5  # so that all the muscles fit the narrowest vector
MOST_SENSES = SENSES + len(ADDED_SENSES) + MOST_LAW_SENSES
MOST_MUSCLES = MUSCLES + MOST_LAW_MUSCLES


class Matrices(NamedTuple):
    """A brain's weights, with a row for each source and a column for each target. There may be a stack of brains."""

    input_weights: Array
    recurrent_weights: Array
    hidden_bias: Array
    output_weights: Array
    output_bias: Array


class Brain(NamedTuple):
    """The shape of a brain.

    Its weights run in rows, a row for each source. First come the rows into the hidden layer: every sense,
    every hidden neuron, the bias. Then come the rows into the muscles: every hidden neuron, the bias.
    """

    hidden: int
    added_senses: tuple[str, ...] = ()
    added_muscles: tuple[str, ...] = ()
    wired: bool = False  # a list of wires then stands in for the weights; see `wires.py`

    @property
    def memory(self) -> int:
        """The neurons that hold a value from tick to tick. In a wired brain, the muscles follow the inner ones."""
        return self.hidden + self.muscles * self.wired

    @property
    def senses(self) -> int:
        return SENSES + len(self.added_senses)

    @property
    def muscles(self) -> int:
        return MUSCLES + len(self.added_muscles)

    @property
    def weights(self) -> int:
        return 0 if self.wired else (self.senses + self.hidden + 1) * self.hidden + (self.hidden + 1) * self.muscles

    @property
    def muscle_names(self) -> list[str]:
        return [*MUSCLE_NAMES, *self.added_muscles]

    def sense_names(self, rules: Mapping[str, float]) -> list[str]:
        eyes = [f"{channel}, {sector}" for sector in SECTOR_NAMES for channel in channel_names(rules)]
        return [*eyes, *INNER_SENSES, *self.added_senses]

    def doings(self, outputs: Array) -> dict[str, float | bool]:
        """From raw outputs: turn from -1 (left) to 1, whether it bites, and the other muscles from 0 to 1."""
        efforts = {
            name: (1 + math.tanh(raw / 2)) / 2 for name, raw in zip(self.muscle_names, outputs.tolist(), strict=True)
        }
        return efforts | {"turn": math.tanh(outputs[0]), "bite": bool(outputs[2] > 0)}

    def matrices(self, weights: Array) -> Matrices:
        """Views of one brain's weights, or of a row for each of many."""
        hidden, stack = self.hidden, weights.shape[:-1]
        shapes = (self.senses, hidden), (hidden, hidden), (hidden,), (hidden, self.muscles), (self.muscles,)
        blocks = np.split(weights, np.cumsum([math.prod(shape) for shape in shapes[:-1]]), axis=-1)
        return Matrices(*(block.reshape(*stack, *shape) for block, shape in zip(blocks, shapes, strict=True)))

    def fitted(self, weights: Array, other: "Brain") -> Array:
        """The same brains in another shape, which has no fewer neurons. What it adds is connected to nothing.

        A sense or muscle that it lacks is dropped, since in a world without its law it would do nothing.
        """
        places = np.full(other.weights, self.weights)  # of each weight among ours, or else of a 0 after them
        old, new = self.matrices(np.arange(self.weights)), other.matrices(places)
        senses = _shared(SENSES, self.added_senses, other.added_senses)
        muscles = _shared(MUSCLES, self.added_muscles, other.added_muscles)
        new.input_weights[senses[1], : self.hidden] = old.input_weights[senses[0]]
        new.recurrent_weights[: self.hidden, : self.hidden] = old.recurrent_weights
        new.hidden_bias[: self.hidden] = old.hidden_bias
        new.output_weights[: self.hidden, muscles[1]] = old.output_weights[:, muscles[0]]
        new.output_bias[muscles[1]] = old.output_bias[muscles[0]]
        return np.concatenate([weights, np.zeros((*weights.shape[:-1], 1), weights.dtype)], axis=-1)[..., places]


def _shared(usual: int, ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The places of what two shapes both have, in the one and in the other."""
    both = [name for name in ours if name in theirs]
    here, there = ([*range(usual), *(usual + names.index(name) for name in both)] for names in (ours, theirs))
    return here, there


def brain_of(rules: Mapping[str, float]) -> Brain:
    """Without any user's law."""
    return Brain(
        int(rules["brain.hidden"]),
        tuple(name for name, law in ADDED_SENSES.items() if rules[law]),
        (),
        rules["wires.first"] > 0,
    )


def channel_names(rules: Mapping[str, float]) -> tuple[str, str, str, str]:
    if rules["senses.interest"]:
        return "food", "creature", "its size", "threat"
    food = "food" if rules["senses.appetite"] > 0 else "plant"
    return food, "creature", "its size", "threat" if rules["senses.threatGain"] > 0 else "its diet"


def built_in_sense_names() -> list[str]:
    """Under any rules, with and without a sector."""
    channels = "food", "plant", "creature", "its size", "threat", "its diet"
    eyes = (f"{channel}, {sector}" for sector in SECTOR_NAMES for channel in channels)
    return [*channels, *eyes, *INNER_SENSES, *ADDED_SENSES, "bias", "memory"]
