"""The work of a reef challenge: a player's experiment, and the judging of each kind of answer."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...lab.experiment import Sample
from ..catalogue import challenge_named
from ..goals import Verdict
from ..hidden import Draws
from ..judge import Finding, Panel, Progress, Run
from ..readout import Readout, spread
from .families import LUCKS, SPECIES
from .treatment import Pairs, Treatment, alteration, perturbation, stresses

_DECLINED = 0.4  # of its present count, under which a species needs rescue
_MISS = 10  # 2 / (1 - 0.8), for an interval of 80%
_SLACK = 1.25  # of the reference forecast


def logged(count: float) -> float:
    """The 5 keeps a handful of survivors from outweighing a whole population."""
    return math.log(count + 5)


def changes(untouched: Sequence[Sequence[int]], culled: Sequence[Sequence[int]], lost: int) -> list[float]:
    """How far each species moved when one was lost, given the final counts of each run."""

    def level(runs: Sequence[Sequence[int]], place: int) -> float:
        return statistics.fmean(logged(counts[place]) for counts in runs)

    return [abs(level(culled, place) - level(untouched, place)) * (place != lost - 1) for place in range(SPECIES)]


def interval_loss(low: float, high: float, count: int) -> float:
    """Gneiting and Raftery's interval score, which is proper."""
    low, high, seen = logged(low), logged(high), logged(count)
    return high - low + _MISS * (max(low - seen, 0) + max(seen - high, 0))


@dataclass(frozen=True)
class Reef:
    """One attempt's."""

    challenge: str
    draws: Draws

    def run(self, luck: int, treatment: Treatment, progress: Progress, stops: Sequence[int] = ()) -> list[Sample]:
        from . import site

        stops = stops or spread(challenge_named(self.challenge).ticks, 12)
        return site.run(self.draws.whole("reef"), luck, treatment, stops, progress)

    def census(self) -> Sample:
        from . import site

        return site.census(self.draws.whole("reef"))

    def present(self) -> list[int]:
        return [species["count"] for species in self.census()["species"]]

    def judged(self, treatment: Treatment, progress: Progress) -> list[list[int]]:
        """The final counts, under luck that no experiment has."""
        lucks = (self.draws.whole(f"judged luck {number}") for number in range(LUCKS))
        return [self.run(luck, treatment, progress)[-1]["counts"] for luck in lucks]

    def crisis(self) -> tuple[Pairs, int]:
        """The first stress under which a species declines in two trial runs, or else the worst; and that species."""
        found = []
        for stress in stresses(self.draws):
            lucks = (self.draws.whole(f"trial luck {number}") for number in range(2))
            ends = [self.run(luck, Treatment(secret=stress), lambda ticks: None)[-1]["counts"] for luck in lucks]
            left = [(max(end[place] for end in ends) + 5) / count for place, count in enumerate(self.present())]
            found.append((min(left), stress, left.index(min(left)) + 1))
            if min(left) < _DECLINED:
                break
        return min(found)[1:]


@dataclass(frozen=True)
class Fieldwork:
    """An experiment."""

    reef: Reef
    treatment: Treatment
    readout: Readout

    @property
    def ticks(self) -> int:
        return self.readout.ticks * (2 if challenge_named(self.reef.challenge).type == "law" else 1)

    def do(self, progress: Progress) -> Finding:
        reef, challenge = self.reef, challenge_named(self.reef.challenge)
        census, arms = reef.census(), {"trajectory": self.treatment}
        if challenge.type == "law":
            arms = {"baseline": self.treatment, "altered": Treatment(secret=(alteration(challenge, reef.draws),))}
        elif challenge.type == "rescue":
            stress, census["declining"] = reef.crisis()
            arms = {"trajectory": replace(self.treatment, secret=stress)}
        elif challenge.type == "forecast":
            census["change"] = dict(perturbation(reef.draws))
        reply: dict[str, Any] = {"seed": self.readout.seed, "ticks": self.readout.ticks, "census": census}
        luck = reef.draws.whole(f"luck {self.readout.seed}")
        for name, treatment in arms.items():
            reply[name] = self.readout.shown(reef.run(luck, treatment, progress, self.readout.stops))
        return Finding(reply)


