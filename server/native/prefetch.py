"""Asking for memory ahead of its use."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .arrays import CACHE_LINE
from .jit import instruction

_I32 = ir.IntType(32)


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
