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
    samples = np.column_stack([twins, effects])
    means, deviations = samples.mean(axis=0), samples.std(axis=0, ddof=1)
    [main] = main_causes(change, split, means[None], deviations[:1]).tolist()

    # The true means and the true spread of luck, as the runs so far leave them open.
    possible = means + deviations / np.sqrt(seeds) * dice.standard_t(seeds - 1, (_DRAWS, len(means)))
    spreads = deviations[0] * np.sqrt((seeds - 1) / dice.chisquare(seeds - 1, _DRAWS))
    winners = main_causes(change, split, possible, spreads)
    others = winners[winners != main]
    if len(others) > (1 - CONFIDENCE) * _DRAWS:
        return Verdict(main, int(np.bincount(others - SPLIT).argmax()) + SPLIT, "unknown")
    if main != ITSELF:
        return Verdict(main, None, "split" if main == SPLIT else "intervention")
    return Verdict(main, None, _own_doing(change + split, twins))


def _own_doing(change: int, twins: Array) -> str:
    onward, deviation = twins * np.sign(change), twins.std(ddof=1)
    if onward.min() > 0 and onward.mean() > max(abs(change) / 2, 2 * deviation):
        return "own dynamics"
    ordinary = abs(twins).max() >= abs(change) and abs(change - twins.mean()) <= 3 * deviation
    return "fluctuation" if ordinary else "unknown"


def main_causes(change: int, split: int, means: Array, deviations: Array) -> Array:
    """Whatever pushed furthest the way that the numbers went, for each row of the twins' mean and the acts' effects.

    The world itself pushes by what the acts leave over, or by luck's swing of two deviations if that is more. A change
    is its own in any case if it is within that swing both of nothing and of the twins' mean.
    """
    way, swing, effects = np.sign(change), 2 * deviations, means[:, 1:]
    rest = (change + split - effects.sum(axis=1)) * way
    slight = np.maximum(abs(change), abs(change - means[:, 0])) <= swing
    itself = np.where(slight | (change == 0), np.inf, np.maximum(rest, swing))
    pushes = np.column_stack([np.full(len(rest), -split * way if split else -np.inf), itself, effects * way])
    return pushes.argmax(axis=1) + SPLIT  # type: ignore[no-any-return]
