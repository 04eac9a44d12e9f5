"""Numbers that people give: seeds, and anything that must be a real number."""

import secrets
from numbers import Integral, Real
from typing import cast

from .errors import InputError, brief

MAX_SEED = 2**53 - 1  # the largest that JSON and the page hold exactly


def is_number(value: object) -> bool:
    """Whether a value is a real number that a float can hold; True and False are not."""
    return isinstance(value, Real) and not isinstance(value, bool) and bool(-(2**63) < cast(float, value) < 2**63)


def is_whole(value: object) -> bool:
    """Whether it is an integer, Python's or NumPy's; True and False are not."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Real) or not is_number(seed) or not 0 <= float(seed) <= MAX_SEED or float(seed) % 1:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}, not {brief(seed)}.")
    return int(float(seed))


def chosen_seed(seed: object = None) -> int:
    """The one given, or a fresh one that is short enough to remember."""
    return secrets.randbelow(1_000_000) if seed is None else checked_seed(seed)
