"""Each environment's observations and actions as Gymnasium spaces, for both libraries' wrappers.

Their tests and many trainers ignore masks, so an action that is in the space but not legal now has a stand-in:
waiting, passing, or a vote for the next living player.
"""

import copy
import re
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..common.errors import InputError, brief
from ..habitats.survival.game import COUNCIL, Transition, whole
from ..habitats.survival.games import shape_of
from ..habitats.survival.kernel import MOVES
from ..habitats.survival.settings import Island, Lagoon, Settings, Social, Terrarium
from ..habitats.survival.social import TARGETED
from ..sim.brain.layout import MUSCLES, SENSES
from ..sim.knobs import KNOBS

Space = gymnasium.spaces.Space[Any]
Box, Discrete = gymnasium.spaces.Box, gymnasium.spaces.Discrete

_LOUDEST = max(KNOBS["senses.foodGain"].high, KNOBS["senses.threatGain"].high)  # a law's senses reach as far


class Codec:
    """As it stands, for the grid worlds that have no council."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.players = settings, settings.players

    def observation_space(self) -> Space:
        return Box(0, 1, (int(np.prod(shape_of(self.settings) or ())),), np.float32)

    def action_space(self) -> Space:
        return Discrete(MOVES)

    def observation(self, state: Transition, player: int) -> Any:
        return np.array(state["observations"][player], np.float32)

    def info(self, state: Transition, player: int) -> dict[str, Any]:
        return {"phase": state["phase"], "tick": state["tick"]} | (state["infos"][player] if "infos" in state else {})

    def choice(self, state: Transition, player: int, action: Any) -> tuple[Any, bool]:
        """What to play, and whether that is a stand-in."""
        return action, False


class TerrariumCodec(Codec):
    def observation_space(self) -> Space:
        return Box(-1.01, _LOUDEST, (SENSES,), np.float32)  # the clock overshoots by a hair

    def action_space(self) -> Space:
        return Box(-Terrarium.strongest, Terrarium.strongest, (MUSCLES,), np.float32)


class LagoonCodec(Codec):
    settings: Lagoon

    def observation_space(self) -> Space:
        return Box(-_LOUDEST, _LOUDEST, (*self._rows(), len(self.settings.anatomy.senses)), np.float32)

    def action_space(self) -> Space:
        return Box(-Lagoon.strongest, Lagoon.strongest, (*self._rows(), len(self.settings.anatomy.muscles)), np.float32)

    def _rows(self) -> tuple[int, ...]:
        return ()


class LineCodec(LagoonCodec):
    """A row for as many creatures as the world has room for. The members come first, and the rest is zeros."""

    def observation(self, state: Transition, player: int) -> Any:
        rows = np.zeros((*self._rows(), len(self.settings.anatomy.senses)), np.float32)
        if members := state["observations"][player]:
            rows[: len(members)] = members
        return rows

    def choice(self, state: Transition, player: int, action: Any) -> tuple[Any, bool]:
        is_rows = isinstance(action, list | tuple) or np.ndim(action) > 0
        return action[: state["infos"][player]["members"]] if is_rows else action, False

    def _rows(self) -> tuple[int, ...]:
        return (self.settings.anatomy.most_members,)


class IslandCodec(Codec):
    """The moves, then a vote for each player."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.moves = self._moves()
        self.size = len(self.moves) + self.players

    def observation_space(self) -> Space:
        mask = Box(0, 1, (self.size,), np.int8)
        return gymnasium.spaces.Dict({"observation": self._view_space(), "action_mask": mask})

    def action_space(self) -> Space:
        return Discrete(self.size)

    def observation(self, state: Transition, player: int) -> Any:
        return {"observation": self._view(state, player), "action_mask": self._mask(state, player)}

    def info(self, state: Transition, player: int) -> dict[str, Any]:
        return super().info(state, player) | {"councils": copy.deepcopy(state["councils"])}

    def choice(self, state: Transition, player: int, action: Any) -> tuple[Any, bool]:
        if (number := whole(action)) is None or not 0 <= number < self.size:
            raise InputError(f"Player {player} must choose an action from 0 to {self.size - 1}, not {brief(action)}.")
        legal = bool(self._mask(state, player)[number])
        if state["phase"] != COUNCIL:
            return self.moves[number if legal else 0], not legal
        following = min(state["candidates"], key=lambda other: (other - player - 1) % self.players)
        return number - len(self.moves) if legal else following, not legal

    def _mask(self, state: Transition, player: int) -> NDArray[np.int8]:
        mask = np.zeros(self.size, np.int8)
        if player not in state["active"]:
            mask[0] = 1  # an empty mask cannot be sampled from
        elif state["phase"] == COUNCIL:
            mask[[len(self.moves) + other for other in state["candidates"] if other != player]] = 1
        else:
            mask[: len(self.moves)] = self._legal_moves(state, player)
        return mask

    def _moves(self) -> list[Any]:
        return list(range(MOVES))

    def _legal_moves(self, state: Transition, player: int) -> list[bool]:
        return [True] * MOVES

    def _view_space(self) -> Space:
        return super().observation_space()

    def _view(self, state: Transition, player: int) -> Any:
        return super().observation(state, player)


