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

# The knobs that are not optional, in the order that keeps every stored hash.
_KNOBS_IN_ORDER = """
world.width world.height food.startCount food.max food.spawnPerTick food.energy food.toxin food.clusterChance
food.clusterRadius creature.startCount creature.minRadius creature.maxRadius creature.energyStart
creature.capacityBase creature.capacityPerArea creature.metabBase creature.metabPerArea creature.moveCost
creature.speedSmall creature.speedBig creature.gutDrag creature.turnRate creature.eatRange creature.biteRange
creature.biteDamage creature.jaws creature.retaliation creature.carcassFactor creature.bodyYield creature.herbDigest
creature.carnDigest creature.plantSuppression creature.plantCurve creature.reproduceThreshold creature.reproduceCost
creature.childFraction creature.maturity creature.maxAge creature.ageVariance senses.appetite senses.foodGain
senses.threatGain senses.blindAbove pop.softCap pop.injectFloor pop.injectCount pop.freqDependence mutation.weightRate
mutation.weightStd mutation.bigChance mutation.bigStd mutation.geneStd mutation.dietStd mutation.dietJump
mutation.fovStd mutation.rangeStd mutation.hueStd brain.hidden
""".split()  # noqa: SIM905


def state_hash(sim: Simulation, creatures: Records) -> str:
    digest = hashlib.sha256()
    for part in _parts(sim, creatures):
        digest.update(part.encode() if isinstance(part, str) else part.tobytes())
    return digest.hexdigest()[:16]


def _parts(sim: Simulation, creatures: Records) -> Iterator[Array | str]:
    tally, state = sim.tally, sim.state
    yield np.array([tally[name] for name in ("seed", "tick", "next_id", "pop", "food")])
    yield np.array([tally["growth_due"], *(sim.rules[name] for name in _KNOBS_IN_ORDER)], float)
    for name, value in sorted(sim.rules.items()):
        if name not in KNOBS or (KNOBS[name].optional and not KNOBS[name].is_neutral(value)):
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
    yield state.life.hidden[living(state), : sim.brain.memory]
    yield from (law.name for law in sim.declared.manifests)
    yield state.life.traits[living(state)]
    yield state.fields[0]


def _columns(table: Table, records: Records) -> Iterator[Array | str]:
    for name, column in table.columns.items():
        if column.decides and not column.is_neutral(records):
            if column.neutral is not None:
                yield name
            yield records[name]
