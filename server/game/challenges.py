"""What a challenge is: what it asks, allows, hides and pays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..sim.founders import Founders
from ..sim.knobs import KNOBS
from .goals import Goal

PRACTICE_SEEDS = (1, 2, 3)
SAMPLE_EVERY = 250

CANDIDATES = {
    "food.spawnPerTick": "How fast plants appear. Look at the plants early on, before grazing matters.",
    "food.energy": "What a plant is worth. Look at energy and births while the plants go down alike.",
    "creature.metabBase": "What living costs. Look at energy and starvation.",
    "creature.biteDamage": "What a bite does. Look at kills against bites.",
}

HINGE_TICKS = 9000
HINGE_METRICS = ("pop", "food", "avgEnergy", "avgAge")
HINGE_KNOBS = {"food.spawnPerTick": (1, 30), "food.energy": (40, 150), "creature.metabBase": (0.02, 0.16)}

GRAZERS = Founders(130, diet=0.1, radius=3.3)

Span = tuple[float, float]


@dataclass(frozen=True)
class Challenge:
    id: str
    title: str
    goal: str
    brief: str
    budget: int
    bounty: int
    type: str = "tuning"  # or inference, or hinge; or on the reef, its family
    ticks: int = 6000  # of an experiment, by default
    settle: int = 0
    window: int = 0
    seeds: int = 0  # hidden ones
    share: float = 0.6  # of them that must pass
    tunable: tuple[str, ...] = ()
    judge: Goal | None = None
    rules: Mapping[str, float] = field(default_factory=dict)  # where they differ from the preset's
    tolerance: float = 0  # of an inferred value, as a share of the true one

    # Only the ladder's puzzles have the rest.
    family: str = ""
    difficulty: float = 0
    targets: Mapping[str, Any] = field(default_factory=dict)
    bounds: Mapping[str, Span] = field(default_factory=dict)
    unknowns: Mapping[str, Span] = field(default_factory=dict)  # hidden knobs, from harshest to mildest
    preset: str = "classic"
    scale: float = 1
    founders: tuple[Founders, ...] = (GRAZERS,)
    judging: int = 0  # the ticks that a reef study's verdict costs

    @property
    def guessed(self) -> bool:
        """Whether it ends with a guess, and not a score."""
        return self.type in ("inference", "law")

    @property
    def ranked(self) -> bool:
        return bool(self.family)

    @property
    def prize(self) -> str:
        """Its line in a wallet. A family has one for all its difficulties, so that easy puzzles cannot be farmed."""
        return f"ladder:{self.family}" if self.family else self.id

    def summary(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "title", "goal", "budget", "bounty", "type", "ranked")}


def knobs(names: str) -> tuple[str, ...]:
    return tuple(name if name in KNOBS else f"creature.{name}" for name in names.split())
