"""Which of several measured effects is the main cause of a change, and whether the runs so far can tell."""

from typing import NamedTuple

import numpy as np

from ...native.arrays import Array

CONFIDENCE = 0.97
ITSELF, SPLIT = -1, -2  # the candidates that are no act
_DRAWS = 2000


class Verdict(NamedTuple):
    main: int  # an act's place, `ITSELF` or `SPLIT`
    rival: int | None  # the next likeliest, if the runs so far leave it open
    cause: str  # as in an `Explanation`

    @property
    def sure(self) -> bool:
        return self.cause != "unknown"


def judge(change: int, split: int, effects: Array, twins: Array) -> Verdict:
    """`effects` has a row for each seed and a column for each act, and `twins` each seed's change with no new act.

    `split` is how many of the lost live on under another name.
    """
    seeds, dice = len(twins), np.random.default_rng(0)
    means, errors = effects.mean(axis=0), effects.std(axis=0, ddof=1) / np.sqrt(seeds)
    deviation = twins.std(ddof=1)
    [main] = main_causes(change, split, means[None], np.array([deviation])).tolist()

    # The true effects and the true spread of luck, as the runs so far leave them open.
    possible = means + errors * dice.standard_t(seeds - 1, (_DRAWS, len(means)))
    deviations = deviation * np.sqrt((seeds - 1) / dice.chisquare(seeds - 1, _DRAWS))
    winners = main_causes(change, split, possible, deviations)
    others = winners[winners != main]
    if len(others) > (1 - CONFIDENCE) * _DRAWS:
        return Verdict(main, int(np.bincount(others - SPLIT).argmax()) + SPLIT, "unknown")
    if main != ITSELF:
        return Verdict(main, None, "split" if main == SPLIT else "intervention")
    return Verdict(main, None, _own_doing(change + split, twins))


def _own_doing(change: int, twins: Array) -> str:
    onward = twins * np.sign(change)
    if onward.min() > 0 and onward.mean() > max(abs(change) / 2, 2 * twins.std(ddof=1)):
        return "own dynamics"
    return "fluctuation" if abs(twins).max() >= abs(change) else "unknown"


def main_causes(change: int, split: int, effects: Array, deviations: Array) -> Array:
    """For each row of effects, whatever pushed furthest the way that the numbers went.

    The world itself pushes by what the acts leave over, or by luck's swing of two deviations if that is more. A change
    within that swing is its own.
    """
    way, swing = np.sign(change), 2 * deviations
    rest = (change + split - effects.sum(axis=1)) * way
    itself = np.where(abs(change) <= swing, np.inf, np.maximum(rest, swing))
    pushes = np.column_stack([np.full(len(rest), -split * way if split else -np.inf), itself, effects * way])
    return pushes.argmax(axis=1) + SPLIT  # type: ignore[no-any-return]
