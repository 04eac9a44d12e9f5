"""Every seat of a batch of lagoons as one Gymnasium `VectorEnv`, in which each life is an episode."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..habitats.survival.seats import INFO
from ..habitats.survival.settings import Lagoon, make_settings
from .batch import Arrays, Batch
from .lagoon_batch import checked_actions
from .spaces import codec_for


class Lives(VectorEnv[Any, Any, Any]):
    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, id: str, worlds: int, seed: int | None = None, **settings: Any) -> None:
        self._batch = Batch(id, worlds, seed, reseat=True, **settings)
        codec = codec_for(make_settings(id, settings))
        self._worlds, self.num_envs = int(worlds), int(worlds) * codec.players
        self.single_observation_space, self.single_action_space = codec.observation_space(), codec.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._next_seed: int | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Without a seed, it goes on to episodes that it has not played."""
        state = self._batch.reset(self._next_seed if seed is None else seed)
        super().reset(seed=seed)
        return self._views(state)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        given = checked_actions(actions, self.action_space.shape or (), Lagoon.strongest)
        state = self._batch.step(given.reshape(self._worlds, -1, given.shape[-1]))
        observations, infos = self._views(state)
        return observations, state["rewards"].ravel(), state["terminated"].ravel(), state["truncated"].ravel(), infos

    def _views(self, state: Arrays) -> tuple[Any, dict[str, Any]]:
        self._next_seed = (int(state["seed"].max()) + 1) % 2**53
        infos = {name: state[name].ravel() for name in INFO}
        known = {f"_{name}": np.ones(self.num_envs, bool) for name in INFO}
        return state["observations"].reshape(self.num_envs, -1), infos | known
