"""A stopwatch for kernels, which adds up processor cycles lap by lap. Until it is started, a lap costs one test."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from .arrays import Array, zeros
from .jit import inline, instruction, kernel


def make_stopwatch(laps: int) -> Array:
    """The cycles of each lap, and last the clock's reading when the latest ended."""
    return zeros(laps + 1, np.int64)


@instruction
def _cycles(_: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.readcyclecounter"), [])

    return types.int64(), build


@kernel
def start(watch: Array) -> None:
    watch[-1] = _cycles()


@inline
def lap(watch: Array, number: int) -> None:
    if watch[-1]:
        now = _cycles()
        watch[number] += now - watch[-1]
        watch[-1] = now
