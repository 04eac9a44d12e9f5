"""One seat of an environment as Gymnasium knows it, with agents in the others."""

from collections import UserDict
from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from ..common.errors import InputError, brief, unknown
from ..common.numbers import checked_seed
from ..habitats.survival.game import whole
from ..habitats.survival.match import EXAMPLES, InProcessTeam, Match
from ..habitats.survival.settings import make_settings
from .picture import RENDER_MODES, checked_mode, picture
from .spaces import codec_for


class SingleSeat(gymnasium.Env[Any, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        env: str,
        seat: int,
        others: str | Callable[..., Any],
        seed: int | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self._settings = checked = make_settings(env, settings)
        if whole(seat) not in range(checked.players):
            raise InputError(f"The seat must be from 0 to {checked.players - 1}, not {brief(seat)}.")
        if not callable(others) and others not in list(EXAMPLES):
            raise unknown("example agent", others, EXAMPLES)
        team = InProcessTeam("Another seat's agent", others) if callable(others) else InProcessTeam(others)
        self._seat, self._teams = int(seat), [None if player == seat else team for player in range(checked.players)]
        self._codec = codec_for(checked)
        self._match: Match | None = None
        self._first_seed = None if seed is None else checked_seed(seed)
        self.observation_space, self.action_space = self._codec.observation_space(), self._codec.action_space()
        self.render_mode = checked_mode(render_mode)
        arguments = {"env": env, "seat": seat, "others": others, "seed": seed, "render_mode": render_mode} | settings
        self.spec = EnvSpec(f"terrarium/{checked.env}", f"{__name__}:SingleSeat", kwargs=arguments)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        seed, self._first_seed = self._first_seed if seed is None else checked_seed(seed), None
        super().reset(seed=seed)
        self._match = Match(self._settings, int(self.np_random.integers(2**53)) if seed is None else seed, self._teams)
        self._wait_for_turn(self._match)
        return self._view(self._match, False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        match, seat = self._match, self._seat
        if match is None or seat not in match.state["active"]:
            raise InputError("No episode is under way: call reset().")
        choice, illegal = self._codec.choice(match.state, seat, action)
        if not match.state["candidates"]:
            match.game.checked(seat, choice)  # before the others are asked, which would change them
        before = match.returns[seat]
        match.play(match.choose() | {seat: choice})
        self._wait_for_turn(match)
        (observation, info), state = self._view(match, illegal), match.state
        return observation, match.returns[seat] - before, state["terminated"][seat], state["truncated"][seat], info

    def render(self) -> Any:
        return picture(self._match.game.frame()) if self._match and self.render_mode else None

    def _wait_for_turn(self, match: Match) -> None:
        while not (match.state["done"] or match.state["terminated"][self._seat] or self._seat in match.state["active"]):
            match.play(match.choose())

    def _view(self, match: Match, illegal: bool) -> tuple[Any, dict[str, Any]]:
        info: dict[str, Any] = self._codec.info(match.state, self._seat) | {"illegal": illegal}
        if info.get("observation"):  # a vector env would merge plain dicts key by key, and fail where one has None
            info["observation"] = UserDict(info["observation"])
        return self._codec.observation(match.state, self._seat), info
