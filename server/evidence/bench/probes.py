"""Two kernels that find the machine's limits."""

from ...native.arrays import Array
from ...native.jit import kernel
from ...native.lanes import least, load, maximum, spread
from ...native.vectors import LANES


@kernel
def read_rows(rows: Array, slots: Array, columns: int, times: int) -> float:
    """Touch the first columns of these rows, and do next to nothing with them."""
    total = spread(0)
    for _ in range(times):
        for slot in slots:
            row = spread(0)
            for column in range(0, columns, LANES):
                row = maximum(row, load(rows, slot, column))
            total = maximum(total, row)
    return least(total)  # type: ignore[no-any-return]


@kernel
def multiply_and_add(factor: float, times: int) -> float:
    """Eight independent vector multiplications and additions, `times` over, all in registers."""
    k = spread(factor)
    a, b, c, d, e, f, g, h = k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7
    for _ in range(times):
        a, b, c, d, e, f, g, h = a * k + k, b * k + k, c * k + k, d * k + k, e * k + k, f * k + k, g * k + k, h * k + k
    return least(a + b + c + d + e + f + g + h)  # type: ignore[no-any-return]
