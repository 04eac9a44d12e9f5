"""An agent that takes the nearest food, the first ally and the easiest revenge. It has a class for each kind of world.

terrarium agent --env island-v1 --agent examples/greedy_agent.py
"""

import math
import random
import re
from collections import Counter
from typing import Any

STEPS = ((0, 0), (0, -1), (1, 0), (0, 1), (-1, 0))  # wait, north, east, south, west
FOOD, OTHERS, VALID, STORM = 0, 2, 3, 5  # channels of a grid view
SECTORS = (-3, -2, -0.5, 0.5, 2, 3)  # how hard to turn toward each of a creature's eyes, from left to right
PLOTS = ("Let's vote out {}.", "I don't trust {}.", "{} has to go.", "It's {} tonight. Agreed?", "My vote goes to {}.")


class Agent:
    def __init__(self, id: int, seed: int) -> None:
        self.id = id
        self.random = random.Random(seed)


class Forager(Agent):
    """For the grid worlds."""

    def act(self, observation: list[float], reward: float, tick: int) -> int:
        def sees(channel: int, x: int, y: int) -> bool:
            place = 25 * channel + 5 * (y + 2) + (x + 2)
            return place < len(observation) and observation[place] > 0

        food = [(x, y) for y in range(-2, 3) for x in range(-2, 3) if sees(FOOD, x, y) and not sees(STORM, x, y)]

        def cost(action: int) -> float:
            x, y = STEPS[action]
            blocked = not sees(VALID, x, y) or sees(OTHERS, x, y)
            distance = min((abs(x - fx) + abs(y - fy) for fx, fy in food), default=action == 0)
            # Enough noise that two who want the same cell do not block each other for ever.
            return 100 * blocked + 10 * sees(STORM, x, y) + distance + 1.5 * self.random.random()

        return min(range(len(STEPS)), key=cost)

    def vote(self, candidates: list[int], councils: list[dict[str, Any]]) -> int:
        enemies = [one for one in candidates if any(council["votes"][one] == self.id for council in councils)]
        return self.random.choice(enemies or candidates)


class Plotter(Agent):
    """For social-v1."""

    view: dict[str, Any]

    def act(self, observation: dict[str, Any], reward: float, tick: int) -> dict[str, Any]:
        self.view = observation
        legal = observation["legal_actions"]
        today = [line for line in observation["heard"] if line["day"] == observation["day"]]
        accusers = [line["speaker"] for line in today if self.id in named(line["text"])]
        outsiders = [one for one in observation["living"] if one not in self.allies()]

        def options(kind: str) -> list[dict[str, Any]]:
            return [action for action in legal if action["type"] == kind]

        against_accusers = [action for action in options("propose_exclusion") if action["target"] in accusers]
        if urgent := options("join") or options("admit") or options("agree") or against_accusers:
            return self.random.choice(urgent)
        if options("say") and outsiders and not any(line["speaker"] == self.id for line in today):
            return {"type": "say", "text": self.random.choice(PLOTS).format(self.victim(outsiders))}
        return self.random.choice(options("invite") or options("pass"))

    def learn(self, transition: dict[str, Any]) -> None:
        self.view = transition["next_observation"]  # with whatever was said after its last turn

    def vote(self, candidates: list[int], councils: list[dict[str, Any]]) -> int:
        return self.victim(candidates)

    def allies(self) -> list[int]:
        return self.view["conversation"]["members"] if self.view["conversation"] else [self.id]

    def victim(self, among: list[int]) -> int:
        """Whoever it has heard named most today."""
        today = (line["text"] for line in self.view["heard"] if line["day"] == self.view["day"])
        mentions = Counter(one for text in today for one in named(text))
        return max(among, key=lambda one: mentions[one] + self.random.random())


class Swimmer(Agent):
    """For terrarium-v1."""

    def act(self, observation: list[float], reward: float, tick: int) -> list[float]:
        food, threat = observation[0:24:4], observation[3:24:4]
        if max(threat) > max(food):
            return [-3 if threat.index(max(threat)) >= 3 else 3, 6, 1]
        return [SECTORS[food.index(max(food))], 2, 1] if max(food) else [0.1, 0, 1]


class Chaser(Agent):
    """For lagoon-v1, in either guild. Open jaws are costly there, so it bites only what is both food and a creature."""

    def act(self, observation: Any, reward: float, tick: int) -> Any:
        food, creature, threat = observation[0:24:4], observation[1:24:4], observation[3:24:4]
        rock_left, rock_ahead, rock_right = observation[29:32]
        best = food.index(max(food))
        bite = 3 if best in (2, 3) and food[best] > 5 and creature[best] > 0.7 else -3
        if max(threat) > 6:
            return [-3 if threat.index(max(threat)) >= 3 else 3, 3, -3]
        if food[best]:
            return [SECTORS[best] / 3, 2, bite]
        return [math.copysign(rock_ahead, rock_left - rock_right), 0, -3]


class Line(Chaser):
    """For its mode "line", where an observation has a row for each member."""

    def act(self, observation: Any, reward: float, tick: int) -> Any:
        return [Chaser.act(self, senses, reward, tick) for senses in observation]


def named(text: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", text)]


def create_agent(id: int, seed: int, observation_shape: tuple[int, ...] | None) -> Agent:
    match observation_shape:
        case None:
            return Plotter(id, seed)
        case (29,):
            return Swimmer(id, seed)
        case (_,):
            return Chaser(id, seed)
        case (_, _):
            return Line(id, seed)
    return Forager(id, seed)
