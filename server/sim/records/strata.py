"""Records that span a world's whole life in bounded room, by keeping fewer ticks as it grows older."""

import numpy as np

from ...native.arrays import Array

EVERY = 1000  # ticks, at first


def kept_beside(ticks: Array, now: int, most: int) -> Array | None:
    """If the present is due to join rows with these ticks, which of them stay. At `most` ticks, every other goes."""
    strata = np.unique(ticks)
    if now % EVERY or (len(strata) and now - strata[-1] < (strata[-1] - strata[0]) / max(len(strata) - 1, 1)):
        return None
    return np.isin(ticks, strata[::2] if len(strata) >= most else strata)
