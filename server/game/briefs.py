"""A challenge in full, as a player reads it."""

from typing import Any

from ..sim.presets import CLASSIC, PRESETS
from .challenges import CANDIDATES, HINGE_KNOBS, HINGE_METRICS, HINGE_TICKS, PRACTICE_SEEDS, Challenge
from .rating import rating_of
from .reef.plans import STUDIES, describe_study
from .worlds import bounds_of


def describe(challenge: Challenge) -> dict[str, Any]:
    details = challenge.summary() | {"brief": challenge.brief, "practiceSeeds": list(PRACTICE_SEEDS)}
    if challenge.ranked:
        details |= {
            "ref": challenge.id,
            "family": challenge.family,
            "difficulty": challenge.difficulty,
            "ratingD": round(rating_of(challenge.difficulty)),
            "targets": dict(challenge.targets),
        }
    if challenge.type in STUDIES:
        return details | describe_study(challenge)
    if challenge.type == "inference":
        candidates = [{"knob": knob, "signal": signal, "default": CLASSIC[knob]} for knob, signal in CANDIDATES.items()]
        return details | {"candidates": candidates, "tolerance": challenge.tolerance}
    details |= {"hiddenSeeds": challenge.seeds, "passShare": challenge.share}
    if challenge.type == "hinge":
        return details | {
            "trigger": {"metric": list(HINGE_METRICS), "dir": ["above", "below"], "knob": list(HINGE_KNOBS)},
            "allow": {knob: list(span) for knob, span in HINGE_KNOBS.items()},
            "scoreCost": 2 * HINGE_TICKS * challenge.seeds,
            "recipeFormat": "{trigger: {metric, dir, theta, knob, value}}",
        }
    usual = {**PRESETS[challenge.preset].rules, **challenge.rules}
    founders = "" if challenge.ranked else " founders: [{count, diet?, radius?, range?, fov?, hue?}],"
    return details | {
        "tunable": list(challenge.tunable),
        "defaults": {knob: usual[knob] for knob in challenge.tunable},
        "bounds": {knob: list(bounds_of(knob, challenge)) for knob in challenge.tunable},
        "settleTicks": challenge.settle,
        "goalWindow": challenge.window,
        "scoreCost": (challenge.settle + challenge.window) * challenge.seeds,
        "recipeFormat": f"{{config: {{knob: value}},{founders} settleTicks?}}",
    }
