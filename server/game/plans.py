"""The work that a request asks for."""

from dataclasses import replace

from ..common.errors import InputError, brief
from ..common.numbers import checked_seed
from ..sim.recipe import make_recipe
from ..sim.rules import checked, usual_rules
from .challenges import PRACTICE_SEEDS, Challenge
from .hidden import Draws
from .judge import MATCH_SEEDS, Comparison, Match, Panel, Scoring, Trial, Work
from .readout import FIELDS, readout_for
from .reef.plans import STUDIES, plan_fieldwork, plan_verdict
from .requests import ExperimentRequest, FounderGroup, MatchRequest, ScoreRequest, StoryRecipe, StoryRequest
from .story import Story
from .worlds import (
    ARENA,
    MAX_FOUNDERS,
    arena_for,
    check_config,
    check_work,
    classic_recipe,
    founders_of,
    recipe_for,
)

# After a tick or two, the plant count or the mean energy would give the answer for next to nothing.
FEWEST_INFERENCE_TICKS = 1000
_CLOSEST_INFERENCE_SAMPLES = 80
_USUAL_TICKS = 6000


def plan_experiment(challenge: Challenge | None, request: ExperimentRequest, draws: Draws) -> Work:
    if request.seed not in PRACTICE_SEEDS:
        raise InputError(f"The seed must be a practice seed (1, 2 or 3), not {brief(request.seed)}.")
    if challenge and challenge.type in STUDIES:
        return plan_fieldwork(challenge, request, draws)
    if challenge and challenge.type == "inference":
        return plan_comparison(challenge, request, draws)
    return plan_trial(challenge, request, draws)


def plan_judging(challenge: Challenge, request: ScoreRequest, draws: Draws) -> Panel:
    if challenge.guessed:
        raise InputError(f"{challenge.id} is not scored: it ends with a guess.")
    if challenge.type in STUDIES:
        return plan_verdict(challenge, request.play(), draws)
    return plan_scoring(challenge, request, draws)


def plan_trial(challenge: Challenge | None, request: ExperimentRequest, draws: Draws) -> Trial:
    recipe, trigger = recipe_for(challenge, request, draws)
    ticks = request.ticks or (challenge.ticks if challenge else _USUAL_TICKS)
    check_work(recipe, ticks)

    # With a world's hash, or with its seed and a copy of Terrarium, a hidden knob could be found by trial.
    seed, withheld, closest = request.seed, set(), 1
    if challenge and challenge.type == "inference":
        withheld, closest = {"hash"}, _CLOSEST_INFERENCE_SAMPLES
    if challenge and challenge.ranked and draws.graded:
        seed, withheld = draws.whole(f"practice seed {seed}"), {"hash", "seed"}
    readout = readout_for(request, ticks, FIELDS, withheld | {"vitals"}, closest)
    return Trial(challenge.id if challenge else None, replace(recipe, seed=seed), trigger, readout)


def plan_comparison(challenge: Challenge, request: ExperimentRequest, draws: Draws) -> Comparison:
    trial = plan_trial(challenge, request, draws)
    if trial.ticks < FEWEST_INFERENCE_TICKS:
        raise InputError(f"An inference experiment runs at least {FEWEST_INFERENCE_TICKS} ticks, not {trial.ticks}.")
    altered = checked(trial.recipe.rules | dict([draws.alteration(challenge)]))
    return Comparison(trial.recipe, replace(trial.recipe, rules=altered), trial.readout)


def plan_scoring(challenge: Challenge, request: ScoreRequest, draws: Draws) -> Scoring:
    play = request.play()
    recipe, trigger = recipe_for(challenge, play, draws)
    if challenge.type == "hinge" and trigger is None:
        raise InputError(f"{challenge.id} needs a trigger: {{metric, dir, theta, knob, value}}.")
    settle = challenge.settle if play.settleTicks is None else play.settleTicks
    if settle < challenge.settle:
        raise InputError(
            f"settleTicks can only lengthen the wait: for {challenge.id} it is at least {challenge.settle}."
        )
    scoring = Scoring(challenge.id, draws.seeds(challenge.seeds), recipe, trigger, settle)
    check_work(recipe, scoring.ticks)
    return scoring


def plan_match(request: MatchRequest) -> Match:
    sides = [arena_for(request.a.founders, request.b.founders, swapped) for swapped in (False, True)]
    return Match([replace(arena, seed=seed) for seed in MATCH_SEEDS for arena in sides])


def plan_story(request: StoryRequest) -> Story:
    given = request.recipe or StoryRecipe()
    check_config(None, given.knobs)
    groups = [FounderGroup(count=group.count, **group.spec.model_dump()) for group in given.founders]
    founders = founders_of(groups, MAX_FOUNDERS, "The founders")
    for group, asked in zip(founders, given.founders, strict=True):
        group.clan = asked.clan
    if given.model_fields_set:
        recipe = classic_recipe((ARENA if given.arena else {}) | given.knobs, founders)
    else:
        recipe = make_recipe("reef", scale=0.5)
    recipe = replace(recipe, seed=checked_seed(request.seed))
    story = Story(recipe, given.knobs, request.ticks)
    if undone := request.counterfactual:
        usual = usual_rules(recipe.preset, recipe.rules)
        value = usual.get(undone.knob, 0) if undone.baseline is None else undone.baseline
        check_config(None, {undone.knob: value})
        if value == recipe.rules[undone.knob]:
            raise InputError(f"{undone.knob} is already {value:g} in this world: give another baseline to compare.")
        twin = replace(recipe, rules=checked(recipe.rules | {undone.knob: value}))
        story = replace(story, twin=twin, knob=undone.knob)
        check_work(twin, story.ticks)
    check_work(recipe, story.ticks)
    return story
