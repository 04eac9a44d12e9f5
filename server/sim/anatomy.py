"""What no knob changes about a creature: its eyes, the limits of its genes and the wiring of its brain."""

from enum import IntEnum

SECTORS = 6
CHANNELS = 4  # a sector shows food, nearness, relative size, and diet or threat
EYES = SECTORS * CHANNELS
SENSES = EYES + 5  # then energy, speed, age, a clock and a constant
MUSCLES = 3  # turn, thrust, bite

FOV_MIN, FOV_MAX = 0.6, 2.7  # radians
RANGE_MIN, RANGE_MAX = 55.0, 220.0
WEIGHT_LIMIT = 1e6  # far past saturation; keeps every sum finite

# The guilds, by diet.
GRAZER_BELOW = 0.2
HUNTER_ABOVE = 0.6

NO_CLAN = -1
CLANS = 16
STOCK = 0  # the species of founders, and of their descendants until a family is large enough to be named


class Cause(IntEnum):
    """Why a creature died."""

    ALIVE = 0
    STARVED = 1
    PREYED = 2
    AGED = 3
    CULLED = 4


def weight_count(hidden: int) -> int:
    """Weights in a brain.

    They run in rows, a row for each source. First the rows into the hidden layer: every sense,
    every hidden neuron, the bias. Then the rows into the muscles: every hidden neuron, the bias.
    """
    return (SENSES + hidden + 1) * hidden + (hidden + 1) * MUSCLES
