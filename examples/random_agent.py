"""An agent that does anything legal, in any environment. Copy it to start your own.

terrarium agent --env island-v1 --agent examples/random_agent.py
"""

import random
from typing import Any


class RandomAgent:
    def __init__(self, seed: int, observation_shape: tuple[int, ...] | None) -> None:
        self.random = random.Random(seed)
        self.shape = observation_shape

    def act(self, observation: Any, reward: float, tick: int) -> Any:
        if self.shape is None:  # social-v1
            return self.random.choice(observation["legal_actions"])
        if len(self.shape) == 1:  # a creature: turn, thrust, bite
            return [self.random.uniform(-3, 3) for _ in range(3)]
        if len(self.shape) == 2:  # a line of them
            return [[self.random.uniform(-3, 3) for _ in range(3)] for _ in observation]
        return self.random.randrange(5)  # wait, north, east, south, west

    def vote(self, candidates: list[int], councils: list[dict[str, Any]]) -> int:
        return self.random.choice(candidates)


def create_agent(id: int, seed: int, observation_shape: tuple[int, ...] | None) -> RandomAgent:
    return RandomAgent(seed, observation_shape)
