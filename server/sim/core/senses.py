"""The senses of each member of a squad, from the state at the start of the tick."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline, phase
from ...native.lanes import load, maximum, minimum, spread, store
from ...native.maths import sine
from ..brain.layout import EYES, MOST_SENSES, SENSES
from ..laws import rock
from ..laws.ageing import lifespan
from ..laws.body import capacity
from ..laws.swimming import top_speed
from .eyes import see_nearest, see_what_matters
from .fetching import PrefetchCursor
from .ground import Ground
from .scratch import AGE, DIET, ENERGY, LONGEVITY, PACE, PHASE, RADIUS, SIZE, SPEED, STORE, Scratch
from .state import Sight
from .vision import Eyes, open_eyes


@inline
def sense(rules: Record, sight: Sight, ground: Ground, scratch: Scratch, cursor: PrefetchCursor) -> PrefetchCursor:
    rows = scratch.rows
    radius, diet, age = load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, AGE, 0)
    # Feeding looks closer only for those that had something this near.
    within_reach = radius + (max(rules.eat_range, rules.bite_range) + 2 * sight.survey[0].stride)
    eyes = open_eyes(scratch, sight.bodies, maximum(within_reach, rules.senses_feel))
    if rules.senses_interest:
        cursor = see_what_matters(rules, sight, eyes, scratch, cursor)
    else:
        cursor = see_nearest(rules, sight, eyes, scratch, cursor)

    fastest = top_speed(rules, radius, diet, load(rows, PACE, 0))
    store(rows, EYES, 0, minimum(load(rows, ENERGY, 0) / capacity(rules, radius, load(rows, STORE, 0)), 1.0))
    store(rows, EYES + 1, 0, minimum(load(rows, SPEED, 0) / maximum(fastest, 1e-6), 1.0))
    store(rows, EYES + 2, 0, age / maximum(lifespan(rules, load(rows, LONGEVITY, 0), load(rows, SIZE, 0)), 1.0))
    store(rows, EYES + 3, 0, sine(0.1 * age + load(rows, PHASE, 0)))
    store(rows, EYES + 4, 0, spread(1))
    if rules.senses_rock > 0:
        _see_rock(rules, ground.rock, eyes, rows)
    return cursor


@inline
def _see_rock(rules: Record, cells: Array, eyes: Eyes, rows: Array) -> None:
    for number, (along_x, along_y) in enumerate(rock.lines_of_sight(eyes.ahead_x, eyes.ahead_y)):
        store(rows, SENSES + number, 0, rock.nearness(rules, cells, eyes.x, eyes.y, along_x, along_y))


@phase
def silence_senses(silenced: np.uint64, rows: Array) -> None:
    for row in range(MOST_SENSES):
        if (silenced >> np.uint64(row)) & np.uint64(1):
            store(rows, row, 0, spread(0))
