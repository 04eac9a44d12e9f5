"""The challenges: what each asks, allows and pays. All run on the classic preset."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..common.errors import unknown
from ..lab.experiment import Sample
from ..sim.tables.knobs import KNOBS
from .refusal import Refusal

PRACTICE_SEEDS = (1, 2, 3)
SAMPLE_EVERY = 250

CANDIDATES = {
    "food.spawnPerTick": "How fast plants appear. Look at the plants early on, before grazing matters.",
    "food.energy": "What a plant is worth. Look at energy and births while the plants go down alike.",
    "creature.metabBase": "What living costs. Look at energy and starvation.",
    "creature.biteDamage": "What a bite does. Look at kills against bites.",
}
TOLERANCE = 0.3

HINGE_TICKS = 9000
HINGE_METRICS = ("pop", "food", "avgEnergy", "avgAge")
HINGE_KNOBS = {"food.spawnPerTick": (1, 30), "food.energy": (40, 150), "creature.metabBase": (0.02, 0.16)}


class Verdict(NamedTuple):
    passed: bool
    score: float
    detail: str

    def wire(self) -> dict[str, Any]:
        return {"pass": self.passed, "score": round(self.score, 4), "detail": self.detail}


Goal = Callable[[Sequence[Sample]], Verdict]


@dataclass(frozen=True)
class Challenge:
    id: str
    title: str
    goal: str
    brief: str
    budget: int
    bounty: int
    type: str = "tuning"  # or inference, or hinge
    ticks: int = 6000  # of an experiment, by default
    settle: int = 0
    window: int = 0
    seeds: int = 0  # hidden ones
    share: float = 0.6  # of them that must pass
    tunable: tuple[str, ...] = ()
    judge: Goal | None = None
    rules: Mapping[str, float] = field(default_factory=dict)  # of a hinge's doomed world

    def summary(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "title", "goal", "budget", "bounty", "type")}


def _knobs(names: str) -> tuple[str, ...]:
    return tuple(name if name in KNOBS else f"creature.{name}" for name in names.split())


def _mean(samples: Sequence[Sample], name: str) -> float:
    return statistics.fmean(sample[name] for sample in samples)


def _mostly(share: float, holds: Callable[[Sample], bool], *shown: str) -> Goal:
    def judge(samples: Sequence[Sample]) -> Verdict:
        held = sum(map(holds, samples))
        means = ", ".join(f"{name} {_mean(samples, name):.4g}" for name in shown)
        detail = f"{held} of {len(samples)} samples pass, and {share:.0%} must; mean {means}"
        return Verdict(held / len(samples) >= share, held / len(samples), detail)

    return judge


def _bloom(samples: Sequence[Sample]) -> Verdict:
    mean, extinct = _mean(samples, "pop"), any(sample["pop"] == 0 for sample in samples)
    detail = f"mean pop {mean:.0f}, and it must be 200" + "; it went extinct" * extinct
    return Verdict(mean >= 200 and not extinct, min(mean / 200, 1), detail)


def _giants(samples: Sequence[Sample]) -> Verdict:
    verdict = _mostly(0.8, lambda sample: sample["avgRadius"] >= 5 and sample["pop"] >= 80, "avgRadius", "pop")(samples)
    return verdict._replace(score=min(_mean(samples, "avgRadius") / 5, 1))


def _is_web(sample: Sample) -> bool:
    pop = sample["pop"]
    return bool(pop >= 120 and sample["hunters"] >= 0.12 * pop and sample["grazers"] >= 0.3 * pop)


def _hinge(name: str, title: str, doom: str, bounty: int, rules: dict[str, float]) -> Challenge:
    return Challenge(
        name,
        title,
        "Rescue a doomed world with one trigger, as late as you dare.",
        f"{doom} Left alone, its population falls under 5. Your trigger is checked every 25 ticks and sets one knob, "
        "once. It must fire after half of that collapse time, and leave at least 40 alive at tick 9,000.",
        budget=120_000,
        bounty=bounty,
        type="hinge",
        ticks=3000,
        seeds=5,
        rules=rules | {"pop.injectFloor": 0, "creature.reproduceThreshold": 0.6, "creature.maturity": 35},
    )


_ALL = (
    Challenge(
        "bloom",
        "Bloom",
        "A mean population of at least 200, never extinct.",
        "The tutorial: the default rules already pass it. Run an experiment, read its trajectory, then score.",
        budget=35_000,
        bounty=60,
        settle=2500,
        window=2000,
        seeds=5,
        share=0.8,
        tunable=_knobs("food.spawnPerTick food.max food.energy startCount energyStart"),
        judge=_bloom,
    ),
    Challenge(
        "goldilocks",
        "Goldilocks",
        "A population from 120 to 200 in 80% of samples.",
        "Neither a boom nor a bust. Find what sets the world's carrying capacity, and hold it in the band.",
        budget=60_000,
        bounty=120,
        settle=3000,
        window=2500,
        seeds=4,
        tunable=_knobs("food.spawnPerTick food.max food.energy pop.softCap reproduceThreshold maxAge metabBase"),
        judge=_mostly(0.8, lambda sample: 120 <= sample["pop"] <= 200, "pop"),
    ),
    Challenge(
        "giants",
        "Giants",
        "A mean radius of at least 5, with at least 80 alive, in 80% of samples.",
        "Left alone, evolution shrinks every body. Large founders only put that off: make size pay.",
        budget=170_000,
        bounty=300,
        settle=9000,
        window=3000,
        seeds=5,
        tunable=_knobs(
            "speedSmall speedBig metabBase metabPerArea moveCost capacityBase capacityPerArea eatRange"
            " food.spawnPerTick food.energy"
        ),
        judge=_giants,
    ),
    Challenge(
        "pacifism",
        "Pacifism",
        "At most 0.08 kills a tick, with at least 150 alive, in 80% of samples.",
        "Even grazers bite, and some of the bitten die. Stop the killing without emptying the world.",
        budget=80_000,
        bounty=160,
        settle=4000,
        window=2500,
        seeds=4,
        tunable=_knobs("carnDigest biteDamage retaliation carcassFactor food.spawnPerTick food.energy"),
        judge=_mostly(
            0.8, lambda sample: sample["predationRate"] <= 0.08 and sample["pop"] >= 150, "predationRate", "pop"
        ),
    ),
    Challenge(
        "foodweb",
        "A food web",
        "At least 12% hunters (diet > 0.6), 30% grazers (diet < 0.2) and 120 alive, in 70% of samples.",
        "An open bounty: nobody is known to have passed it with these knobs. The wild preset needs other laws.",
        budget=400_000,
        bounty=1500,
        settle=7000,
        window=3000,
        seeds=3,
        tunable=_knobs(
            "food.spawnPerTick food.max food.energy biteDamage retaliation carcassFactor carnDigest herbDigest"
            " speedSmall speedBig metabBase metabPerArea maturity maxAge"
        ),
        judge=_mostly(0.7, _is_web, "pop", "hunters", "grazers"),
    ),
    Challenge(
        "inference",
        "What changed?",
        "Name the knob that was secretly changed, and its value within 30%.",
        "Opening an attempt multiplies one candidate by about 2 to 2.6, or by 0.46 to 0.6. An experiment runs one seed "
        "with and without the change, at twice its ticks. You have one guess.",
        budget=70_000,
        bounty=200,
        type="inference",
        ticks=4000,
    ),
    _hinge(
        "hinge",
        "The hinge",
        "130 grazers have 3,000 plants that never regrow.",
        260,
        {"food.startCount": 3000, "food.max": 3600, "food.spawnPerTick": 0},
    ),
    _hinge(
        "hinge-toxin",
        "The poisoned hinge",
        "130 grazers live on plants that are mostly poison.",
        300,
        {"food.toxin": 30},
    ),
)

CHALLENGES = {challenge.id: challenge for challenge in _ALL}


def challenge_named(name: str) -> Challenge:
    if name not in CHALLENGES:
        raise Refusal(404, str(unknown("challenge", name, CHALLENGES)))
    return CHALLENGES[name]
