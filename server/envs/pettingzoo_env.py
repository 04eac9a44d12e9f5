"""The environments as PettingZoo knows them."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import AECEnv, ParallelEnv

from ..common.errors import InputError, unknown
from ..habitats.survival.game import COUNCIL, Transition
from ..habitats.survival.settings import Social, make_settings
from .environment import Environment
from .picture import RENDER_MODES, checked_mode, picture
from .spaces import Codec, Space, codec_for

ByAgent = dict[str, Any]


def zoo_env(id: str, settings: dict[str, Any]) -> Any:
    seed, render_mode = settings.pop("seed", None), settings.pop("render_mode", None)
    checked = make_settings(id, settings)
    wrapper = Turns if isinstance(checked, Social) else Together
    return wrapper(Environment(id, seed, **settings), codec_for(checked), checked_mode(render_mode))


class _Table:
    """What both of PettingZoo's interfaces ask for."""

    def __init__(self, env: Environment, codec: Codec, render_mode: str | None) -> None:
        self.metadata = {"name": env.id, "render_modes": RENDER_MODES}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{player}" for player in range(env.agent_count)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: codec.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: codec.action_space() for agent in self.possible_agents}
        self._env, self._codec = env, codec
        self._ids = {agent: player for player, agent in enumerate(self.possible_agents)}
        self._state: Transition = {}

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Any:
        return self._codec.observation(self._state, self._ids[agent])

    def render(self) -> str | None:
        return picture(self._env.frame()) if self.render_mode else None

    def score(self) -> dict[str, Any]:
        return self._env.score()

    def close(self) -> None:
        """It holds nothing but memory, and trainers reset what they have closed."""

    def _begin(self, seed: int | None) -> None:
        self._state, self.agents = self._env.reset(seed), list(self.possible_agents)

    def _expect_episode(self) -> None:
        if not self.agents:
            raise InputError("No episode is under way: call reset().")

    def _play(self, choices: dict[int, Any]) -> None:
        self._state = (self._env.vote if self._state["phase"] == COUNCIL else self._env.step)(choices)

    def _column(self, name: str) -> ByAgent:
        return {agent: self._state[name][self._ids[agent]] for agent in self.agents}

    def _infos(self, illegal: Mapping[str, bool]) -> ByAgent:
        return {
            agent: self._codec.info(self._state, self._ids[agent]) | {"illegal": illegal.get(agent, False)}
            for agent in self.agents
        }


class Together(_Table, ParallelEnv):  # type: ignore[misc]
    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        self._begin(seed)
        return {agent: self.observe(agent) for agent in self.agents}, self._infos({})

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Actions of agents that have finished are ignored, as vectorising wrappers send them."""
        if self._state and not self.agents and not actions:  # SuperSuit's black_death steps once more at the end
            return {}, {}, {}, {}, {}
        self._expect_episode()
        for agent in actions:
            if agent not in self._ids:
                raise unknown("agent", agent, self._ids)
        choices, illegal = {}, {}
        for agent in self.agents:
            player = self._ids[agent]
            choices[player], illegal[agent] = self._codec.choice(self._state, player, actions.get(agent))
        self._play(choices)
        observations, infos = {agent: self.observe(agent) for agent in self.agents}, self._infos(illegal)
        rewards, terminated, truncated = map(self._column, ("rewards", "terminated", "truncated"))
        self.agents = [agent for agent in self.agents if not terminated[agent] and not truncated[agent]]
        return observations, rewards, terminated, truncated, infos


class Turns(_Table, AECEnv):  # type: ignore[misc]
    """Ballots are cast one by one, and stay sealed until the last."""

    def reset(self, seed: int | None = None, options: object = None) -> None:
        self._begin(seed)
        self._choices: dict[int, Any] = {}
        self._illegal: dict[str, bool] = {}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._take_stock()

    def step(self, action: Any) -> None:
        self._expect_episode()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        choice, illegal = self._codec.choice(self._state, self._ids[agent], action)
        choices = self._choices | {self._ids[agent]: choice}
        if len(choices) == len(self._state["active"]):
            self._play(choices)
            choices = {}
        self._choices, self._illegal[agent], self._cumulative_rewards[agent] = choices, illegal, 0.0
        self._take_stock()

    def _take_stock(self) -> None:
        self.rewards, self.terminations, self.truncations = map(self._column, ("rewards", "terminated", "truncated"))
        self.infos = self._infos(self._illegal)
        waiting = [player for player in self._state["active"] if player not in self._choices]
        self.agent_selection: str = self.possible_agents[waiting[0] if waiting else self._state["winner"]]
        self._accumulate_rewards()
        self._deads_step_first()
