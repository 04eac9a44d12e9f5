"""Multi-agent worlds for your own agents. docs/environments.md describes them."""

import importlib.util
from collections.abc import Callable, Iterable
from typing import Any

from ..common.installation import how_to_get
from .batch import Batch
from .environment import Environment

__all__ = ["Batch", "Environment", "evaluate", "gym_env", "parallel_env", "vector_env"]


def parallel_env(id: str, **settings: Any) -> Any:
    """A PettingZoo `ParallelEnv` or, for social-v1, whose players take turns, an `AECEnv`."""
    _need("pettingzoo")
    from .pettingzoo_env import zoo_env

    return zoo_env(id, settings)


def gym_env(id: str, seat: int = 0, others: str | Callable[..., Any] = "greedy", **settings: Any) -> Any:
    """One seat as a Gymnasium `Env`. `others` is "greedy", "random", or a `create_agent` of synchronous agents."""
    _need("gymnasium")
    from .single_seat import SingleSeat

    return SingleSeat(id, seat, others, **settings)


def vector_env(id: str, worlds: int, **settings: Any) -> Any:
    """Every seat of this many worlds of lagoon-v1 as one Gymnasium `VectorEnv`, in which each life is an episode."""
    _need("gymnasium")
    from .lives import Lives

    return Lives(id, worlds, **settings)


def evaluate(policy: Callable[..., Any] | str, seeds: Iterable[int] = range(30), **settings: Any) -> dict[str, Any]:
    """A policy's scores in lagoon-v1, each with its interval, by default in the test pool.

    It is "still", "random", "greedy", or a function from a row of senses for each creature to a row of muscles.
    """
    from . import evaluation

    return evaluation.evaluate(policy, seeds, settings)


def _need(library: str) -> None:
    if not importlib.util.find_spec(library):
        raise ImportError(f"This needs {library}, from {how_to_get('rl')}", name=library)
