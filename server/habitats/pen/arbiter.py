"""From a brain's answers to one action. It goes by the brain's judgments, and never reads an object's properties."""

from typing import NamedTuple

from .body import high
from .request import YES, Answers
from .world import CONTROLS, FULL, REACH, Control, Pen, Thing, distance

THREATENING = 1.5  # a threat Score nearer to "dangerous to be near" than to the level below
_NEARBY = 800
_USES: dict[Control, str] = {"eat": "edible", "drink": "drinkable", "hide": "shelter"}


class Verdict(NamedTuple):
    control: Control
    target: Thing | None
    override: str | None  # why each likelier control was passed over


class _Impossible(Exception):
    pass


def arbitrate(pen: Pen, answers: Answers) -> Verdict:
    """The likeliest control that the world can honour. It can always honour `wait`."""
    odds, chosen = answers["control"]["probabilities"], answers["control"]["choice"]
    reasons: list[str] = []
    for control in sorted(CONTROLS, key=lambda each: (-odds[each], each != chosen)):
        try:
            _check_body(pen, control)
            target = _target(pen, control, answers)
        except _Impossible as why:
            reasons.append(f"{control}: {why}")
        else:
            break
    return Verdict(control, target, "; ".join(reasons) or None)


def _check_body(pen: Pen, control: Control) -> None:
    if pen.creature.drives["fatigue"] == FULL and control not in ("wait", "rest", "hide"):
        raise _Impossible("it is exhausted")
    if high(pen, "fear") and control in ("eat", "drink", "rest"):
        raise _Impossible("it is too frightened")
    if high(pen, "pain") and control == "attack":
        raise _Impossible("it is in too much pain")


def _target(pen: Pen, control: Control, answers: Answers) -> Thing | None:
    def judged(thing: Thing, aspect: str) -> float:
        answer = answers[f"{thing.id}_{aspect}"]
        return float(answer[answer["type"]])

    def best(aspect: str, within: float, least: float, otherwise: str) -> Thing:
        """Of equals, the nearest."""
        near = [thing for thing in pen.things if distance(pen.creature, thing) <= within]
        found = max(near, key=lambda thing: (judged(thing, aspect), -distance(pen.creature, thing)), default=None)
        if found is None or judged(found, aspect) < least:
            raise _Impossible(otherwise)
        return found

    match control:
        case "eat" | "drink" | "hide":
            return best(_USES[control], REACH, YES, f"nothing judged {_USES[control]} is within reach")
        case "flee":
            return best("threat", _NEARBY, THREATENING, "nothing judged a threat is near")
        case "attack":
            return best("threat", REACH, THREATENING, "nothing judged a threat is within reach")
        case "inspect":
            return best("interest", REACH, 0, "nothing is within reach")
        case "approach":
            goal = best("interest", float("inf"), 0, "the pen is empty")
            if distance(pen.creature, goal) <= REACH:
                raise _Impossible("what interests it most is already within reach")
            return goal
    return None
