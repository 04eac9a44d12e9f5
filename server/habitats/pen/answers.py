"""Holding answers against their questions, which the SDK does not do."""

from collections.abc import Collection, Mapping
from typing import Any

from .request import Answers, Questions

_ROUNDING = 0.06  # what eleven probabilities, each rounded to two places, can be out by


class Malformed(ValueError):
    """Says what is wrong as a clause, which quotes nothing from the answers: they may hold anything."""


def checked(answers: Mapping[str, Any], questions: Questions) -> Answers:
    """A copy that holds only numbers in range and labels that were asked for."""
    sound = {}
    for name, question in questions.items():
        try:
            sound[name] = _answer(answers.get(name), question)
        except Malformed as flaw:
            raise Malformed(f"the answer to {name} {flaw}") from None
    return sound


def _answer(answer: object, question: dict[str, Any]) -> dict[str, Any]:
    kind = question["type"]
    if answer is None:
        raise Malformed("is missing")
    if not isinstance(answer, dict) or answer.get("type") != kind:
        raise Malformed(f"is not a {kind}")
    if kind == "noul":
        return {"type": kind, "noul": _number(answer.get("noul"), "probability")}
    labels, value = question["criteria"], answer.get(kind)
    if kind == "score":
        value = _number(value, "score", len(labels) - 1)
        labels = [str(level) for level in range(len(labels))]
    elif not isinstance(value, str) or value not in labels:
        raise Malformed("chooses an option that was not offered")
    return {
        "type": kind,
        kind: value,
        "confidence": _number(answer.get("confidence"), "confidence"),
        "probabilities": _distribution(answer.get("probabilities"), labels),
    }


def _distribution(given: object, labels: Collection[str]) -> dict[str, float]:
    """An option that is left out has no chance."""
    if not isinstance(given, dict):
        raise Malformed("has no probabilities")
    if not all(label in labels for label in given):
        raise Malformed("gives a probability to an option that was not offered")
    shares = {label: _number(given.get(label, 0), "probability") for label in labels}
    if abs(sum(shares.values()) - 1) > _ROUNDING:
        raise Malformed("has probabilities that do not add up to 1")
    return shares


def _number(value: object, what: str, top: int = 1) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not -1e-6 <= value <= top + 1e-6:
        raise Malformed(f"has a {what} that is not a number from 0 to {top}")
    return float(min(max(value, 0), top))
