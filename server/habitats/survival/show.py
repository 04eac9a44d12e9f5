"""Episodes at a pace that a person can follow. A tick here is a beat: a move takes one, a speech or a vote several."""

from collections.abc import Hashable, Set
from dataclasses import dataclass
from typing import Any

from ...live.habitat import FrameEncoder, Habitat
from .game import COUNCIL, DONE
from .match import Match

KIND = "island"
ENGINE = 1  # rises whenever the same save would have a different future
RESULTS = 8  # of earlier episodes, that the page lists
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
        """The winner or, where there is none, who earned most."""
        best = self.returns.index(max(self.returns))
        return {
            "seed": self.frame["seed"],
            "steps": self.frame["tick"],
            "won": self.frame["winner"] is not None,
            "player": best,
            "agent": self.agents[best],
            "reward": self.returns[best],
        }


class Show(Habitat):
    """Subclasses say where the next moment comes from."""

    def __init__(self, moment: Moment) -> None:
        self.moment, self.beat, self.beats, self.episode = moment, 0, 0, 1
        self.results: list[dict[str, Any]] = []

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
                    self.episode += 1
                self.moment, self.beat = following, 0
            else:
                return
            self.beats += 1

    def view(self, interests: Set[Hashable]) -> dict[str, Any]:
        moment = self.moment
        return {
            "world": moment.frame,
            "agents": moment.agents,
            "returns": moment.returns,
            "ballots": moment.ballots,
            "beat": self.beat,
            "episode": self.episode,
            "results": self.results,
        }

    def status(self) -> dict[str, Any]:
        frame = self.moment.frame
        living = [player["id"] for player in frame["players"] if player["alive"]]
        public = {name: frame[name] for name in ("env", "seed", "phase", "winner")}
        return public | {"tick": self.tick, "episode": self.episode, "step": frame["tick"], "living": living}

    def _following(self) -> Moment | None:
        """None while there is none yet."""
        raise NotImplementedError


class ShowEncoder(FrameEncoder):
    """Everyone sees the whole show."""

    def frame(self, view: dict[str, Any]) -> dict[str, Any]:
        return view
