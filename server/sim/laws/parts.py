"""What a law is declared with: knobs, genes and senses.

One rule keeps the futures of stored worlds. An optional knob or gene has a neutral value, at which it does nothing
and is left out of the hash and the save. A save that lacks it gets that value.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

Bound: TypeAlias = float | str  # a number, or the name of the knob that holds it
LEAP = 6


@dataclass(frozen=True)
class Knob:
    name: str
    default: float  # its value in `classic`; for an optional knob, also the neutral one
    low: float
    high: float
    unit: str
    meaning: str
    whole: bool = False
    fixed: bool = False  # set when a world is made, and never after
    scaling: int = 0  # the power of --scale that multiplies it: 1 for lengths, 2 for counts
    optional: bool = False
    personal: bool = False  # read for one creature at a time, so a user's law may give each its own value
    law: str = ""

    def is_neutral(self, value: float) -> bool:
        return self.optional and value == self.default


def count(name: str, default: int, high: int, unit: str, meaning: str) -> Knob:
    return Knob(name, default, 0, high, unit, meaning, whole=True, scaling=2)


def share(name: str, default: float, meaning: str, *, optional: bool = False, personal: bool = False) -> Knob:
    return Knob(name, default, 0, 1, "share", meaning, optional=optional, personal=personal)


@dataclass(frozen=True)
class Gene:
    name: str
    meaning: str
    unit: str
    low: Bound
    high: Bound
    founders: tuple[float, float] = (0, 0)  # founders draw it evenly from this range
    neutral: float | None = None  # None unless it is optional
    wraps: bool = False  # whether it is an angle, whose bounds are one and the same
    # The knobs of its mutation.
    step: str = ""  # the deviation of a normal step
    step_in_spans: bool = False  # whether that is a share of the span between the bounds
    relative_step: str = ""  # a further deviation, as a share of the parent's value
    jump: str = ""  # the chance that it is drawn anew
    leap: str = ""  # the chance that its step is `LEAP` times as long
    variety: str = "founders.variety"  # of an optional gene: how far founders stray from its neutral value
    draw: int | None = None  # its place in a birth's random numbers; by default, one made from its name
    line: int = 3  # the cache line of a creature's record that holds it
    niche: float = 0  # the difference in it that alone makes a unit of distance between species; 0 if none does

    @property
    def optional(self) -> bool:
        return self.neutral is not None

    def limits(self, rules: Mapping[str, float]) -> tuple[float, float]:
        return resolved(self.low, rules), resolved(self.high, rules)

    def varies(self, rules: Mapping[str, float]) -> bool:
        """Whether creatures born under these rules can differ in it."""
        knobs = (self.step, self.relative_step, self.jump, self.variety)
        return not self.optional or any(rules.get(knob) for knob in knobs)


def resolved(bound: Bound, values: Mapping[str, float]) -> float:
    return values[bound] if isinstance(bound, str) else bound


class BuiltIn:
    """A law of the compiled tick. Its module's docstring gives the rule and the reason, and goes into the manual."""

    def __init__(
        self,
        name: str,
        text: str | None,
        *parts: Knob | Gene,
        optional: bool = False,
        senses: Mapping[str, str] | None = None,
        varies: tuple[Literal["bodies", "plants"], ...] = (),
        adjective: Callable[[Mapping[str, float], Mapping[str, float]], str] = lambda rules, traits: "",
    ) -> None:
        """`optional` makes all its knobs so, and `senses` maps each that it adds to the knob that switches it on.

        `varies` says what differs under it, and so which further columns a tick has to fetch.
        `adjective` finds a word for a species, if there is one, from the rules and the species' mean genes.
        """
        self.name = name
        self.text = text or ""
        self.optional = optional
        self.senses = senses or {}
        self.varies = varies
        self.adjective = adjective
        self.genes = [part for part in parts if isinstance(part, Gene)]
        self.knobs = [
            replace(part, law=name, optional=optional or part.optional) for part in parts if isinstance(part, Knob)
        ]

    @property
    def reason(self) -> str:
        return " ".join(self.text.split("\n\n")[0].replace("`", "").split())

    def holds(self, rules: Mapping[str, float]) -> bool:
        return not all(knob.is_neutral(rules[knob.name]) for knob in self.knobs)
