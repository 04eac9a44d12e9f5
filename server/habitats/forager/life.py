"""One bug's life: its meadow, its policy, and the story so far."""

from typing import Literal, get_args

from ...common.errors import unknown
from ...common.numbers import chosen_seed
from .baselines import follow_scent, wander
from .learner import Learner, reward_for
from .meadow import Meadow
from .rng import Purpose, draw

Policy = Literal["learner", "frozen", "scripted"]
POLICIES: tuple[Policy, ...] = get_args(Policy)

CHARTED = ("tick", "energy", "food", "contexts")
HISTORY_ROWS = 400  # at this many, every other one is dropped
_FINEST_HISTORY = 5  # ticks between rows, at first


def policy_named(name: str) -> Policy:
    for policy in POLICIES:
        if policy == name.strip().lower():
            return policy
    raise unknown("policy", name, POLICIES)


class Life:
    def __init__(self, meadow: Meadow, policy: Policy, learner: Learner) -> None:
        self.meadow = meadow
        self.policy = policy
        self.learner = learner
        self.context = meadow.sense()
        self.action: int | None = None  # the last one, and what came of it
        self.bumped = False
        self.reward = 0.0
        self.history = [self._row()]

    @classmethod
    def born(cls, seed: int | None = None, policy: Policy = "learner") -> "Life":
        """Without a seed, a fresh one that is short enough to remember."""
        return cls(Meadow.sown(chosen_seed(seed)), policy, Learner())

    @property
    def label(self) -> str:
        return f"{self.policy}-seed-{self.meadow.seed}"

    def step(self, ticks: int = 1) -> None:
        """Time stops when it starves."""
        meadow = self.meadow
        for _ in range(ticks):
            if not meadow.alive:
                return
            before, action = self.context, self._choose(draw(meadow.seed, meadow.tick, Purpose.CHOICE))
            outcome = meadow.act(action)
            self.context = meadow.sense()
            self.action, self.bumped, self.reward = action, outcome.bumped, reward_for(outcome)
            if self.policy == "learner":
                self.learner.learn(before, action, self.reward, self.context if meadow.alive else None)
            if meadow.tick % _FINEST_HISTORY == 0:
                self._record_history()

    def _choose(self, luck: int) -> int:
        if self.policy == "learner":
            return self.learner.choose(self.context, luck)
        return wander(luck) if self.policy == "frozen" else follow_scent(self.meadow, luck)

    def _row(self) -> tuple[int, float, int, int]:
        return self.meadow.tick, self.meadow.energy, self.meadow.eaten, len(self.learner.table)

    def _record_history(self) -> None:
        history = self.history
        if len(history) < 2 or self.meadow.tick - history[-1][0] >= history[1][0] - history[0][0]:
            history.append(self._row())
        if len(history) > HISTORY_ROWS:
            del history[1::2]
