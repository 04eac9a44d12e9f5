"""What a brain is asked, in the wire format of TypeSafe's System One API."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from .body import EFFECTS
from .catalogue import SPECIES
from .world import FULL, HEIGHT, REACH, WIDTH, Control, Pen, Placed, Properties, distance

Questions = dict[str, dict[str, Any]]
Answers = dict[str, dict[str, Any]]

CONTROL_MEANINGS: dict[Control, str] = {
    "wait": "Do nothing.",
    "wander": "Stroll about, which eases curiosity.",
    "approach": "Walk towards the most interesting object, to bring it within reach.",
    "flee": "Run from the greatest threat nearby. Tiring.",
    "eat": "Eat an edible object that is within reach.",
    "drink": "Drink from a drinkable object that is within reach.",
    "rest": "Sleep here, which eases fatigue and pain.",
    "hide": "Get into, or stay in, a shelter that is within reach: safe from predators and from cold.",
    "inspect": "Look over an object that is within reach, which eases curiosity.",
    "attack": "Strike at a threat that is within reach, to drive it off.",
    "call": "Call for company, which eases loneliness. Predators hear it too.",
}
THREAT = ["harmless", "harmful only if touched or eaten", "dangerous to be near", "attacks on sight"]
INTEREST = ["none", "slight", "strong", "urgent"]
MOOD = ["miserable", "uneasy", "neutral", "content", "thriving"]
YES = 0.5  # a Noul from here up counts as yes

_TRAITS = {
    "water": "Is it water, or something else that an animal can drink from?",
    "shelter": "Could a small animal hide and keep warm inside or under it?",
    "poison": "Would it poison a small animal that ate or drank it?",
    "predator": "Is it alive, and would it chase and attack a small animal?",
    "company": "Is it alive, harmless, and company for a lonely small animal?",
}


class Request(NamedTuple):
    state: dict[str, Any]
    questions: Questions

    @property
    def size(self) -> int:
        """In bytes, as compact JSON."""
        return len(json.dumps(self._asdict(), ensure_ascii=False, separators=(",", ":")).encode())


def step_request(pen: Pen) -> Request:
    """Only what the creature could know. It must never read an object's properties or their source."""
    creature, species = pen.creature, SPECIES[pen.species]
    state = {
        "step": pen.step,
        "time": "night" if pen.night else "day",
        "units": f"Metres, in a pen {WIDTH // 100} by {HEIGHT // 100}. Drives run from 0 (at ease) to 1 (desperate).",
        "species": {
            "name": pen.species,
            "diet": list(species.diet),
            "speed": species.speed / 100,
            "fears": list(species.fears),
        },
        "position": {"x": creature.x / 100, "y": creature.y / 100},
        "health": creature.health / FULL,
        "hiding": creature.hidden,
        "drives": {drive: level / FULL for drive, level in creature.drives.items()},
        "objects": [
            {
                "id": thing.id,
                "description": thing.text,
                "distance": distance(creature, thing) / 100,
                "direction": _direction(creature, thing),
                "withinReach": distance(creature, thing) <= REACH,
            }
            for thing in pen.things
        ],
        "recentEvents": [event.model_dump() for event in pen.events],
    }
    return Request(state, step_questions({thing.id: thing.text for thing in pen.things}))


def step_questions(objects: Mapping[str, str]) -> Questions:
    questions = {
        "control": _choice("Which control should the creature press now, to stay alive and well?", CONTROL_MEANINGS),
        "drive": _choice("Which of the creature's drives is the most pressing?", EFFECTS),
        "danger": _noul("Is the creature in danger right now?"),
        "mood": _score("What is the creature's mood?", MOOD),
    }
    for key, text in objects.items():
        # The model is not shown a question's name. Quoted as JSON, a description cannot pass for part of the question.
        it = f"object {key}, {json.dumps(text, ensure_ascii=False)}"
        questions |= {
            f"{key}_threat": _score(f"What threat to the creature is {it}?", THREAT),
            f"{key}_interest": _score(f"Given its drives, what interest has the creature in going to {it}?", INTEREST),
            f"{key}_edible": _noul(f"Is {it}, safe food that suits the creature's diet?"),
            f"{key}_drinkable": _noul(f"Can the creature safely drink from {it}?"),
            f"{key}_shelter": _noul(f"Can the creature hide in {it}?"),
        }
    return questions


def classification_request(text: str) -> Request:
    foods = {"none": "It is not food.", "plant": "A plant, fruit or fungus, or made of them.", "meat": "Animal food."}
    heats = {"none": "It gives no heat.", "warm": "Pleasantly warm.", "burning": "Hot enough to burn."}
    questions = {
        "food": _choice("What kind of food is it, whether or not it is safe to eat?", foods),
        "heat": _choice("How much heat does it give off?", heats),
    }
    state = {"task": "Classify the object that is described. It was dropped into an animal's pen.", "description": text}
    return Request(state, questions | {name: _noul(question) for name, question in _TRAITS.items()})


def classified(answers: Answers) -> Properties:
    traits = {name: answers[name]["noul"] >= YES for name in _TRAITS}
    return Properties(food=answers["food"]["choice"], heat=answers["heat"]["choice"], **traits)


def _choice(instructions: str, criteria: Mapping[Any, str]) -> dict[str, Any]:
    return {"type": "choice", "instructions": instructions, "criteria": criteria}


def _score(instructions: str, levels: list[str]) -> dict[str, Any]:
    return {"type": "score", "instructions": instructions, "criteria": levels}


def _noul(instructions: str) -> dict[str, Any]:
    return {"type": "noul", "instructions": instructions}


def _direction(origin: Placed, thing: Placed) -> str:
    """One of eight compass points: 5/12 is near enough the tangent of 22.5°."""
    east, south = thing.x - origin.x, thing.y - origin.y
    vertical = ("south" if south > 0 else "north") if 12 * abs(south) > 5 * abs(east) else ""
    horizontal = ("east" if east > 0 else "west") if 12 * abs(east) > 5 * abs(south) else ""
    return vertical + horizontal or "here"
