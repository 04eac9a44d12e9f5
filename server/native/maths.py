"""Our own tanh, sine and logarithm: libm's differ between machines in the last bit."""

import numpy as np

from .jit import inline
from .lanes import Lanes, floor, maximum, minimum, where

TAU = 6.283185307179586
PI = TAU / 2
DEGREE = TAU / 360
LN2 = 0.6931471805599453


@inline
def tanh(x: Lanes) -> Lanes:
    """Lambert's continued fraction, within 1e-5."""
    x = minimum(maximum(x, -6.25), 6.25)
    q = x * x
    above = 34459425.0 + q * (4729725.0 + q * (135135.0 + q * (990.0 + q)))
    below = 34459425.0 + q * (16216200.0 + q * (945945.0 + q * (13860.0 + q * 45.0)))
    return minimum(maximum(x * above / below, -1.0), 1.0)


@inline
def sine(angle: Lanes) -> Lanes:
    """The Taylor series over a quarter turn, within 1e-6 for angles of a few turns."""
    turns = angle * (1 / TAU)
    turns -= floor(turns + 0.5)
    x = maximum(minimum(turns, 0.5 - turns), -0.5 - turns) * TAU
    q = x * x
    return x * (1.0 + q * (-1 / 6 + q * (1 / 120 + q * (-1 / 5040 + q * (1 / 362880 + q * (-1 / 39916800))))))


@inline
def cosine(angle: Lanes) -> Lanes:
    return sine(angle + PI / 2)


@inline
def log(x: float) -> float:
    """The natural logarithm of a positive, normal number, to a relative 1e-8."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # leaves a mantissa between √½ and √2
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    z = (mantissa - 1) / (mantissa + 1)
    q = z * z
    return exponent * LN2 + z * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9)))))


@inline
def exp(x: float) -> float:
    """e to a power from -20 to 20, to a relative 1e-7. It is exactly 1 at 0."""
    z = x / 256
    y = 1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120)))))
    for _ in range(8):
        y *= y
    return y


@inline
def clamp(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


@inline
def wrap(x: float, size: float) -> np.float32:
    """`x` in [0, size), even after rounding to float32."""
    wrapped = np.float32(x - size * np.floor(x / size))
    return wrapped if 0 <= wrapped < size else np.float32(0)


@inline
def wrap_lanes(x: Lanes, size: float) -> Lanes:
    """As `wrap`, for values less than `size` outside."""
    x = where(x < 0.0, x + size, x)
    return where(x >= size, x - size, x)


@inline
def cells_at(shape: tuple[int, ...], sides: tuple[float, float], x: Lanes, y: Lanes) -> Lanes:
    """The flat index of each place within `sides`, in a map of this shape."""
    bands, columns = shape
    band = minimum(floor(y * (bands / sides[1])), bands - 1)
    return band * columns + minimum(floor(x * (columns / sides[0])), columns - 1)
