"""Turning and swimming, for a squad in the scratch rows."""

import numpy as np

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import load, store
from ...native.maths import cosine, sine, wrap_lanes
from ..brain.layout import MUSCLES
from ..laws import swimming, thinking
from ..laws.rock import slide
from .ground import Ground
from .orders import Order, holds
from .scratch import BITE, DIET, EFFORT, HEADING, PACE, RADIUS, SPEED, THRUST, TURN, Scratch, X, Y
from .state import Life


@inline
def steer(life: Life, count: int, scratch: Scratch) -> None:
    """If a person has taken over a member, their keys replace what its brain decided."""
    helm, rows = life.helm[0], scratch.rows
    for k in range(count):
        if life.creatures[scratch.slots[k]].id == helm.id:
            rows[TURN, k], rows[THRUST, k], rows[BITE, k] = helm.turn, helm.thrust, helm.bite


@inline
def obey(rules: Record, life: Life, count: int, scratch: Scratch) -> None:
    """Agents steer the members that they sit in, and users' laws are told what their muscles did."""
    rows, first = scratch.rows, life.traits.shape[1] - rules.brain_muscles
    for muscle in range(MUSCLES, rules.brain_muscles):
        store(rows, TURN + muscle, 0, thinking.effort(load(rows, TURN + muscle, 0)))
        for k in range(np.uint64(count)):
            life.traits[scratch.slots[k], np.uint64(first + muscle)] = rows[TURN + muscle, k]
    for k in range(count if holds(rules, Order.STEERED) else 0):
        rank = life.ranks[scratch.slots[k]]
        if life.orders[Order.STEERED.value, rank]:
            for muscle in range(MUSCLES):
                rows[TURN + muscle, k] = life.orders[Order.TURN.value + muscle, rank]


@inline
def move(rules: Record, ground: Ground, rows: Array) -> None:
    thrust = thinking.effort(load(rows, THRUST, 0))
    heading = swimming.next_heading(rules, load(rows, HEADING, 0), thinking.turn(load(rows, TURN, 0)))
    fastest = swimming.top_speed(rules, load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, PACE, 0))
    speed = swimming.next_speed(load(rows, SPEED, 0), thrust, fastest)

    x = wrap_lanes(load(rows, X, 0) + cosine(heading) * speed, rules.world_width)
    y = wrap_lanes(load(rows, Y, 0) + sine(heading) * speed, rules.world_height)
    if ground.rocky[0]:
        x, y = slide(rules, ground.rock, load(rows, X, 0), load(rows, Y, 0), x, y)

    store(rows, HEADING, 0, heading)
    store(rows, SPEED, 0, speed)
    store(rows, EFFORT, 0, thrust * speed)
    store(rows, X, 0, x)
    store(rows, Y, 0, y)
