"""How a window of samples is judged, and what counts as a living population."""

import statistics
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..lab.experiment import Sample
from ..sim.rules import in_guild

if TYPE_CHECKING:
    from ..sim.engine import Simulation

RENEWAL = 0.25
MEAT = 0.5
LIVING = "The population must be a living one: a quarter of those alive at the end of the window were born within it."
LIVING_WEB = (
    "The web must be a living one: of the hunters and of the grazers alive at the end of the window, a quarter were "
    "born within it, and at least half of what the hunters ate in it was meat."
)


class Verdict(NamedTuple):
    passed: bool
    score: float
    detail: str

    def wire(self) -> dict[str, Any]:
        return {"pass": self.passed, "score": round(self.score, 4), "detail": self.detail}


Goal = Callable[[Sequence[Sample]], Verdict]
Flaw = Callable[[Sequence[Sample]], str]  # why a world cannot pass whatever its numbers; empty if it can


def vitals(sim: "Simulation", window: int) -> Sample:
    """What the judge reads beside a snapshot."""
    creatures, tally = sim.creatures(), sim.totals()
    young = (creatures["generation"] > 0) & (creatures["age"] < window)
    born = {guild: int(young[in_guild(creatures["diet"], guild)].sum()) for guild in ("grazers", "hunters")}
    meat = float(tally["hunted_grazers"] + tally["hunted_others"])
    return {"vitals": {"born": born | {"pop": int(young.sum())}, "meat": meat, "greens": float(tally["hunted_plants"])}}


def mean(samples: Sequence[Sample], name: str) -> float:
    return statistics.fmean(sample[name] for sample in samples)


def mostly(share: float, holds: Callable[[Sample], bool], *shown: str) -> Goal:
    def judge(samples: Sequence[Sample]) -> Verdict:
        held = sum(map(holds, samples))
        means = ", ".join(f"{name} {mean(samples, name):.4g}" for name in shown)
        detail = f"{held} of {len(samples)} samples pass, and {share:.0%} must; mean {means}"
        return Verdict(held / len(samples) >= share, held / len(samples), detail)

    return judge


def bloom(pop: float) -> Goal:
    def judge(samples: Sequence[Sample]) -> Verdict:
        average, extinct = mean(samples, "pop"), any(sample["pop"] == 0 for sample in samples)
        standing = "reaches" if average >= pop else "is short of"
        detail = f"mean pop {int(average)} {standing} the goal of {pop:g}" + "; it went extinct" * extinct
        return Verdict(average >= pop and not extinct, min(average / pop, 1), detail)

    return judge


def goldilocks(low: float, high: float) -> Goal:
    return mostly(0.8, lambda sample: low <= sample["pop"] <= high, "pop")


def giants(radius: float, pop: float) -> Goal:
    large = mostly(0.8, lambda sample: sample["avgRadius"] >= radius and sample["pop"] >= pop, "avgRadius", "pop")
    return lambda samples: large(samples)._replace(score=min(mean(samples, "avgRadius") / radius, 1))


def pacifism(kills: float, pop: float) -> Goal:
    return mostly(0.8, lambda sample: sample["predationRate"] <= kills and sample["pop"] >= pop, "predationRate", "pop")


def foodweb() -> Goal:
    def is_web(sample: Sample) -> bool:
        pop = sample["pop"]
        return bool(pop >= 120 and sample["hunters"] >= 0.12 * pop and sample["grazers"] >= 0.3 * pop)

    return unless(mostly(0.7, is_web, "pop", "hunters", "grazers"), barren("hunters"), barren("grazers"), meatless)


def unless(goal: Goal, *flaws: Flaw) -> Goal:
    def judge(samples: Sequence[Sample]) -> Verdict:
        verdict = goal(samples)
        found = [text for flaw in flaws if (text := flaw(samples))]
        return Verdict(False, 0, "; ".join([verdict.detail, *found])) if found else verdict

    return judge


def living(goal: Goal) -> Goal:
    return unless(goal, barren("pop"))


def barren(group: str) -> Flaw:
    def flaw(samples: Sequence[Sample]) -> str:
        born, alive = samples[-1]["vitals"]["born"][group], samples[-1][group]
        if born >= RENEWAL * alive:
            return ""
        who = "creatures" if group == "pop" else group
        return f"generations do not turn over: {born} of {alive} {who} were born in the window, and a quarter must be"

    return flaw


def meatless(samples: Sequence[Sample]) -> str:
    meat, greens = (samples[-1]["vitals"][food] - samples[0]["vitals"][food] for food in ("meat", "greens"))
    share = meat / (meat + max(greens, 0)) if meat > 0 else 0
    if share >= MEAT or not samples[-1]["hunters"]:
        return ""
    return f"the hunters do not live on meat: it was {share:.0%} of what they ate, and must be half"


def crowded(samples: Sequence[Sample]) -> str:
    return "the population reached its cap" if samples[-1]["capped"] > samples[0]["capped"] else ""
