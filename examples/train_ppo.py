"""Train one policy for all eight seats of survival-v2 with PPO, and compare it with the example agents.

It needs the rl extra, and `pip install stable-baselines3 supersuit`.
"""

import argparse
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np
import supersuit
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.utils import set_random_seed

from terrarium.envs import Environment, parallel_env
from terrarium.examples import greedy_agent, random_agent

ENV = "survival-v2"
COPIES = 8
TEST_SEEDS = range(1000, 1100)


def train(steps: int) -> PPO:
    seats = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(parallel_env(ENV)))
    worlds = supersuit.concat_vec_envs_v1(seats, COPIES, base_class="stable_baselines3")
    worlds.venv.reset(seed=0)  # later episodes follow from this; PPO(seed=…) calls a method that SuperSuit lacks
    set_random_seed(0)
    return PPO("MlpPolicy", worlds, n_steps=128, batch_size=512, n_epochs=4, learning_rate=1e-3).learn(steps)


class Trained:
    def __init__(self, model: PPO) -> None:
        self.model = model

    def act(self, observation: list[float], reward: float, tick: int) -> int:
        return int(self.model.predict(np.array(observation))[0])


def mean_return(create_agent: Callable[..., Any], seed: int) -> float:
    """Of one episode, with such an agent in every seat."""
    env = Environment(ENV, seed)
    agents = [
        create_agent(seat, seed * env.agent_count + seat, env.observation_shape) for seat in range(env.agent_count)
    ]
    state = env.reset()
    total = 0.0
    while not state["done"]:
        views, rewards = state["observations"], state["rewards"]
        state = env.step({me: agents[me].act(views[me], rewards[me], state["tick"]) for me in state["active"]})
        total += sum(state["rewards"])
    return total / env.agent_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="counted over all seats")
    torch.set_num_threads(1)  # the network is too small to gain from more
    model = train(parser.parse_args().steps)
    players: dict[str, Callable[..., Any]] = {
        "random": random_agent.create_agent,
        "greedy": greedy_agent.create_agent,
        "trained": lambda *_: Trained(model),
    }
    for name, create_agent in players.items():
        returns = [mean_return(create_agent, seed) for seed in TEST_SEEDS]
        error = statistics.stdev(returns) / len(returns) ** 0.5
        print(f"{name}: mean return {statistics.fmean(returns):.1f} ± {error:.1f}")


if __name__ == "__main__":
    main()
