"""An agent that learns to forage on the grid, by Q-learning over which way the nearest food lies.

terrarium agent --env legacy-v1 --agent examples/learning_agent.py --seed 0 --episodes 20
"""

import random
from collections import defaultdict
from typing import Any

ENERGY = 4 * 25  # where that channel begins
RATE, DISCOUNT, CURIOSITY = 0.2, 0.5, 0.05

# Each episode has new agents, but the module lives on: all players share this table, for the whole run.
values: dict[tuple[int, int], list[float]] = defaultdict(lambda: [1.0] * 5)  # hopeful, so that it tries each move


def nearest_food(observation: list[float]) -> tuple[int, int]:
    food = [(place % 5 - 2, place // 5 - 2) for place in range(25) if observation[place]]
    return min(food, key=lambda way: abs(way[0]) + abs(way[1]), default=(0, 0))


class Learner:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def act(self, observation: list[float], reward: float, tick: int) -> int:
        way = nearest_food(observation)
        if way == (0, 0) or self.random.random() < CURIOSITY:
            return self.random.randrange(5)
        return max(range(5), key=lambda action: (values[way][action], self.random.random()))

    def vote(self, candidates: list[int], councils: list[dict[str, Any]]) -> int:
        return self.random.choice(candidates)

    def learn(self, transition: dict[str, Any]) -> None:
        if transition["phase"] == "move":
            after, row = transition["next_observation"], values[nearest_food(transition["observation"])]
            worth = (
                1.0 if after[ENERGY] == 1 else DISCOUNT * max(values[nearest_food(after)])
            )  # a meal, or its prospect
            row[transition["action"]] += RATE * (worth - row[transition["action"]])


def create_agent(id: int, seed: int, observation_shape: tuple[int, ...]) -> Learner:
    return Learner(seed)
