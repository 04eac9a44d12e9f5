"""The work that a request asks for."""

from dataclasses import replace

from ..common.errors import InputError, brief
from ..sim.rules import checked
from .challenges import PRACTICE_SEEDS, Challenge
from .judge import MATCH_SEEDS, Comparison, Match, Scoring, Trial
from .requests import ExperimentRequest, MatchRequest, ScoreRequest
from .worlds import arena_for, check_work, recipe_for

# After a tick or two, the plant count or the mean energy would give the answer for next to nothing.
FEWEST_INFERENCE_TICKS = 1000
_USUAL_TICKS = 6000


def plan_trial(challenge: Challenge | None, request: ExperimentRequest) -> Trial:
    if request.seed not in PRACTICE_SEEDS:
        raise InputError(f"The seed must be a practice seed (1, 2 or 3), not {brief(request.seed)}.")
    recipe, trigger = recipe_for(challenge, request)
    ticks = request.ticks or (challenge.ticks if challenge else _USUAL_TICKS)
    check_work(recipe, ticks)
    return Trial(challenge.id if challenge else None, replace(recipe, seed=request.seed), trigger, ticks)


def plan_comparison(challenge: Challenge, request: ExperimentRequest, knob: str, value: float) -> Comparison:
    trial = plan_trial(challenge, request)
    if trial.ticks < FEWEST_INFERENCE_TICKS:
        raise InputError(f"An inference experiment runs at least {FEWEST_INFERENCE_TICKS} ticks, not {trial.ticks}.")
    return Comparison(
        trial.recipe, replace(trial.recipe, rules=checked(trial.recipe.rules | {knob: value})), trial.ticks
    )


def plan_scoring(challenge: Challenge, request: ScoreRequest, seeds: list[int]) -> Scoring:
    if challenge.type == "inference":
        raise InputError("inference is not scored: it ends with a guess.")
    play = request.play()
    recipe, trigger = recipe_for(challenge, play)
    if challenge.type == "hinge" and trigger is None:
        raise InputError(f"{challenge.id} needs a trigger: {{metric, dir, theta, knob, value}}.")
    settle = challenge.settle if play.settleTicks is None else play.settleTicks
    if settle < challenge.settle:
        raise InputError(
            f"settleTicks can only lengthen the wait: for {challenge.id} it is at least {challenge.settle}."
        )
    scoring = Scoring(challenge.id, recipe, trigger, settle, seeds)
    check_work(recipe, scoring.ticks)
    return scoring


def plan_match(request: MatchRequest) -> Match:
    sides = [arena_for(request.a.founders, request.b.founders, swapped) for swapped in (False, True)]
    return Match([replace(arena, seed=seed) for seed in MATCH_SEEDS for arena in sides])