@dataclass(frozen=True)
class _Judging(Panel):
    draws: Draws = field(repr=False)

    @property
    def reef(self) -> Reef:
        return Reef(self.challenge, self.draws)

    @property
    def targets(self) -> dict[str, Any]:
        return dict(challenge_named(self.challenge).targets)

    @property
    def ticks(self) -> int:
        return challenge_named(self.challenge).judging

    def do(self, progress: Progress) -> Finding:
        """Its worlds are not made from a recipe, so the board cannot offer to replay them."""
        finding = super().do(progress)
        return replace(finding, curves=[curve for curve in finding.curves if curve], fired=[])


@dataclass(frozen=True)
class Keystone(_Judging):
    species: int
    affected: int

    def runs(self, progress: Progress) -> Iterator[Run]:
        untouched = self.reef.judged(Treatment(), progress)
        moved = {
            lost: changes(untouched, self.reef.judged(Treatment(cull=lost), progress), lost)
            for lost in range(1, SPECIES + 1)
        }
        keystone, named = max(moved, key=lambda lost: sum(moved[lost])), moved[self.species]
        score = min(sum(named) / (sum(moved[keystone]) or 1), named[self.affected - 1] / (max(named) or 1))
        detail = (
            f"the keystone was species {keystone}, with an effect of {sum(moved[keystone]):.2f}; losing species "
            f"{self.species} had an effect of {sum(named):.2f}, and changed species {named.index(max(named)) + 1} "
            f"most, by {max(named):.2f}; species {self.affected} changed by {named[self.affected - 1]:.2f}"
        )
        yield Run(Verdict(score >= self.targets["near"], score, detail), [])


@dataclass(frozen=True)
class Rescue(_Judging):
    treatment: Treatment

    def runs(self, progress: Progress) -> Iterator[Run]:
        (stress, species), census, targets = self.reef.crisis(), self.reef.census(), self.targets
        before = self.reef.present()[species - 1]
        for luck in self.seeds:
            samples = self.reef.run(luck, replace(self.treatment, secret=stress), progress)
            after, pop = samples[-1]["counts"][species - 1], samples[-1]["pop"]
            saved = targets["lo"] <= after / before <= targets["hi"]
            balanced = targets["popLo"] <= pop / census["pop"] <= targets["popHi"]
            detail = (
                f"species {species} went from {before} to {after}, and the population from {census['pop']} to {pop}"
            )
            score = min(after / before / targets["lo"], targets["hi"] * before / max(after, 1), 1) * balanced
            yield Run(Verdict(saved and balanced, score, detail), [sample["pop"] for sample in samples])


@dataclass(frozen=True)
class Invasion(_Judging):
    treatment: Treatment

    def runs(self, progress: Progress) -> Iterator[Run]:
        needed = self.targets["count"]
        for luck in self.seeds:
            samples = self.reef.run(luck, self.treatment, progress)
            count = samples[-1]["invaders"]
            verdict = Verdict(
                count >= needed, min(count / needed, 1), f"{count} invaders were alive, and {needed} must be"
            )
            yield Run(verdict, [sample["pop"] for sample in samples])


@dataclass(frozen=True)
class Forecast(_Judging):
    intervals: Sequence[tuple[float, float]]

    def runs(self, progress: Progress) -> Iterator[Run]:
        ends = self.reef.judged(Treatment(config=perturbation(self.draws)), progress)
        unchanged = [(count / _SLACK, count * _SLACK) for count in self.reef.present()]
        ours, reference = (
            statistics.fmean(
                interval_loss(*span, count) for end in ends for span, count in zip(spans, end, strict=True)
            )
            for spans in (self.intervals, unchanged)
        )
        skill = 1 - ours / reference
        detail = f"skill {skill:.2f}: your loss was {ours:.2f} against {reference:.2f}; the runs ended at {ends}"
        yield Run(Verdict(skill >= self.targets["skill"], max(skill, 0), detail), [])
