"""A brain is a short list of wires, so that one mutation is one reflex, which selection can see and a person can read.

A wire carries a sense, or what a neuron held a tick ago, to a neuron, with a weight. Each neuron holds the tanh of its
sum. The muscles are neurons too, whose raw output is three times what they hold, and `brain.hidden` others are inner
ones, which do nothing until they are wired. A founder gets `wires.first` random draws. At a birth each wire is tuned
with chance `mutation.weightRate`, by a normal deviate of `mutation.weightStd`, and wires are cut and added in
proportion to that rate.

Bodies have two sides, so most wires come with their mirror image, and such a pair mutates as one. The turn, and every
other inner neuron, change sign in a mirror. Each wire adds to upkeep, so junk is shed (Clune, Mouret and Lipson 2013).
A brain has room for 96 wires or pairs.
"""

from ...native.arrays import Record
from ...native.jit import inline
from .parts import BuiltIn, Knob, share

MUSCLE_GAIN = 3

LAW = BuiltIn(
    "wiring",
    __doc__,
    Knob(
        "wires.first", 0, 0, 48, "draws", "Wires or pairs of a founder; at 0 brains are dense.", whole=True, fixed=True
    ),
    Knob("wires.add", 0, 0, 50, "ratio", "New wires or pairs at a birth, over mutation.weightRate."),
    share("wires.cut", 0, "Chance that each is lost at a birth, over mutation.weightRate."),
    share("wires.mirror", 0, "Chance that a new wire comes with its mirror image."),
    share("wires.direct", 0, "Share of new wires that end on a muscle."),
    Knob("wires.std", 0, 0, 5, "weight", "Deviation of a new wire's weight."),
    share("wires.cost", 0, "Further upkeep of each wire."),
    optional=True,
    varies=("bodies",),
)


@inline
def upkeep(rules: Record, creature: Record) -> float:
    """Over that of a body with no wires."""
    return 1 + rules.wires_cost * creature.wires  # type: ignore[no-any-return]
