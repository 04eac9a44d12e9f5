"""Tabular Q-learning. The learner is given contexts, rewards and luck, and never the meadow."""

from .explorer import Explorer
from .meadow import BANDS, STRENGTHS, Context, Outcome
from .symmetry import canonical
from .terrain import ACTIONS

SCENT_WEIGHT = 2.0  # energy that a step up the scent is worth
LEARNING_RATE = 0.5
DISCOUNT = 0.6

_BLANK = (0.0,) * len(ACTIONS)


def reward_for(outcome: Outcome) -> float:
    return outcome.gain + SCENT_WEIGHT * outcome.approach


class Learner:
    def __init__(self) -> None:
        self.table: dict[Context, list[float]] = {}  # by canonical context, then by slot
        self.explorer = Explorer()

    def values(self, context: Context) -> list[float]:
        """Of each action."""
        key, slots = canonical(context)
        row = self.table.get(key) or self._first_guess(key)
        return [row[slot] for slot in slots]

    def choose(self, context: Context, luck: int) -> int:
        return self.explorer.choose(context, self.values(context), luck)

    def learn(self, context: Context, action: int, reward: float, after: Context | None) -> None:
        """`after` is None if the action was its last."""
        key, slots = canonical(context)
        if key not in self.table:
            self.table[key] = self._first_guess(key)
        row, slot = self.table[key], slots[action]
        target = reward if after is None else reward + DISCOUNT * max(self.values(after))
        row[slot] += LEARNING_RATE * (target - row[slot])
        self.explorer.note(context, action, changed=after != context, windfall=reward > SCENT_WEIGHT)

    def _first_guess(self, key: Context) -> list[float]:
        """A new context starts from the nearest known one that differs only in strength and band, or else blank."""
        kin = (
            key._replace(strength=strength, band=band)
            for strength in range(len(STRENGTHS))
            for band in range(len(BANDS))
        )
        known = [other for other in kin if other in self.table]
        if not known:
            return list(_BLANK)
        return list(
            self.table[min(known, key=lambda other: (abs(other.strength - key.strength), abs(other.band - key.band)))]
        )
