"""Reading and writing brains from Python. A world keeps them as wires, as float32, or as bytes that count grains."""

import numpy as np

from ...native.arrays import Array
from ..core.constants import FINEST_GRAIN, MOST_GRAINS
from ..core.state import State


def stored_weights(state: State) -> Array:
    """The world's own array, with a row for each slot."""
    if state.rules["wires_first"][0]:
        return state.life.wires  # type: ignore[no-any-return]
    rows = state.life.brains if state.rules["brain_grain"][0] else state.life.weights
    return rows[:, : state.rules["brain_weights"][0]]


def read_weights(state: State, slots: Array | int, columns: Array | slice = slice(None)) -> Array:
    """A copy: of wires, or else as float32."""
    values = stored_weights(state)[slots, columns]
    return values * _grain(state) if values.dtype == np.int8 else values.copy()


def write_weights(state: State, slots: Array | int, weights: Array) -> None:
    """Follow it with `Simulation.refresh`."""
    stored = stored_weights(state)
    if stored.dtype == np.int8:
        weights = np.rint((weights.astype(np.float32) * (1 / _grain(state))).clip(-MOST_GRAINS, MOST_GRAINS))
    stored[slots] = weights


def _grain(state: State) -> np.float32:
    return np.float32(max(state.rules["brain_grain"][0], FINEST_GRAIN))
