"""Episodes at a pace that a person can follow. A tick here is a beat: a move takes one, a speech or a vote several."""

import hashlib
import json
from collections import deque
from collections.abc import Hashable, Set
from dataclasses import dataclass
from typing import Any

from ...common.errors import InputError
from ...common.numbers import MAX_SEED
from ...live.habitat import Builder, Habitat
from ...saves import Save
from ...saves.cards import Summary
from ...saves.envelope import damaged
from .game import COUNCIL, DONE
from .match import InProcessTeam, Match
from .picture import picture
from .saving import ENGINE, KIND, RESULTS, from_save
from .settings import make_settings

_VERDICT, _ENDING = 5, 14  # beats


@dataclass(frozen=True)
class Moment:
    """An episode just after a move or a vote."""

    frame: dict[str, Any]
    agents: list[str]
    returns: list[float]

    @classmethod
    def of(cls, match: Match) -> "Moment":
        return cls(match.game.frame(), match.names, list(match.returns))

    @property
    def ballots(self) -> int:
        """How many were just cast. They are read out one to a beat."""
        councils = self.frame["councils"]
        return sum(councils[-1]["tally"]) if councils and councils[-1]["tick"] == self.frame["tick"] else 0

    @property
    def beats(self) -> int:
        frame = self.frame
        if self.ballots or frame["phase"] == DONE:
            return self.ballots + (_ENDING if frame["phase"] == DONE else _VERDICT)
        if frame.get("deeds"):
            return {"pass": 1, "say": 6}.get(frame["deeds"][-1]["type"], 2)
        return 3 if frame["phase"] == COUNCIL else 1

    def outcome(self) -> dict[str, Any]:
        """The winner or, where there is none, the first of those who earned most."""
        winner, most = self.frame["winner"], max(self.returns)
        best = [player for player, earned in enumerate(self.returns) if earned == most] if winner is None else [winner]
        return {
            "seed": self.frame["seed"],
            "steps": self.frame["tick"],
            "won": winner is not None,
            "player": best[0],
            "agent": self.agents[best[0]],
            "reward": self.returns[best[0]],
            "best": best,
        }

    def shown(self, beat: int) -> dict[str, Any]:
        return {
            "world": self.frame,
            "agents": self.agents,
            "returns": self.returns,
            "ballots": self.ballots,
            "beat": beat,
        }


class Playback(Habitat):
    """Subclasses say where the next moment comes from."""

    def __init__(self, moment: Moment) -> None:
        self.moment, self.beat, self.beats, self.episode = moment, 0, 0, 1
        self.results: list[dict[str, Any]] = []
        self._endings: deque[Moment] = deque(maxlen=RESULTS)

    @property
    def tick(self) -> int:
        return self.beats

    @property
    def label(self) -> str:
        return f"{self.moment.frame['env']}-seed-{self.moment.frame['seed']}"

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            if self.beat + 1 < self.moment.beats:
                self.beat += 1
            elif following := self._following():
                if self.moment.frame["phase"] == DONE:
                    self.results = [*self.results, self.moment.outcome()][-RESULTS:]
                    self._endings.append(self.moment)
                    self.episode += 1
                self.moment, self.beat = following, 0
            else:
                return
            self.beats += 1

    def view(self, interests: Set[Hashable]) -> dict[str, Any]:
        return self.moment.shown(self.beat) | {"episode": self.episode, "results": self.results}

    def ending(self, episode: int) -> dict[str, Any]:
        """An earlier episode at its last beat."""
        ago = self.episode - episode
        if not 1 <= ago <= len(self.results):
            raise InputError(f"Only the last {RESULTS} episodes that have ended can be reopened.")
        moment = self._endings[-ago] if ago <= len(self._endings) else self._played_again(self.results[-ago]["seed"])
        return moment.shown(moment.beats - 1) | {"episode": episode}

    def status(self) -> dict[str, Any]:
        frame = self.moment.frame
        living = [player["id"] for player in frame["players"] if player["alive"]]
        public = {name: frame[name] for name in ("env", "seed", "phase", "winner")}
        place = {"tick": self.tick, "episode": self.episode, "step": frame["tick"]}
        state = json.dumps([frame, self.moment.agents, self.beat], sort_keys=True)
        return public | place | {"living": living, "hash": hashlib.sha256(state.encode()).hexdigest()[:16]}

    def summary(self) -> Summary:
        frame, status = self.moment.frame, self.status()
        title = f"{frame['env']}, seed {frame['seed']}"
        return Summary(self.label, title, frame["tick"], len(status["living"]), status["hash"], lambda: picture(frame))

    def _following(self) -> Moment | None:
        """None while there is none yet."""
        raise NotImplementedError

    def _played_again(self, seed: int) -> Moment:
        """The end of an episode from before the save that this came from."""
        raise NotImplementedError


class Demo(Playback):
    """The example agents, playing episode after episode."""

    def __init__(self, env: str, players: int, cast: list[str], seed: int) -> None:
        self._settings, self._cast = make_settings(env, {"players": players}), cast
        self._begin(seed)
        super().__init__(Moment.of(self._match))

    def replay(self, moves: list[list[Any]]) -> None:
        """The agents are asked as they were the first time, which leaves them in the state that they were in."""
        for choices in moves:
            self._match.choose()
            self._play({player: choice for player, choice in enumerate(choices) if choice is not None})
        self.moment = Moment.of(self._match)

    def dump(self, at_horizon: bool = False) -> Save:
        settings, seed = self._settings, self._match.game.seed
        body = {"env": settings.env, "players": settings.players, "cast": self._cast, "seed": seed}
        place = {"tick": self.tick, "beat": self.beat, "episode": self.episode}
        return Save(KIND, ENGINE, body | place | {"moves": list(self._moves), "results": self.results})

    def _following(self) -> Moment:
        if self._match.game.phase == DONE:
            self._begin((self._match.game.seed + 1) % (MAX_SEED + 1))
        else:
            self._play(self._match.choose())
        return Moment.of(self._match)

    def _played_again(self, seed: int) -> Moment:
        match = self._match_of(seed)
        while match.game.phase != DONE:
            match.play(match.choose())
        return Moment.of(match)

    def _match_of(self, seed: int) -> Match:
        return Match(self._settings, seed, [InProcessTeam(name) for name in self._cast])

    def _begin(self, seed: int) -> None:
        self._match = self._match_of(seed)
        self._moves: list[list[Any]] = []

    def _play(self, choices: dict[int, Any]) -> None:
        self._match.play(choices)
        self._moves.append([choices.get(player) for player in self._match.game.players])


def opener(save: Save) -> Builder:
    body = from_save(save)
    demo = Demo(body.env, body.players, list(body.cast), body.seed)
    try:
        demo.replay(body.moves)
    except InputError as error:
        raise damaged(f"its moves cannot be replayed ({str(error).rstrip('.')})") from None
    demo.beats, demo.beat, demo.episode = body.tick, min(body.beat, demo.moment.beats - 1), body.episode
    demo.results = [result.model_dump(exclude_unset=True) for result in body.results]
    return lambda: demo
