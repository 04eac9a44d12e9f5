"""One creature's brain, to read and to try."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.errors import InputError, unknown
from ..native.arrays import Array
from ..sim.brain.layout import MUSCLES, sense_names
from ..sim.brain.perception import Minds
from ..sim.brain.weights import read_weights
from ..sim.core.state import silenced
from ..sim.engine import Simulation


class Response(NamedTuple):
    turn: float  # from -1, its sharpest to the left, to 1
    thrust: float  # from 0 to 1
    bite: bool
    hidden: Array  # which is the next step's memory


@dataclass(frozen=True)
class Brain:
    """A copy. Each matrix has a row for each source and a column for each target."""

    sense_names: list[str]
    input_weights: Array
    recurrent_weights: Array
    hidden_bias: Array
    output_weights: Array  # to turn, thrust and bite
    output_bias: Array
    # Its activity in the coming tick.
    senses: Array
    memory: Array
    hidden: Array
    outputs: Array
    silenced_senses: list[int]
    silenced_neurons: list[int]

    @classmethod
    def of(cls, sim: Simulation, creature: int) -> Self:
        slot, shape = sim.slot_of(creature), sim.brain
        weights = read_weights(sim.state, slot)
        mind, muscles = np.split(weights, [(shape.senses + shape.hidden + 1) * shape.hidden])
        mind, muscles = mind.reshape(-1, shape.hidden), muscles.reshape(-1, MUSCLES)
        matrices = mind[: shape.senses], mind[shape.senses : -1], mind[-1], muscles[:-1], muscles[-1]
        thought = Minds(sim.state).next_thought(slot)
        return cls(
            sense_names(sim.rules), *matrices, *thought, silenced(sim.state, "senses"), silenced(sim.state, "neurons")
        )

    def run(self, senses: Mapping[str, float] | ArrayLike, memory: ArrayLike | None = None) -> Response:
        """One step. Senses that a mapping leaves out are 0, but for "constant"; so is the memory, unless given."""
        if isinstance(senses, Mapping):
            for name in senses.keys() - set(self.sense_names):
                raise unknown("sense", name, self.sense_names)
            senses = [senses.get(name, float(name == "constant")) for name in self.sense_names]
        inputs = _vector("senses", senses, len(self.senses))
        inputs[[number for number in self.silenced_senses if number < len(inputs)]] = 0
        past = np.zeros(len(self.memory)) if memory is None else _vector("memory", memory, len(self.memory))
        hidden = np.tanh(inputs @ self.input_weights + past @ self.recurrent_weights + self.hidden_bias)
        hidden[[number for number in self.silenced_neurons if number < len(hidden)]] = 0
        turn, thrust, bite = hidden @ self.output_weights + self.output_bias
        return Response(float(np.tanh(turn)), float(0.5 + 0.5 * np.tanh(thrust / 2)), bool(bite > 0), hidden)


def _vector(what: str, values: ArrayLike, length: int) -> Array:
    try:
        vector = np.array(values, float)
    except (TypeError, ValueError):
        vector = np.zeros(0)
    if vector.shape != (length,) or not np.isfinite(vector).all():
        raise InputError(f"This brain takes {length} finite numbers as its {what}.")
    return vector
