"""Train a grazer or a hunter in lagoon-v1 with PPO, and score it against evolution in worlds that it has not seen.

It needs the rl extra, and `pip install stable-baselines3`.
"""

import argparse
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv

from terrarium.envs import evaluate, vector_env

WORLDS = 6
MEAL = 0.3  # a little reward for eating, which comes sooner than a child


def squashed(senses: np.ndarray) -> Any:
    """The food and threat eyes are about ten times as loud as the rest."""
    return np.sign(senses) * np.log1p(abs(senses))


class Seats(DummyVecEnv):  # type: ignore[misc, unused-ignore]
    """Gymnasium's vector interface as Stable-Baselines3 wants it."""

    def __init__(self, guild: str) -> None:
        self.lives = vector_env("lagoon-v1", WORLDS, seed=0, guild=guild)
        self.envs = [self.lives] * self.lives.num_envs
        VecEnv.__init__(self, len(self.envs), self.lives.single_observation_space, self.lives.single_action_space)

    def reset(self) -> Any:
        senses, info = self.lives.reset()
        self.meals = info["meals"]
        return squashed(senses)

    def step_wait(self) -> Any:
        senses, children, died, timed_out, info = self.lives.step(self.actions)
        rewards, self.meals = children + MEAL * (info["meals"] > self.meals), info["meals"]
        senses = squashed(senses)
        infos: list[dict[str, Any]] = [{} for _ in self.envs]
        for seat in np.flatnonzero(timed_out):
            infos[seat] = {"TimeLimit.truncated": True, "terminal_observation": senses[seat]}
        return senses, rewards, died | timed_out, infos

    def get_attr(self, attr_name: str, indices: object = None) -> list[Any]:
        return [getattr(self.lives, attr_name)] * self.num_envs


def train(guild: str, steps: int) -> PPO:
    options = {"n_steps": 128, "batch_size": 2048, "n_epochs": 3, "learning_rate": lambda left: 2e-3 * left}
    return PPO("MlpPolicy", Seats(guild), seed=0, **options).learn(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guild", choices=["grazers", "hunters"])
    parser.add_argument("--steps", type=int, default=3_000_000, help="counted over all seats")
    given = parser.parse_args()
    torch.set_num_threads(1)  # the network is too small to gain from more
    model = train(given.guild, given.steps)
    model.save(f"lagoon-{given.guild}")

    def trained(senses: np.ndarray) -> Any:
        return model.predict(squashed(senses), deterministic=True)[0]

    print("trained", evaluate(trained, guild=given.guild)["score"], flush=True)
    for name in ("greedy", "random", "still"):
        print(name, evaluate(name, guild=given.guild)["score"], flush=True)


if __name__ == "__main__":
    main()
