"""Calling a kernel by its address, so that the caller is compiled without it. Nothing checks the types."""

from typing import Any

import numba
from numba import types

from .jit import instruction


def address_of(kernel: Any, *arguments: object) -> int:
    """Of a kernel that returns nothing, and that is only ever called with the types of these."""
    if not kernel.overloads:
        kernel.compile(tuple(map(numba.typeof, arguments)))
    [compiled] = kernel.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@instruction
def call_at(_: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    """The third argument is a whole number, or a tuple of them."""
    kinds = first, second, types.UniTuple(types.intp, len(third)) if isinstance(third, types.BaseTuple) else types.intp

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        convention = context.call_conv
        function = builder.inttoptr(args[0], convention.get_function_type(types.none, kinds).as_pointer())
        status, _ = convention.call_function(builder, function, types.none, kinds, args[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)

    return types.void(address, *kinds), build
