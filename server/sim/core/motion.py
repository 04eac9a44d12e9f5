"""Turning and swimming, for a squad in the scratch rows."""

from ...native.arrays import Array, Record
from ...native.jit import inline
from ...native.lanes import load, maximum, store, where
from ...native.maths import TAU, cosine, sine, tanh, wrap_lanes
from .body import top_speed
from .ground import Ground
from .scratch import BITE, DIET, EFFORT, HEADING, PACE, RADIUS, SPEED, THRUST, TURN, Scratch, X, Y
from .state import Life
from .terrain import slide

AGILITY = 0.35  # the share of its gap to the wanted speed that a creature closes each tick


@inline
def steer(life: Life, count: int, scratch: Scratch) -> None:
    """If a person has taken over a member, their keys replace what its brain decided."""
    helm, rows = life.helm[0], scratch.rows
    for k in range(count):
        if life.creatures[scratch.slots[k]].id == helm.id:
            rows[TURN, k], rows[THRUST, k], rows[BITE, k] = helm.turn, helm.thrust, helm.bite


@inline
def move(rules: Record, ground: Ground, rows: Array) -> None:
    turn = tanh(load(rows, TURN, 0))
    thrust = 0.5 + 0.5 * tanh(0.5 * load(rows, THRUST, 0))  # the sigmoid
    heading = wrap_lanes(load(rows, HEADING, 0) + turn * rules.turn_rate, TAU)

    fastest = top_speed(rules, load(rows, RADIUS, 0), load(rows, DIET, 0), load(rows, PACE, 0))
    speed = load(rows, SPEED, 0)
    speed += (thrust * maximum(fastest, 0.0) - speed) * AGILITY
    speed = where(speed < 1e-12, 0.0, speed)  # denormal numbers are slow, and some processes flush them

    x = wrap_lanes(load(rows, X, 0) + cosine(heading) * speed, rules.world_width)
    y = wrap_lanes(load(rows, Y, 0) + sine(heading) * speed, rules.world_height)
    if ground.rocky[0]:
        x, y = slide(rules, ground.rock, load(rows, X, 0), load(rows, Y, 0), x, y)

    store(rows, HEADING, 0, heading)
    store(rows, SPEED, 0, speed)
    store(rows, EFFORT, 0, thrust * speed)
    store(rows, X, 0, x)
    store(rows, Y, 0, y)
