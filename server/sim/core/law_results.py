"""Taking up what users' laws wrote. It becomes real only within a tick, so a tick happens whole or not at all."""

import numpy as np

from ...native.arrays import Array
from ...native.jit import inline, phase
from .state import State


@phase
def take_from_laws(state: State) -> None:
    life, first = state.life, state.rules[0].first_trait_row
    for trait in range(life.traits.shape[1]):
        values = life.orders[first + trait]
        for rank in range(np.uint64(state.tally[0].pop)):
            life.traits[life.roster[rank], trait] = values[rank]
    for field in range(len(state.field_shares)):
        _diffuse(
            state.fields[1, field], state.field_shares[field, 0], state.field_shares[field, 1], state.fields[0, field]
        )


@phase
def _diffuse(cells: Array, share: float, fade: float, out: Array) -> None:
    bands, columns = cells.shape
    stays, arrives = np.float32((1 - share) * (1 - fade)), np.float32(share / 4 * (1 - fade))
    for band in range(bands):
        here, above, below, new = cells[band], cells[band - 1], cells[(band + 1) % bands], out[band]
        for column in range(np.uint64(1), np.uint64(columns - 1)):
            around = above[column] + below[column] + here[column - np.uint64(1)] + here[column + np.uint64(1)]
            new[column] = _flushed(stays * here[column] + arrives * around)
        for edge in (0, columns - 1):
            around = above[edge] + below[edge] + here[edge - 1] + here[(edge + 1) % columns]
            new[edge] = _flushed(stays * here[edge] + arrives * around)


@inline
def _flushed(value: np.float32) -> np.float32:
    """Denormal numbers are slow, and some processes flush them."""
    return np.float32(0) if abs(value) < np.float32(1e-20) else value
