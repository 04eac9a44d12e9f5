"""The hash of all that decides a world's future. Whatever is at its neutral value is left out."""

import hashlib
from collections.abc import Iterator

import numpy as np

from ...native.arrays import Array, Records
from ..core.columns import CREATURES, PLANTS, Table
from ..core.ground import maps_of
from ..core.state import living
from ..engine import Simulation
from ..knobs import KNOBS


def state_hash(sim: Simulation, creatures: Records) -> str:
    digest = hashlib.sha256()
    for part in _parts(sim, creatures):
        digest.update(part.encode() if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()[:16]


def _parts(sim: Simulation, creatures: Records) -> Iterator[Array | str]:
    tally, state = sim.tally, sim.state
    yield np.array([tally[name] for name in ("seed", "tick", "next_id", "pop", "food")])
    yield np.array([tally["growth_due"], *(sim.rules[name] for name in KNOBS if not KNOBS[name].added)], float)
    for name, value in sorted(sim.rules.items()):
        if KNOBS[name].added and not KNOBS[name].is_neutral(value):
            yield name
            yield np.array(value, float)
    yield np.array(state.life.helm[0].item(), float)
    yield from _columns(PLANTS, state.plants[: tally["food"]])
    yield from _columns(CREATURES, creatures)
    for name, values in maps_of(state.ground).items():
        yield name
        yield values
    if any(state.life.silenced[0].item()):
        yield state.life.silenced
    yield state.life.hidden[living(state), : sim.brain.hidden]


def _columns(table: Table, records: Records) -> Iterator[Array | str]:
    for name, column in table.columns.items():
        if column.decides and not column.is_neutral(records):
            if column.neutral is not None:
                yield name
            yield records[name]
