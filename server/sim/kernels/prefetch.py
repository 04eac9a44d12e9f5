"""Asking for memory ahead of its use. In a large world every brain comes from main memory every tick."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..state import CACHE_LINE, Array, Records
from .jit import inline, instruction
from .lanes import LANES

_I32 = ir.IntType(32)
_LINES_A_STEP = 5 if LANES == 16 else 3


@instruction
def prefetch(_: Any, array: Any, row: Any, line: Any) -> Any:
    """Start loading one cache line of `array[row]`. Any address is harmless."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        view = context.make_array(signature.args[0])(context, builder, args[0])
        row_start = builder.mul(args[1], builder.extract_value(view.strides, 0))
        offset = builder.add(row_start, builder.mul(args[2], args[2].type(CACHE_LINE)))
        address = cgutils.pointer_add(builder, view.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(2), _I32(1)])  # to read, into L2, as data

    return types.void(array, types.intp, types.intp), build


class Errand(NamedTuple):
    """Fetching brains a few lines at a time, in the order that they will be needed, while other work goes on."""

    weights: Array
    lookers: Records
    place: int  # among the lookers
    line: int


@inline
def fetch_some(errand: Errand) -> Errand:
    weights, lookers, place, line = errand
    slot = lookers[np.uint64(min(place, len(lookers) - 1))].item
    for ahead in range(_LINES_A_STEP):
        prefetch(weights, slot, line + ahead)
    line += _LINES_A_STEP
    finished = line * CACHE_LINE >= weights.strides[0]
    return Errand(weights, lookers, place + finished, 0 if finished else line)
