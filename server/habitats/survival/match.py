"""An episode with agents in its seats. Each is told only what its own player knows."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from ...common.errors import InputError
from .game import COUNCIL, IllegalMove, derived
from .games import new_game, shape_of
from .settings import Settings, config_of

Calls = Mapping[int, dict[str, Any]]  # by player: the arguments, in order

EXAMPLES = ("random", "greedy")


def example(name: str) -> Callable[..., Any]:
    """The `create_agent` of one of the files that people are shown."""
    create: Callable[..., Any] = importlib.import_module(f"terrarium.examples.{name}_agent").create_agent
    return create


class Team(Protocol):
    """The players that one agent's code holds."""

    name: str

    def call(self, method: str, calls: Calls, tick: int) -> dict[int, Any]:
        """Each player's answer. `create` makes a player's object, and answers whether that learns."""


class InProcessTeam:
    """Agents that run in this process."""

    def __init__(self, name: str, create: Callable[..., Any] | None = None) -> None:
        self.name, self._create = name, create or example(name)
        self._agents: dict[int, Any] = {}

    def call(self, method: str, calls: Calls, tick: int) -> dict[int, Any]:
        if method == "create":
            self._agents = {player: self._create(*given.values()) for player, given in calls.items()}
            return {player: hasattr(agent, "learn") for player, agent in self._agents.items()}
        return {player: getattr(self._agents[player], method)(*given.values()) for player, given in calls.items()}


class Match:
    """The teams take the seats in turn. A seat whose team is None is for the caller to play."""

    def __init__(self, settings: Settings, seed: int, teams: Sequence[Team | None], agent_seed: int | None = None):
        self.game = game = new_game(settings, seed)
        self.agent_seed = derived(seed, "agents") if agent_seed is None else agent_seed
        self.state = game.transition()
        self.returns = [0.0 for _ in game.players]
        self._teams = [teams[player % len(teams)] for player in game.players]
        self._unreported = [0.0 for _ in game.players]  # reward since the player last acted
        self._lessons: dict[int, dict[str, Any]] = {}  # learners' choices whose outcome is still to come
        births = {
            player: {"id": player, "seed": derived(self.agent_seed, player), "observationShape": shape_of(settings)}
            for player in game.players
        }
        self._learners = {player for player, learns in self._call("create", births).items() if learns}

    @property
    def names(self) -> list[str]:
        return [team.name if team else "" for team in self._teams]

    def choose(self) -> dict[int, Any]:
        """Ask the agents whose turn it is."""
        game, views = self.game, self.state["observations"]
        if game.phase == COUNCIL:
            return self._call(
                "vote", {one: {"candidates": game.candidates(one), "councils": game.councils()} for one in game.active}
            )
        calls = {
            one: {"observation": views[one], "reward": self._unreported[one], "tick": game.tick} for one in game.active
        }
        for player in calls:
            self._unreported[player] = 0.0
        return self._call("act", calls)

    def play(self, choices: Mapping[int, Any]) -> None:
        game, before = self.game, self.state
        try:
            (game.vote if game.phase == COUNCIL else game.step)(choices)
        except IllegalMove as illegal:
            if (team := self._teams[illegal.player]) is None:
                raise
            call = f"{'vote' if game.phase == COUNCIL else 'act'}() at tick {game.tick}"
            raise InputError(
                f"{team.name}, as player {illegal.player}, broke the rules in {call}: it {illegal.complaint}."
            ) from None
        self.state = game.transition()
        for player in self._learners.intersection(choices):
            seen = before["observations"][player]
            self._lessons[player] = {"observation": seen, "action": choices[player], "reward": 0.0}
            self._lessons[player] |= {"phase": before["phase"], "tick": before["tick"]}
        for player, reward in enumerate(game.rewards):
            self.returns[player] += reward
            self._unreported[player] += reward
        self._teach()

    def result(self) -> dict[str, Any]:
        game, config = self.game, config_of(self.game.settings)
        if "laws" in config:
            config["laws"] = [law.name for law in config["laws"]]
        return {
            "env": game.settings.env,
            "version": int(game.settings.env.rpartition("-v")[2]),
            "config": config,
            "seed": game.seed,
            "agentSeed": self.agent_seed,
            "agents": self.names,
            "steps": game.tick,
            "returns": list(self.returns),
            "winner": game.winner,
            "fates": [fate or ("won" if one == game.winner else "survived") for one, fate in enumerate(game.fates)],
            "councils": game.councils(),
        } | game.score()

    def _teach(self) -> None:
        """A choice's outcome is known when its player must choose again, or has finished."""
        state, calls = self.state, {}
        for player, lesson in sorted(self._lessons.items()):
            lesson["reward"] += state["rewards"][player]
            ends = {name: state[name][player] for name in ("terminated", "truncated")}
            if (done := any(ends.values())) or player in state["active"]:
                outcome = {"next_observation": state["observations"][player], **ends, "done": done}
                outcome |= {"info": state["infos"][player]} if "infos" in state else {}
                calls[player] = {"transition": self._lessons.pop(player) | outcome}
        self._call("learn", calls)

    def _call(self, method: str, calls: Calls) -> dict[int, Any]:
        answers: dict[int, Any] = {}
        for team in dict.fromkeys(self._teams):
            if team and (own := {player: given for player, given in calls.items() if self._teams[player] is team}):
                answers |= team.call(method, own, self.game.tick)
        return answers
