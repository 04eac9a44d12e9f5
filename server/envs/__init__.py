"""Multi-agent worlds for your own agents. docs/environments.md describes them."""

import importlib.util
from collections.abc import Callable
from typing import Any

from ..common.installation import how_to_get
from .batch import Batch
from .environment import Environment

__all__ = ["Batch", "Environment", "gym_env", "parallel_env"]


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


def _need(library: str) -> None:
    if not importlib.util.find_spec(library):
        raise ImportError(f"This needs {library}, from {how_to_get('rl')}", name=library)
