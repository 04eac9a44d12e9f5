"""What every environment's episode has in common: its phases, its checks, and the transition that it reports."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ...common.errors import InputError, brief
from .settings import Settings, config_of

Transition: TypeAlias = dict[str, Any]
Choices: TypeAlias = Sequence[Any] | Mapping[Any, Any] | np.ndarray[Any, Any]  # by player

COUNCIL, DONE = "council", "done"
VOTED_OUT = "voted out"


class IllegalMove(InputError):
    """One player's action or ballot is against the rules."""

    def __init__(self, player: int, complaint: str) -> None:
        super().__init__(player, complaint)
        self.player, self.complaint = player, complaint

    def __str__(self) -> str:
        return f"Player {self.player} {self.complaint}."


def derived(seed: int, *purpose: object) -> int:
    """Another seed, small enough for any language's generator."""
    return int.from_bytes(hashlib.sha256(repr((seed, *purpose)).encode()).digest()[:4]) >> 1


def whole(value: object) -> int | None:
    """The value if it is an integer, Python's or numpy's. True and False are not."""
    if isinstance(value, np.ndarray) and value.shape == ():
        value = value.item()
    return int(value) if isinstance(value, int | np.integer) and not isinstance(value, bool) else None


class Game:
    """One episode. `step` and `vote` check every player's choice before anything changes."""

    secret_ballot = False

    def __init__(self, settings: Settings, seed: int) -> None:
        self.settings, self.seed = settings, seed
        self.players = range(settings.players)
        self.tick, self.phase = 0, "move"
        self.fates: list[str | None] = [None for _ in self.players]  # how each one left, if it has
        self.rewards = [0.0 for _ in self.players]
        self.winner: int | None = None
        self._councils: list[tuple[int, list[int | None], int]] = []  # the tick, the ballots, and who went

    @property
    def living(self) -> list[int]:
        return [player for player, fate in enumerate(self.fates) if fate is None]

    @property
    def active(self) -> list[int]:
        """Those who must choose now."""
        return [] if self.phase == DONE else self.living

    def step(self, actions: Choices) -> None:
        if self.phase == COUNCIL:
            raise InputError("A council is sitting: call vote(), not step().")
        chosen = self._choices(actions, "action")
        self._move({player: self.checked(player, action) for player, action in chosen.items()})

    def vote(self, targets: Choices) -> None:
        if self.phase not in (COUNCIL, DONE):
            raise InputError(f"No council is sitting: the phase is {self.phase!r}, so call step(), not vote().")
        chosen = self._choices(targets, "ballot")
        for player, target in chosen.items():
            if whole(target) not in (candidates := self.candidates(player)):
                raise IllegalMove(
                    player, f"must vote for another living player, one of {candidates}, not {brief(target)}"
                )
        ballots = [whole(chosen.get(player)) for player in self.players]
        self._councils.append((self.tick, ballots, self._eliminate(ballots)))

    def candidates(self, voter: int) -> list[int]:
        return [player for player in self.living if player != voter]

    def councils(self, unsealed: bool = False) -> list[dict[str, Any]]:
        """What everyone knows of past councils; `unsealed`, also what a secret ballot hides."""
        return [
            {"tick": tick, "tally": [ballots.count(player) for player in self.players], "eliminated": eliminated}
            | ({"votes": list(ballots)} if unsealed or not self.secret_ballot else {})
            for tick, ballots, eliminated in self._councils
        ]

    def transition(self) -> Transition:
        done = self.phase == DONE
        terminated = [fate is not None for fate in self.fates]
        if self.winner is not None:
            terminated[self.winner] = True
        return {
            "observations": self.observations(),
            "rewards": list(self.rewards),
            "terminated": terminated,
            "truncated": [not ended for ended in terminated] if done else [False] * len(terminated),
            "done": done,
            "phase": self.phase,
            "tick": self.tick,
            "active": self.active,
            "candidates": self.living if self.phase == COUNCIL else [],
            "councils": self.councils() if self._councils else [],
            "winner": self.winner,
        }

    def frame(self) -> dict[str, Any]:
        scenery, bodies = self._picture()
        return scenery | {
            "env": self.settings.env,
            "config": config_of(self.settings),
            "seed": self.seed,
            "tick": self.tick,
            "phase": self.phase,
            "winner": self.winner,
            "councils": self.councils(unsealed=True),
            "players": [
                {"id": player, "alive": fate is None, "fate": fate} | body
                for player, (fate, body) in enumerate(zip(self.fates, bodies, strict=True))
            ],
        }

    def score(self) -> dict[str, Any]:
        """Beyond the returns, where an environment has a yardstick."""
        return {}

    def _choices(self, given: Choices, what: str) -> dict[int, Any]:
        """The active players' choices. Those of players who are out are ignored, and one who waits must have None."""
        count, active = len(self.players), self.active
        if self.phase == DONE:
            raise InputError("The episode is over: call reset().")
        if isinstance(given, Mapping):
            if strangers := [key for key in given if whole(key) not in self.players]:
                raise InputError(f"There is no player {brief(strangers[0])}: ids run from 0 to {count - 1}.")
            given = [given.get(player) for player in self.players]
        if not (isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim)):
            raise InputError(f"Expected a list of {count} {what}s, one for each player, not {brief(given)}.")
        if len(given) != count:
            raise InputError(f"Expected {count} {what}s, with None for each inactive seat, not {len(given)}.")
        for player, choice in enumerate(given):
            if choice is not None and player not in active and not self.fates[player]:
                why = f"must wait for player {active[0]}'s turn to end"
                raise IllegalMove(player, f"{why}, so its {what} must be None, not {brief(choice)}")
        return {player: given[player] for player in active}

    # Each environment supplies the rest.

    def observations(self) -> list[Any]:
        raise NotImplementedError

    def checked(self, player: int, action: Any) -> Any:
        """The action in its plain form, or a `IllegalMove`."""
        raise NotImplementedError

    def _move(self, actions: dict[int, Any]) -> None:
        raise NotImplementedError

    def _eliminate(self, ballots: list[int | None]) -> int:
        """Returns who went."""
        raise NotImplementedError

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """What a frame shows of the world, and of each player."""
        raise NotImplementedError
