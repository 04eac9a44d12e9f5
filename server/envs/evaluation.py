"""Scoring a policy in lagoon-v1, over many seeds."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError, unknown
from ..common.numbers import checked_seed
from ..habitats.survival.game import derived
from ..habitats.survival.lagoon import Episode
from ..habitats.survival.match import EXAMPLES, example
from ..habitats.survival.opponents import POOLS
from ..habitats.survival.settings import Lagoon, make_settings
from ..sim.seats.garden import lend_brains
from ..sim.seats.kernels import Account
from ..sim.seats.seating import Seating
from .lagoon_batch import checked_actions

Policy = Callable[[NDArray[np.float32]], ArrayLike]  # from a row of senses for each creature to a row of muscles

_REMATCHES = 3  # for each seed
_REMATCH_TICKS = 500
_RESAMPLES = 4000


class Estimate(NamedTuple):
    """With its 95% interval, from resampling the seeds. What cannot be worked out is NaN."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


def pooled(amounts: Sequence[float], yardsticks: Sequence[float]) -> Estimate:
    """One sum over the other, with a pair for each seed. A mean of ratios would be ruled by the poorest twins."""
    pairs = np.array([amounts, yardsticks], float)
    if not pairs[1].any():
        return Estimate(np.nan, np.nan, np.nan)
    value, count = float(pairs[0].sum() / pairs[1].sum()), pairs.shape[1]
    if count < 2:
        return Estimate(value, np.nan, np.nan)
    generator = np.random.default_rng(0)
    above, below = np.transpose([pairs[:, generator.integers(count, size=count)].sum(1) for _ in range(_RESAMPLES)])
    return Estimate(value, *np.percentile(above[below > 0] / below[below > 0], [2.5, 97.5]).tolist())


def evaluate(policy: Policy | str, seeds: Iterable[int], given: dict[str, Any]) -> dict[str, Estimate]:
    settings = make_settings("lagoon-v1", given if given.get("world") else {"pool": "test"} | given)
    assert isinstance(settings, Lagoon)
    if not callable(policy) and policy not in ("still", *EXAMPLES):
        raise unknown("example policy", policy, ("still", *EXAMPLES))
    if not (chosen := [checked_seed(seed) for seed in seeds]):
        raise InputError("Give at least one seed.")
    rows = [_trial(policy if callable(policy) else _example(policy, settings, seed), settings, seed) for seed in chosen]
    return {name: pooled(*zip(*(row[name] for row in rows), strict=True)) for name in rows[0]}


def _example(name: str, settings: Lagoon, seed: int) -> Policy:
    senses, muscles, _ = settings.anatomy
    resting = np.full(len(muscles), -settings.strongest)
    if name == "still":
        return lambda rows: np.tile([0, *resting[1:]], (len(rows), 1))
    agent = example(name)(0, derived(seed, "agents"), (-1, len(senses)))
    return lambda rows: [[*action, *resting[len(action) :]] for action in agent.act(rows.tolist(), 0, 0)]


def _trial(policy: Policy, settings: Lagoon, seed: int) -> dict[str, tuple[float, float]]:
    episode = Episode(settings, seed)
    played = _play(policy, settings, episode.begin())
    score = episode.score(played)
    row = {"score": (sum(score["returns"]), sum(score["twinReturns"]))}
    if settings.mode == "line":
        row |= {"share": (sum(score["shares"]), 1), "twinShare": (sum(score["twinShares"]), 1)}
        row |= {"tookOver": (score["tookOver"], 1), "rematch": _rematch(policy, episode, played)}
    return row


def _rematch(policy: Policy, episode: Episode, played: Seating) -> tuple[float, float]:
    """What the policy earns against the brains that evolved beside its line, and against those of the twin."""
    played.sim.step(episode.twin.sim.tick - played.sim.tick)  # if the line died out early
    settings = episode.settings.model_copy(update={"mode": "life", "horizon": _REMATCH_TICKS})
    earned = np.zeros(2)
    for number in range(_REMATCHES):
        worlds = len(POOLS[settings.pool])
        again = Episode(settings, derived(episode.seed, "rematch", number) * worlds + episode.seed % worlds)
        gardens = again.begin(), again.begin()
        lend_brains(gardens, (played, episode.twin))
        earned += [_play(policy, settings, garden).accounts[Account.CHILDREN].sum() for garden in gardens]
    return earned[0], earned[1]


def _play(policy: Policy, settings: Lagoon, seating: Seating) -> Seating:
    for _ in range(settings.horizon):
        if not len(seating.members):
            break
        shape = len(seating.members), len(settings.anatomy.muscles)
        seating.step(checked_actions(policy(seating.senses()), shape, settings.strongest))
    return seating
