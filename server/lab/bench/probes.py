"""Two kernels that find the machine's limits."""

from ...native.arrays import Array
from ...native.jit import kernel
from ...native.lanes import LANES, least, load, spread


@kernel
def read_brains(weights: Array, slots: Array, times: int) -> float:
    """Touch every weight of these brains, and do next to nothing with it."""
    total = spread(0)
    for _ in range(times):
        for slot in slots:
            even = odd = spread(0)
            for column in range(0, weights.shape[1], 2 * LANES):
                even += load(weights, slot, column)
                odd += load(weights, slot, column + LANES)
            total += even + odd
    return least(total)  # type: ignore[no-any-return]


@kernel
def multiply_and_add(factor: float, times: int) -> float:
    """Eight independent vector multiplications and additions, `times` over, all in registers."""
    k = spread(factor)
    a, b, c, d, e, f, g, h = k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7
    for _ in range(times):
        a, b, c, d, e, f, g, h = a * k + k, b * k + k, c * k + k, d * k + k, e * k + k, f * k + k, g * k + k, h * k + k
    return least(a + b + c + d + e + f + g + h)  # type: ignore[no-any-return]
