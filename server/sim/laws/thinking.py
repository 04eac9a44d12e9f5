"""A brain is a small recurrent net, which starts as noise and changes only by mutation. Nothing scripts behaviour.

In each tick h = tanh(Wᵢ·senses + Wₕ·h + b) and out = Wₒ·h + c. Turn is tanh(out₀), thrust is sigmoid(out₁), and the
jaws are open while out₂ > 0. Founders draw their weights from normal(0, 0.5). Each of a child's weights mutates with
chance `weightRate`, by a normal deviate of `weightStd`, or of `bigStd` in a share `bigChance` of cases. Few changes
at a birth let hunters keep their aim.
"""

from ...native.jit import inline
from ...native.lanes import Lanes
from ...native.maths import tanh
from .parts import BuiltIn, Knob, share

LAW = BuiltIn(
    "thinking",
    __doc__,
    Knob("brain.hidden", 14, 1, 64, "neurons", "Size of the recurrent layer.", whole=True, fixed=True),
    Knob(
        "brain.grain",
        0,
        0,
        1,
        "weight",
        "Weights are -127 to 127 of this; at 0 they are any number.",
        fixed=True,
        optional=True,
    ),
    share("mutation.weightRate", 0.11, "Chance that each weight of a child's brain mutates.", personal=True),
    Knob("mutation.weightStd", 0.27, 0, 10, "weight", "Deviation of a weight's mutation.", personal=True),
    share("mutation.bigChance", 0.022, "Share of weight mutations that are big."),
    Knob("mutation.bigStd", 1.1, 0, 10, "weight", "Deviation of a big mutation."),
    share("mutation.weightDecay", 0, "Share by which a weight shrinks as it mutates.", optional=True),
)


@inline
def turn(output: Lanes) -> Lanes:
    return tanh(output)


@inline
def effort(output: Lanes) -> Lanes:
    """The sigmoid: of thrust, and of any muscle that a user's law adds."""
    return 0.5 + 0.5 * tanh(0.5 * output)
