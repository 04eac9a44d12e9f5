"""What a tick is told from outside about each creature: by users' laws, or by agents in its place.

`Life.orders` has a column for each creature in order of birth, and these rows: the `Order`s, the laws' senses, the
knobs that differ between creatures (last first), and the laws' traits as the coming tick is to find them.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...native.arrays import Array, Bundle, Record, Records
from ...native.jit import inline

MOST_PERSONAL = 4  # knobs that differ between creatures at once


class Order(IntEnum):
    """A row holds only while its bit of `rules.ordered` is set, and at 0 it does nothing."""

    COST = 0
    GIFT = 1
    SLOWING = 2
    DOOM = 3  # the number of a cause of death, negative if it leaves no carrion
    BARREN = 4
    STEERED = 5  # whether the next three stand in for its brain's raw outputs
    TURN = 6
    THRUST = 7
    BITE = 8


FIRST_SENSE = len(Order)
FROM_LAWS = 1 << FIRST_SENSE  # the bit for all the rows after those


@Bundle.register
class Personal(NamedTuple):
    """Scratch: the rules as they hold for one creature."""

    rules: Records  # one row
    floats: Array  # that row again
    places: Array  # in `floats`, of the knobs that differ


def first_trait_row(law_senses: int) -> int:
    return FIRST_SENSE + law_senses + MOST_PERSONAL


@inline
def holds(rules: Record, order: Order) -> bool:
    return bool(rules.ordered >> order.value & 1)


@inline
def order_for(rules: Record, orders: Array, ranks: Array, order: Order, slot: int) -> np.float32:
    return orders[order.value, ranks[slot]] if holds(rules, order) else np.float32(0)


@inline
def rules_for(rules: Record, personal: Personal, orders: Array, ranks: Array, slot: int) -> Record:
    """Good until the next call."""
    if not rules.personal_knobs:
        return rules
    for number in range(rules.personal_knobs):
        personal.floats[personal.places[number]] = orders[rules.first_trait_row - 1 - number, ranks[slot]]
    return personal.rules[0]
