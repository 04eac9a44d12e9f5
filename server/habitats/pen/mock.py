"""A stand-in for a model: a word list and rules of thumb, with seeded doubt. It is given the request and no more."""

import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any, NamedTuple

from .brain import Brain, Reply
from .request import Answers, Request
from .word_list import traits_of
from .world import BrainName, draw


class _Opinion(NamedTuple):
    id: str
    distance: float
    within_reach: bool
    threat: float  # these run from 0 to 1
    edible: float
    drinkable: float
    shelter: float
    interest: float


class Mock(Brain):
    name: BrainName = "mock"

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def ask(self, request: Request) -> "Future[Reply]":
        started = time.perf_counter()
        answers = self.answer(request)
        future: Future[Reply] = Future()
        future.set_result(Reply(answers, round((time.perf_counter() - started) * 1000, 3), "mock"))
        return future

    def answer(self, request: Request) -> Answers:
        state = request.state
        if "objects" not in state:
            return self._classify(state["description"], request)
        drives = state["drives"]
        opinions = [self._opinion(each, state) for each in state["objects"]]
        peril = 0.0 if state["hiding"] else max((_peril(each) for each in opinions), default=0.0)
        ease = (state["health"] + 1 - max(drives.values())) / 2 * (1 - peril)
        answers = {
            "control": _choice(self.urges(state, opinions, peril)),
            "drive": _choice({drive: 0.05 + level for drive, level in drives.items()}),
            "danger": _noul(0.03 + 0.94 * max(peril, 0.8 * (max(drives["hunger"], drives["thirst"]) >= 0.9))),
            "mood": _score(ease, len(request.questions["mood"]["criteria"])),
        }
        for each in opinions:
            for aspect in ("threat", "interest", "edible", "drinkable", "shelter"):
                name, value = f"{each.id}_{aspect}", getattr(each, aspect)
                levels = request.questions[name].get("criteria")
                answers[name] = _score(value, len(levels)) if levels else _noul(value)
        return answers

    def urges(self, state: dict[str, Any], opinions: list[_Opinion], peril: float) -> dict[str, float]:
        """How much it feels like pressing each control."""
        drives, at_hand = state["drives"], [each for each in opinions if each.within_reach]
        goal = max(opinions, key=lambda each: each.interest, default=None)

        def able(aspect: str) -> float:
            """It may still want what is out of reach, and is then overruled."""
            return 1.6 if any(getattr(each, aspect) >= 0.5 for each in at_hand) else 1.25

        lurking = any(each.threat > 0.6 and each.distance < 5 for each in opinions)
        chill = drives["cold"] + 0.3 * (state["time"] == "night")
        urges = {
            "wait": 0.15,
            "wander": 0.12 + 0.35 * drives["curiosity"],
            "approach": 0.1 + goal.interest if goal and not goal.within_reach else 0.05,
            "flee": 1.6 * peril,
            "eat": (drives["hunger"] - 0.1) * able("edible"),
            "drink": (drives["thirst"] - 0.1) * able("drinkable"),
            "rest": 1.3 * (drives["fatigue"] - 0.15) + 0.2 * drives["pain"],
            "hide": max(0.6 * chill, 1.2 * peril, 0.45 * (lurking and state["hiding"])) * able("shelter"),
            "inspect": drives["curiosity"] * (0.9 if at_hand else 0.3),
            "attack": 1.9 * any(each.threat > 0.6 for each in at_hand) * (state["species"]["speed"] < 1.1),
            "call": drives["loneliness"] * (0.2 if lurking else 0.7),
        }
        return {name: max(urge, 0.03) + 0.05 * self.whim(state["step"], name) for name, urge in urges.items()}

    def whim(self, *about: object) -> float:
        return draw(1000, "mock", self._seed, *about) / 1000

    def _belief(self, holds: bool, *about: object) -> float:
        doubt = 0.02 + 0.2 * self.whim(*about)
        return 1 - doubt if holds else doubt

    def _opinion(self, seen: dict[str, Any], state: dict[str, Any]) -> _Opinion:
        text, drives = seen["description"], state["drives"]
        traits = traits_of(text)
        past = [event["what"].replace(text, "it") for event in state["recentEvents"] if event["object"] == seen["id"]]

        def recalls(words: str) -> bool:
            return any(words in what for what in past)

        fierce = "predator" in traits or recalls("bitten")
        harmful = bool(traits & {"poison", "burning"}) or recalls("was sick") or recalls("burnt")
        safe = not fierce and not harmful
        edible = safe and bool(traits & set(state["species"]["diet"])) and not recalls("in vain to eat")
        drinkable = safe and "water" in traits and not recalls("in vain to drink")
        shelter = safe and "shelter" in traits and not recalls("in vain to hide")
        warm = shelter or bool(traits & {"warm", "burning"})
        need = max(
            drives["hunger"] * edible,
            drives["thirst"] * drinkable,
            (0.8 * drives["cold"] + 0.25 * (state["time"] == "night")) * warm,
            0.7 * drives["fear"] * shelter,
            0.5 * drives["loneliness"] * ("company" in traits),
            0.35 * drives["curiosity"] * (safe and not past),
        )
        return _Opinion(
            seen["id"],
            seen["distance"],
            seen["withinReach"],
            (0.85 if fierce else 0.28 if harmful else 0) + 0.12 * self.whim(text, "threat"),
            self._belief(edible, text, "edible"),
            self._belief(drinkable, text, "drinkable"),
            self._belief(shelter, text, "shelter"),
            0 if fierce else need / (1 + seen["distance"] / 60),
        )

    def _classify(self, text: str, request: Request) -> Answers:
        traits, answers = traits_of(text), {}
        for name, question in request.questions.items():
            if options := question.get("criteria"):
                fitting = next((option for option in reversed(options) if option in traits), "none")
                answers[name] = _choice({each: self._belief(each == fitting, text, each) + 0.5 for each in options})
            else:
                answers[name] = _noul(self._belief(name in traits, text, name))
        return answers


def _peril(opinion: _Opinion) -> float:
    return min(max((4.5 - opinion.distance) / 2.5, 0), 1) if opinion.threat > 0.6 else 0


def _noul(chance: float) -> dict[str, Any]:
    return {"type": "noul", "noul": round(chance, 3)}


def _choice(weights: Mapping[str, float]) -> dict[str, Any]:
    sharpened = {label: weight * weight * weight for label, weight in weights.items()}
    total = sum(sharpened.values())
    odds = {label: round(weight / total, 3) for label, weight in sharpened.items()}
    choice = max(odds, key=odds.__getitem__)
    return {"type": "choice", "choice": choice, "confidence": odds[choice], "probabilities": odds}


def _score(share: float, levels: int) -> dict[str, Any]:
    """All the probability lies on the two levels either side."""
    score = round(float(min(share, 1)) * (levels - 1), 3)
    odds = {str(level): round(max(1 - abs(score - level), 0.0), 3) for level in range(levels)}
    return {"type": "score", "score": score, "confidence": max(odds.values()), "probabilities": odds}
