"""Arrays laid out for kernels."""

from abc import ABC
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one row of a structured array; kernels read its fields as attributes
Records: TypeAlias = Any  # a structured array

MAX_LANES = 16  # the widest vector a kernel loads; rows are padded so that such a load stays inside
CACHE_LINE = 64


class Bundle(ABC):  # noqa: B024
    """Register a large named tuple with this, and kernels pass it by reference. They can only read its fields."""


def zeros(shape: int | tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line. Pages that are never written take no memory."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    aligned: Array = raw[skip : skip + size].view(dtype).reshape(shape)
    return aligned


def padded(count: int) -> int:
    return -(-count // MAX_LANES) * MAX_LANES


def record(**fields: str) -> np.dtype[np.void]:
    """A structured type from names by type: `record(f4="x y", u4="item")`."""
    return np.dtype([(name, kind) for kind, names in fields.items() for name in names.split()], align=True)
