"""One creature's brain, to read and to try."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.errors import InputError, unknown
from ..native.arrays import Array
from ..sim.brain import layout
from ..sim.engine import Simulation
from . import columns


class _Response(NamedTuple):
    turn: float  # from -1, its sharpest to the left, to 1
    thrust: float  # from 0 to 1
    bite: bool
    hidden: Array  # which is the next step's memory


class Response(_Response):
    muscles: dict[str, float | bool]  # all of them by name, with those of the world's own laws


@dataclass(frozen=True)
class Brain:
    """A copy. Each matrix has a row for each source and a column for each target.

    A wired brain's matrices think as its wires do, with a hidden neuron for each inner one and then for each muscle.
    """

    sense_names: list[str]
    input_weights: Array
    recurrent_weights: Array
    hidden_bias: Array
    output_weights: Array  # to turn, thrust, bite, and the muscles of the world's own laws
    output_bias: Array
    # Its activity in the coming tick.
    senses: Array
    memory: Array
    hidden: Array
    outputs: Array
    silenced_senses: list[int]
    silenced_neurons: list[int]
    wires: columns.Columns  # none in a dense brain
    _shape: layout.Brain

    @classmethod
    def of(cls, sim: Simulation, creature: int) -> Self:
        [weights], [thought] = sim.weights_of([creature]), sim.thoughts([creature])
        silenced = sim.silenced("senses"), sim.silenced("neurons")
        shape, weights = sim.dense(weights)
        wires = columns.wires(sim, np.array([creature]))
        return cls(sim.sense_names(), *shape.matrices(weights), *thought, *silenced, wires, shape)

    @property
    def muscle_names(self) -> list[str]:
        return self._shape.muscle_names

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
        doings = self._shape.doings(hidden @ self.output_weights + self.output_bias)
        response = Response(doings["turn"], doings["thrust"], bool(doings["bite"]), hidden)
        response.muscles = doings
        return response


def _vector(what: str, values: ArrayLike, length: int) -> Array:
    try:
        vector = np.array(values, float)
    except (TypeError, ValueError):
        vector = np.zeros(0)
    if vector.shape != (length,) or not np.isfinite(vector).all():
        raise InputError(f"This brain takes {length} finite numbers as its {what}.")
    return vector