class SocialCodec(IslandCodec):
    """Pass, leave, each targeted action for each player, naming each player aloud, then the votes.

    A dict is played as it stands, and `info["observation"]` has the words that were heard.
    """

    settings: Social
    _ROWS = 13  # of a view, before those of who has named whom

    def info(self, state: Transition, player: int) -> dict[str, Any]:
        return super().info(state, player) | {"observation": copy.deepcopy(state["observations"][player])}

    def choice(self, state: Transition, player: int, action: Any) -> tuple[Any, bool]:
        if isinstance(action, dict) and state["phase"] != COUNCIL:
            return action, False
        return super().choice(state, player, action)

    def _moves(self) -> list[Any]:
        everyone = range(self.players)
        return [
            {"type": "pass"},
            {"type": "leave"},
            *({"type": kind, "target": target} for kind in TARGETED for target in everyone),
            *({"type": "say", "text": f"Let's vote out {target}."} for target in everyone),
        ]

    def _legal_moves(self, state: Transition, player: int) -> list[bool]:
        legal = {(each["type"], each.get("target")) for each in state["observations"][player]["legal_actions"]}
        return [(move["type"], move.get("target")) in legal for move in self.moves]

    def _view_space(self) -> Space:
        return Box(0, 1, ((self._ROWS + self.players) * self.players + 2,), np.float32)

    def _view(self, state: Transition, player: int) -> Any:
        rows, seen = np.zeros((self._ROWS + self.players, self.players), np.float32), state["observations"][player]
        if seen is None:
            return np.zeros(rows.size + 2, np.float32)
        conversation = seen["conversation"] or {"members": [], "excluded": []}
        invitations, requests, proposals = seen["invitations"], seen["requests"], seen["proposals"]
        marked = (
            [player],
            seen["living"],
            conversation["members"],
            conversation["excluded"],
            [each["from"] for each in invitations if each["to"] == player],
            [each["to"] for each in invitations if each["from"] == player],
            [each["from"] for each in requests if each["from"] != player],
            [each["to"] for each in requests if each["from"] == player],
            [each["target"] for each in proposals],
        )
        for row, players in zip(rows, marked, strict=False):
            row[players] = 1
        for proposal in proposals:
            rows[9:11, proposal["target"]] = [len(proposal[side]) / self.players for side in ("agreed", "rejected")]
        if tallies := [council["tally"] for council in seen["councils"]]:
            rows[11:13] = np.array([tallies[-1], np.mean(tallies, axis=0)]) / self.players
        for line in seen["heard"]:
            named = [int(number) for number in re.findall("[0-9]+", line["text"]) if int(number) < self.players]
            rows[self._ROWS + line["speaker"], named if line["day"] == seen["day"] else []] = 1
        clock = np.array([seen["round"] / self.settings.rounds, seen["phase"] == COUNCIL], np.float32)
        return np.concatenate([rows.ravel(), clock])


def codec_for(settings: Settings) -> Codec:
    if isinstance(settings, Lagoon):
        return LineCodec(settings) if settings.mode == "line" else LagoonCodec(settings)
    special: dict[type, type[Codec]] = {Island: IslandCodec, Social: SocialCodec, Terrarium: TerrariumCodec}
    return special.get(type(settings), Codec)(settings)
