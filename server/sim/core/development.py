"""What follows from a creature's genes under the present rules."""

from ...native.arrays import Record
from ...native.jit import phase
from ..laws import allometry, armour, body, fins, hunting, sight, swimming, wiring


@phase
def develop(rules: Record, creature: Record) -> None:
    """Where no optional law holds, the three factors are exactly 1."""
    size = body.size(rules, creature.radius)
    creature.size = size
    creature.bulk = hunting.bulk(rules, size, creature.diet)
    creature.store = allometry.store(rules, size)
    trimmings = fins.upkeep(rules, creature) + armour.upkeep(rules, creature)
    creature.burn = allometry.burn(rules, size) * (1 + trimmings) + sight.upkeep(rules, creature)
    creature.burn *= wiring.upkeep(rules, creature)
    creature.pace = min(fins.pace(rules, creature) * armour.pace(rules, creature), swimming.highest_pace(rules))
