"""An attempt in this process: the protocol's requests, replies and budget, without a ledger or workers."""

from typing import Any

from .. import guessing, plans, requests
from ..briefs import describe
from ..catalogue import puzzle
from ..challenges import Challenge
from ..hidden import PRACTICE, Draws
from ..judge import Work
from ..refusal import Refusal

Reply = dict[str, Any]


class Attempt:
    """A player may use only what has no underscore, which is what the protocol would give it."""

    def __init__(self, challenge: Challenge, draws: Draws) -> None:
        self.brief = describe(challenge)
        self.remaining = challenge.budget
        self._challenge = challenge
        self._draws = draws

    @property
    def spare(self) -> int:
        """The ticks that experiments may still take."""
        return int(self.remaining - self.brief.get("scoreCost", 0))

    def practice(self, difficulty: float | None = None) -> "Attempt":
        """The same puzzle, or another of its family, with no attempt open."""
        return Attempt(self._challenge if difficulty is None else puzzle(self.brief["family"], difficulty), PRACTICE)

    def experiment(self, **body: object) -> Reply:
        work = plans.plan_experiment(self._challenge, requests.parse(requests.ExperimentRequest, body), self._draws)
        self._charge(work)
        return work.do(lambda ticks: None).reply

    def score(self, **body: object) -> bool:
        """It stops as soon as the other seeds could not change the verdict."""
        panel = plans.plan_judging(self._challenge, requests.parse(requests.ScoreRequest, body), self._draws)
        self._charge(panel)
        passes, possible = 0, len(panel.seeds)
        for run in panel.runs(lambda ticks: None):
            passes += run.verdict.passed
            possible -= not run.verdict.passed
            if not passes < panel.needed <= possible:
                break
        return passes >= panel.needed

    def guess(self, knob: str, value: float) -> bool:
        return bool(guessing.grade(self._challenge, requests.Guess(knob=knob, value=value), self._draws)["pass"])

    def _charge(self, work: Work) -> None:
        if self._draws.graded:
            if work.ticks > self.remaining:
                raise Refusal(402, f"That costs {work.ticks} ticks and {self.remaining} are left.")
            self.remaining -= work.ticks


def free_experiment(**body: object) -> Reply:
    """One that names no challenge."""
    request = requests.parse(requests.ExperimentRequest, body)
    return plans.plan_experiment(None, request, PRACTICE).do(lambda ticks: None).reply
