"""A brain steers by turning and thrusting, and speed costs energy.

Heading changes by turn·`turnRate`. Speed closes 35% of its gap to thrust·top speed. Top speed runs with radius from
`speedSmall` to `speedBig`, times 1 − `gutDrag`·(1 − diet). A tick's swimming costs `moveCost`·thrust·speed·√area.
"""

import numpy as np

from ...native.arrays import Record
from ...native.jit import inline
from ...native.lanes import Lanes, maximum, where
from ...native.maths import PI, TAU, wrap_lanes
from ..core.constants import TOP_SPEED
from .parts import BuiltIn, Knob, share

AGILITY = 0.35  # the share of its gap to the wanted speed that a creature closes each tick
_ROOT_PI = float(np.sqrt(PI))

LAW = BuiltIn(
    "swimming",
    __doc__,
    Knob("creature.moveCost", 0.018, 0, 1, "energy", "Cost of swimming, times thrust, speed and √area.", personal=True),
    Knob("creature.speedSmall", 2.3, 0, TOP_SPEED, "units/tick", "Top speed of the smallest body."),
    Knob("creature.speedBig", 1.6, 0, TOP_SPEED, "units/tick", "Top speed of the largest body."),
    share("creature.gutDrag", 0, "Share of top speed that a pure plant eater's gut costs it."),
    Knob("creature.turnRate", 0.2, 0, 3, "rad/tick", "Sharpest turn."),
)


@inline
def top_speed(rules: Record, radius: Lanes, diet: Lanes, pace: Lanes) -> Lanes:
    along = (radius - rules.min_radius) / (rules.max_radius - rules.min_radius)
    speed = rules.speed_small + (rules.speed_big - rules.speed_small) * along
    return speed * (1.0 - rules.gut_drag * (1.0 - diet)) * pace


@inline
def highest_pace(rules: Record) -> float:
    """Nothing may make a body faster than `TOP_SPEED`."""
    return TOP_SPEED / max(rules.speed_small, rules.speed_big, 1.0) / (1 + rules.sprint_boost)  # type: ignore[no-any-return]


@inline
def next_heading(rules: Record, heading: Lanes, turn: Lanes) -> Lanes:
    return wrap_lanes(heading + turn * rules.turn_rate, TAU)


@inline
def next_speed(speed: Lanes, thrust: Lanes, fastest: Lanes) -> Lanes:
    speed += (thrust * maximum(fastest, 0.0) - speed) * AGILITY
    return where(speed < 1e-12, 0.0, speed)  # denormal numbers are slow, and some processes flush them


@inline
def cost(rules: Record, creature: Record) -> float:
    return rules.move_cost * creature.effort * creature.radius * _ROOT_PI  # type: ignore[no-any-return]
