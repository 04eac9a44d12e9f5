"""What no knob changes: a few limits, the guilds, and the causes of death."""

from enum import IntEnum

TOP_SPEED = 20  # units a tick
MOST_GRAINS = 127  # in a weight that is a byte
FINEST_GRAIN = 1e-30  # whose inverse a float32 can hold
MOST_WIRES = 96  # in a brain, counting a mirrored pair as one
WEIGHT_LIMIT = 1e6  # far past saturation; keeps every sum finite

# The guilds, by diet.
GRAZER_BELOW = 0.2
HUNTER_ABOVE = 0.6

# A trophic level is 2 for a creature that lives on plants. These divide the three levels of the pyramid.
LEVEL_CUTS = (2.5, 3.35)
HIGHEST_LEVEL = 99

ZONE_NAMES = ("sand", "meadow", "kelp")  # from pale ground with small plants to dark ground with large ones
ZONES = len(ZONE_NAMES)

NO_CLAN = -1
CLANS = 16
STOCK = 0  # the species of founders, and of their descendants until a family is large enough to be named


class Cause(IntEnum):
    """Why a creature died. The causes of users' laws follow these."""

    ALIVE = 0
    STARVED = 1
    PREYED = 2
    AGED = 3
    CULLED = 4


class Flow(IntEnum):
    """What is counted for each species, beside the energy from each other species, which goes by that one's id."""

    SMALL_PLANTS = -1  # energy; there is one for each zone
    MIDDLING_PLANTS = -2
    LARGE_PLANTS = -3
    CARRION = -4
    BIRTHS = -5  # creatures
    STARVED = -6  # there is one for each `Cause`, and those of users' laws follow
    PREYED = -7
    AGED = -8
    CULLED = -9


GRAINS = 100  # to a unit of energy. Flows are whole numbers, so that they add up alike in any order

CARRION = -1  # the size that eyes give it, among plants
FAR = 1e12  # a squared distance beyond any world
