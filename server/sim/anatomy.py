"""What no knob changes about creatures: a few limits, the guilds, and the causes of death."""

from enum import IntEnum

TOP_SPEED = 20  # units a tick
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
