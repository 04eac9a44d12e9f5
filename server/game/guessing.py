"""Grading a guess at a knob that was changed in secret."""

from typing import Any

from ..common.errors import unknown
from .challenges import CANDIDATES, Challenge
from .hidden import Draws
from .reef.families import LAWS, usual
from .reef.treatment import alteration
from .requests import Guess


def grade(challenge: Challenge, guess: Guess, draws: Draws) -> dict[str, Any]:
    if challenge.type == "law":
        return _grade_law(challenge, guess, draws)
    if guess.knob not in CANDIDATES:
        raise unknown("candidate", guess.knob, CANDIDATES)
    knob, value = draws.alteration(challenge)
    error = min(abs(guess.value - value) / value, 1e9)
    return {
        "pass": guess.knob == knob and error <= challenge.tolerance,
        "score": round(max(1 - error, 0), 4) if guess.knob == knob else 0,
        "knobCorrect": guess.knob == knob,
        "relErr": round(error, 4),
        "trueKnob": knob,
        "trueValue": value,
    }


def _grade_law(challenge: Challenge, guess: Guess, draws: Draws) -> dict[str, Any]:
    if guess.knob not in LAWS:
        raise unknown("candidate", guess.knob, LAWS)
    law, factor = alteration(challenge, draws)
    passed = guess.knob == law and (guess.value - usual(law)) * (factor - 1) > 0
    truth = {"trueKnob": law, "trueValue": float(f"{usual(law) * factor:.5g}")}
    return {"pass": passed, "score": float(passed), "knobCorrect": guess.knob == law} | truth
