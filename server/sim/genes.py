"""Every gene once: its bounds, how founders get it, and how it mutates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

Bound: TypeAlias = float | str  # a number, or the name of the knob that holds it
LEAP = 6


@dataclass(frozen=True)
class Gene:
    name: str
    meaning: str
    unit: str
    low: Bound
    high: Bound
    founders: tuple[float, float] = (0, 0)  # founders draw it evenly from this range
    neutral: float | None = None  # None for the genes of the first release
    wraps: bool = False  # whether it is an angle, whose bounds are one and the same
    # The knobs of its mutation. A gene that names no `step` gets a knob of its own for it.
    step: str = ""  # the deviation of a normal step
    step_in_spans: bool = False  # whether that is a share of the span between the bounds
    relative_step: str = ""  # a further deviation, as a share of the parent's value
    jump: str = ""  # the chance that it is drawn anew
    leap: str = ""  # the chance that its step is `LEAP` times as long
    draw: int | None = None  # its place in a birth's random numbers; by default, one made from its name
    line: int = 3  # the cache line of a creature's record that holds it

    @property
    def added(self) -> bool:
        return self.neutral is not None

    @property
    def step_knob(self) -> str:
        return self.step or (f"mutation.{self.name}Std" if self.added else "")

    def limits(self, rules: Mapping[str, float]) -> tuple[float, float]:
        return resolved(self.low, rules), resolved(self.high, rules)

    def varies(self, rules: Mapping[str, float]) -> bool:
        """Whether creatures born under these rules can differ in it."""
        knobs = (self.step_knob, self.relative_step, self.jump, "founders.variety")
        return not self.added or any(rules.get(knob) for knob in knobs)


def resolved(bound: Bound, values: Mapping[str, float]) -> float:
    return values[bound] if isinstance(bound, str) else bound


# Founders get radius and diet by a law of their own, in `kernels/heredity.py`.
_TABLE = (
    Gene(
        "radius",
        "The size of its body.",
        "units",
        "creature.minRadius",
        "creature.maxRadius",
        step="mutation.geneStd",
        step_in_spans=True,
        relative_step="mutation.radiusStd",
        leap="mutation.radiusLeap",
        draw=0,
        line=0,
    ),
    Gene(
        "diet",
        "What it digests, from plants to meat.",
        "share",
        0,
        1,
        step="mutation.dietStd",
        jump="mutation.dietJump",
        draw=2,
        line=0,
    ),
    Gene("fov", "How wide it sees.", "rad", 0.6, 2.7, (1.1, 2.2), step="mutation.fovStd", draw=3, line=0),
    Gene("range", "How far it sees.", "units", 55, 220, (90, 175), relative_step="mutation.rangeStd", draw=4, line=0),
    Gene(
        "hue",
        "A colour that marks its family and does nothing else.",
        "degrees",
        0,
        360,
        (0, 360),
        wraps=True,
        step="mutation.hueStd",
        draw=5,
        line=2,
    ),
    Gene("taste", "The flavour of plant that it digests best.", "degrees", 0, 360, neutral=0, wraps=True, line=1),
    Gene("fins", "How large its fins are. Speed costs upkeep.", "share", 0, 1, (0.4, 0.6), neutral=0.5, line=1),
    Gene("armour", "How thick its shell is. It is hard to hold, but costly.", "share", 0, 1, neutral=0, line=1),
    Gene(
        "coat", "Its shade, from pale to dark. It hides on like ground.", "share", 0, 1, (0.4, 0.6), neutral=0.5, line=1
    ),
)

GENES = {gene.name: gene for gene in _TABLE}


def varying(rules: Mapping[str, float]) -> list[Gene]:
    return [gene for gene in _TABLE if gene.varies(rules)]
