"""social-v1: rounds of talk, a turn each, then a secret vote, until one player is left."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...common.errors import brief
from .conversations import Conversations
from .game import COUNCIL, DONE, VOTED_OUT, Choices, Game, IllegalMove, derived, whole
from .kernel import NOBODY, elect
from .settings import Social

MAX_SPEECH = 180  # characters
TARGETED = ("invite", "join", "decline", "request", "admit", "deny", "propose_exclusion", "agree", "reject")
KINDS = ("pass", "say", "leave", *TARGETED)


class Deed(NamedTuple):
    day: int
    round: int
    player: int
    action: dict[str, Any]
    present: list[int]  # the conversation that it was done in


class SocialGame(Game):
    settings: Social
    secret_ballot = True

    def __init__(self, settings: Social, seed: int) -> None:
        super().__init__(settings, seed)
        self.day = 0
        self._deeds: list[Deed] = []  # of this day
        self._earlier: list[list[dict[str, Any]]] = []  # those of each day before, as a frame gives them
        self._heard: list[list[Deed]] = [[] for _ in self.players]
        self._begin_day()

    @property
    def round(self) -> int:
        return min(len(self._deeds) // len(self._order) + 1, self.settings.rounds)

    @property
    def active(self) -> list[int]:
        return [self._order[len(self._deeds) % len(self._order)]] if self.phase == "talk" else super().active

    def step(self, actions: Choices) -> None:
        """The action of the player whose turn it is may also come by itself."""
        bare = isinstance(actions, Mapping) and any(isinstance(key, str) for key in actions)
        super().step(dict.fromkeys(self.active, actions) if bare else actions)

    def observations(self) -> list[Any]:
        return [None if self.fates[player] else self._observation(player) for player in self.players]

    def legal_actions(self, player: int) -> list[dict[str, Any]]:
        """Each can be played as it stands."""
        if self.phase != "talk" or player not in self.active:
            return []
        legal: list[dict[str, Any]] = [{"type": "pass"}]
        if len(self.talk.circles[player].members) > 1:
            legal += [{"type": "say", "text": "Hello."}, {"type": "leave"}]
        return legal + [{"type": kind, "target": to} for kind, each in self.talk.options(player).items() for to in each]

    def checked(self, player: int, action: Any) -> dict[str, Any]:
        if not isinstance(action, Mapping) or not isinstance(action.get("type"), str):
            raise IllegalMove(player, f"must choose a dict such as {{'type': 'pass'}}, not {brief(action)}")
        kind = re.sub("[ -]", "_", action["type"].strip().lower())
        if kind not in KINDS:
            raise IllegalMove(player, f"must choose a type from {', '.join(KINDS)}, not {brief(action['type'])}")
        takes = ("type", "text" if kind == "say" else "target" if kind in TARGETED else "type")
        if extra := [key for key, value in action.items() if key not in takes and value is not None]:
            raise IllegalMove(player, f"gave {brief(extra[0])} with {kind}, which takes no such field")
        legal = [each for each in self.legal_actions(player) if each["type"] == kind]
        if not legal:
            kinds = dict.fromkeys(each["type"] for each in self.legal_actions(player))
            raise IllegalMove(player, f"cannot {kind} now; it may {', '.join(kinds)}")
        if kind == "say":
            return {"type": kind, "text": _speech(player, action.get("text"))}
        if action.get("target") is None and len(legal) == 1:
            return legal[0]
        if (target := whole(action.get("target"))) not in (targets := [each["target"] for each in legal]):
            raise IllegalMove(player, f"must {kind} with a target from {targets}, not {brief(action.get('target'))}")
        return {"type": kind, "target": target}

    def _begin_day(self) -> None:
        if self.day:
            self._earlier.append(self._todays_deeds())
        self.day, self.phase, self._deeds = self.day + 1, "talk", []
        self._order = sorted(self.living, key=lambda player: derived(self.seed, "turn", self.day, player))
        self.talk = Conversations(self.living)

    def _move(self, actions: dict[int, Any]) -> None:
        [(player, action)] = actions.items()
        deed = Deed(self.day, self.round, player, action, sorted(self.talk.circles[player].members))
        self._deeds.append(deed)
        self.tick += 1
        if action["type"] == "say":
            for listener in deed.present:
                self._heard[listener].append(deed)
        self.talk.do(player, action["type"], action.get("target", player))
        if len(self._deeds) == self.settings.rounds * len(self._order):
            self.phase, self.talk = COUNCIL, Conversations(self.living)

    def _eliminate(self, ballots: list[int | None]) -> int:
        marks = np.array([NOBODY if ballot is None else ballot for ballot in ballots], np.int64)
        eliminated = elect(self.seed, self.tick, marks, 0)
        self.fates[eliminated] = VOTED_OUT
        if len(self.living) > 1:
            self._begin_day()
        else:
            [self.winner], self.phase = self.living, DONE
            self.rewards[self.winner] = 1.0
        return eliminated

    def _observation(self, player: int) -> dict[str, Any]:
        heard = [
            {"day": day, "round": number, "speaker": speaker, "text": action["text"], "present": list(present)}
            for day, number, speaker, action, present in self._heard[player]
        ]
        return {
            "id": player,
            "day": self.day,
            "round": self.round,
            "phase": self.phase,
            "living": self.living,
            **self.talk.known_to(player),
            "heard": heard,
            "councils": self.councils(),
            "legal_actions": self.legal_actions(player),
        }

    def _todays_deeds(self) -> list[dict[str, Any]]:
        return [{"player": deed.player, "present": list(deed.present)} | deed.action for deed in self._deeds]

    def _picture(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        scenery = {"day": self.day, "round": self.round, "deeds": self._todays_deeds(), "earlier": list(self._earlier)}
        return scenery | self.talk.everything(), [{} for _ in self.players]


def _speech(player: int, text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise IllegalMove(player, f"must say a text of 1 to {MAX_SPEECH} characters, not {brief(text)}")
    if len(text) > MAX_SPEECH:
        raise IllegalMove(player, f"may say at most {MAX_SPEECH} characters, not {len(text):,}")
    return text.encode(errors="replace").decode()  # half an emoji, as JavaScript's slice leaves, is not text
