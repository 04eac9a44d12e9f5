"""Atomic operations on int64 arrays, with which threads share a tick's squads."""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils

from .jit import instruction


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return cgutils.get_item_pointer(context, builder, signature.args[0], array, [args[1]])


@instruction
def read(_: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(_address(context, builder, signature, args), "acquire", 8, typ=ir.IntType(64))

    return types.int64(array, types.intp), build


@instruction
def publish(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Whoever reads this value also sees everything written before it."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store_atomic(args[2], _address(context, builder, signature, args), "release", 8)

    return types.void(array, types.intp, types.int64), build


def _read_modify_write(operation: str) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw(operation, _address(context, builder, signature, args), args[2], "acq_rel")

    return instruction(lambda _, array, index, value: (types.int64(array, types.intp, types.int64), build))


# Both return the value that was there.
exchange, add = _read_modify_write("xchg"), _read_modify_write("add")


@instruction
def pause(_: Any) -> Any:
    """Tell an x86 core that this is a wait loop; elsewhere, nothing."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if binding.get_process_triple().startswith("x86_64"):
            kind = ir.FunctionType(ir.VoidType(), [])
            builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.sse2.pause"), [])

    return types.void(), build
