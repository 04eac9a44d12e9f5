"""The environments' speed on one core, through the public interfaces and with observations."""

import time
import timeit
from typing import Any

import numpy as np

from ...envs import Batch, Environment
from ...habitats.survival.lagoon import Episode
from ...habitats.survival.settings import Lagoon
from .trial import Figures, Trial

_WORLDS = 256
_LAGOONS, _SEATS = 8, 32
_ROUND = 50  # ticks


def measure(trial: Trial) -> Figures:
    batches = {env: _batch_rate(env, trial) for env in ("legacy-v1", "island-v1", "survival-v2")}
    single = _single_rate("survival-v2", trial)
    for env, rate in batches.items():
        yield f"{env}: a batch of {_WORLDS}", "agent-steps/s", rate
    yield "survival-v2: one Environment", "agent-steps/s", single
    yield "survival-v2: a batch, over one Environment", "ratio", batches["survival-v2"] / single
    yield "limit: a batch, over copying the lists alone", "ratio", batches["survival-v2"] / _copying_rate("survival-v2")
    yield from _lagoons(trial)


def _lagoons(trial: Trial) -> Figures:
    """Every seat is kept filled. Worlds with no seats are timed in step, as a batch must go, and each by itself."""
    name = f"lagoon-v1: {_LAGOONS * _SEATS} seats"
    settings: dict[str, Any] = {"players": _SEATS, "opponents": 300 if trial.quick else "young"}
    batch = Batch("lagoon-v1", _LAGOONS, trial.seed, reseat=True, **settings)
    episodes = [Episode(Lagoon(**settings), trial.seed + number) for number in range(_LAGOONS)]
    in_step, apart = ([episode.begin().sim for episode in episodes] for _ in range(2))
    actions = np.random.default_rng(trial.seed).uniform(-3, 3, (_ROUND, _LAGOONS, _SEATS, 3))
    batch.step(actions[0])
    steps, spent = 0, np.zeros(3)
    for _ in range(1 if trial.quick else 10):
        times = [time.perf_counter()]
        steps += sum(int(batch.step(each)["active"].sum()) for each in actions)
        times.append(time.perf_counter())
        for sim in in_step * _ROUND:
            sim.step(1)
        times.append(time.perf_counter())
        for sim in apart:
            sim.step(_ROUND)
        spent += np.diff([*times, time.perf_counter()])
    yield name, "agent-steps/s", steps / float(spent[0])
    yield f"{name}, over the same worlds in step with none", "ratio", float(spent[0] / spent[1])
    yield f"{name}, over those worlds run {_ROUND} ticks at a time", "ratio", float(spent[0] / spent[2])


def _copying_rate(id: str) -> float:
    """An `Environment` owes each agent a list of its own, so it cannot be quicker than this."""
    observation, times = Environment(id, 0).reset()["observations"][0], 100_000
    return times / timeit.timeit(observation.copy, number=times)


def _batch_rate(env: str, trial: Trial) -> float:
    """Only living players' moves count. The time is all of `step`: checks, councils, new episodes and observations."""
    batch, random = Batch(env, _WORLDS, trial.seed), np.random.default_rng(trial.seed)
    state = batch.step(np.zeros_like(batch.reset()["active"], int))
    steps, spent = 0, 0.0
    while spent < trial.seconds / 3:
        active, council = state["active"], state["council"][:, None]
        # Everyone votes for the first living player, who votes for the last.
        first, last = active.argmax(1)[:, None], active.shape[1] - 1 - active[:, ::-1].argmax(1)[:, None]
        votes = 5 + np.where(np.arange(active.shape[1]) == first, last, first)
        actions = np.where(council, votes, random.integers(5, size=active.shape))
        started = time.perf_counter()
        state = batch.step(actions)
        spent += time.perf_counter() - started
        steps += int((active & ~council).sum())
    return steps / spent


def _single_rate(id: str, trial: Trial) -> float:
    env, random = Environment(id, trial.seed), np.random.default_rng(trial.seed)
    state, steps, spent = env.reset(), 0, 0.0
    while spent < trial.seconds / 3:
        actions = dict(zip(state["active"], random.integers(5, size=env.agent_count).tolist(), strict=False))
        started = time.perf_counter()
        state = env.reset() if state["done"] else env.step(actions)
        spent += time.perf_counter() - started
        steps += len(actions)
    return steps / spent
