"""Student's intervals over seeds."""

import math

import numpy as np

from ...native.arrays import Array

_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)  # Student's, from 1 degree of freedom


def interval(values: Array) -> tuple[Array, Array]:
    """The mean over the first axis, and half the width of its 95% interval, which one value does not have."""
    count, mean = len(values), values.mean(axis=0)
    if count < 2:
        return mean, np.full_like(mean, np.nan)
    free = count - 1
    t = _T[free - 1] if free <= len(_T) else 1.95996 + 2.3723 / free + 2.8225 / free**2 + 2.556 / free**3
    return mean, t * values.std(axis=0, ddof=1) / math.sqrt(count)
