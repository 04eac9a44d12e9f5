"""The experimenter at inference.

In free practice it learns how each candidate, at each strength, shifts a young world's numbers. In the attempt it
measures that shift on all three seeds, and answers with the change that fits best.
"""

import functools

import numpy as np

from ...native.arrays import Array
from .attempt import Attempt, Reply, free_experiment

_RUN = {"ticks": 1000, "every": 80}
_SEEDS = (1, 2, 3)
_FACTORS = np.log([1 / 4, 1 / 2.5, 1 / 1.6, 1 / 1.2, 1.2, 1.6, 2.5, 4])


def estimate(attempt: Attempt) -> tuple[str, float]:
    replies = [attempt.experiment(seed=seed, **_RUN) for seed in _SEEDS]
    shift = np.mean([_features(reply["altered"]) - _features(reply["baseline"]) for reply in replies], axis=0)
    least, most = attempt.brief["targets"]["factor"]
    sizes = np.linspace(np.log(least), np.log(most), 100)
    factors = np.concatenate([-sizes, sizes])
    fits = []
    for candidate in attempt.brief["candidates"]:
        curves, noise = _response(candidate["knob"], candidate["default"])
        misfit = ((_powers(factors) @ curves - shift) ** 2 / noise + np.log(noise)).sum(axis=1)
        fits.append((misfit.min(), candidate["knob"], float(candidate["default"] * np.exp(factors[misfit.argmin()]))))
    return min(fits)[1:]


def _features(samples: list[Reply]) -> Array:
    early = [sample[name] for sample in samples[:2] for name in ("food", "avgEnergy", "births")]
    late = [np.mean([sample[name] for sample in samples[6:]]) for name in ("pop", "food", "avgAge", "avgEnergy")]
    deadliness = sum(sample["predationRate"] for sample in samples) / sum(sample["biteRate"] for sample in samples)
    features: Array = np.log(np.array([*early, *late, deadliness]) + 1e-4)
    return features


def _powers(factors: Array) -> Array:
    return np.column_stack([factors, factors**2, factors**3])


@functools.cache
def _response(knob: str, default: float) -> tuple[Array, Array]:
    """A cubic in the factor's logarithm for each feature, and the variance of three seeds' mean about it."""
    factors = np.repeat(_FACTORS, len(_SEEDS))
    shifts = np.array(
        [
            _practised(knob, float(default * np.exp(factor)), seed) - _practised(knob, default, seed)
            for factor in _FACTORS
            for seed in _SEEDS
        ]
    )
    curves = np.linalg.lstsq(_powers(factors), shifts)[0]
    return curves, ((_powers(factors) @ curves - shifts) ** 2).mean(axis=0) / len(_SEEDS) + 1e-5


@functools.cache
def _practised(knob: str, value: float, seed: int) -> Array:
    return _features(free_experiment(config={knob: value}, seed=seed, **_RUN)["trajectory"])
