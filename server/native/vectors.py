"""The vector operations of `lanes.py` as LLVM instructions, and the width that suits this processor."""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _widest_useful() -> int:
    features = numba.config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return 16 if "+avx512f" in features else 8


LANES = _widest_useful()

_I32 = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_TRUTHS = ir.VectorType(ir.IntType(1), LANES)
_WORDS = ir.VectorType(_I32, LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_lanes, _mask = _VectorType("lanes"), _VectorType("mask")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS if kind == _lanes else _TRUTHS)


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, _VectorType):
        return value
    first = builder.insert_element(_FLOATS(None), context.cast(builder, value, kind, types.float32), _I32(0))
    return builder.shuffle_vector(first, first, _WORDS(None))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(_spread(context, builder, *pair) for pair in zip(args, signature.args, strict=True)))

    return build


def _operator(symbol: Any, operand: Any, result: Any, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if operand in (a, b) else None)
    for pair in ((_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)):
        if operand == _lanes or types.Number not in pair:
            lower_builtin(symbol, *pair)(_lanewise(emit))


for _symbols, _emit in (
    ((operator.add, operator.iadd), ir.IRBuilder.fadd),
    ((operator.sub, operator.isub), ir.IRBuilder.fsub),
    ((operator.mul, operator.imul), ir.IRBuilder.fmul),
    ((operator.truediv,), ir.IRBuilder.fdiv),
):
    for _symbol in _symbols:
        _operator(_symbol, _lanes, _lanes, _emit)
type_callable(operator.neg)(lambda _: lambda x: _lanes if x == _lanes else None)
lower_builtin(operator.neg, _VectorType)(_lanewise(ir.IRBuilder.fneg))
_operator(operator.lt, _lanes, _mask, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_operator(operator.gt, _lanes, _mask, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_operator(operator.ge, _lanes, _mask, lambda builder, a, b: builder.fcmp_ordered(">=", a, b))
_operator(operator.ne, _lanes, _mask, lambda builder, a, b: builder.fcmp_ordered("!=", a, b))
_operator(operator.and_, _mask, _mask, ir.IRBuilder.and_)
_operator(operator.or_, _mask, _mask, ir.IRBuilder.or_)
_operator(operator.xor, _mask, _mask, ir.IRBuilder.xor)


def _call(builder: Any, name: str, *args: Any) -> Any:
    kind = ir.FunctionType(_FLOATS, [each.type for each in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _llvm(name: str) -> Callable[..., Any]:
    """One of LLVM's exactly rounded functions, over a vector."""
    emit = _lanewise(lambda builder, x: _call(builder, f"llvm.{name}.v{LANES}f32", x))
    return instruction(lambda _, x: (_lanes(x), emit))


def _choice(comparison: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)

    return instruction(lambda _, a, b: (_lanes(a, b), _lanewise(emit)))


def _extreme(comparison: str) -> Callable[..., Any]:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        [x], half = args, LANES // 2
        while half:
            other = builder.shuffle_vector(x, x, _WORDS([lane ^ half for lane in range(LANES)]))
            x, half = builder.select(builder.fcmp_ordered(comparison, x, other), x, other), half // 2
        return builder.extract_element(x, _I32(0))

    return instruction(lambda _, x: (types.float32(x), build))


sqrt, floor, magnitude = _llvm("sqrt"), _llvm("floor"), _llvm("fabs")
minimum, maximum = _choice("<"), _choice(">")
least, greatest = _extreme("<"), _extreme(">")  # of all the lanes


@instruction
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _lanes(number), _lanewise(lambda builder, x: x)


@instruction
def fused(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once. A processor without the instruction gets the same result slowly."""
    return _lanes(a, b, c), _lanewise(lambda builder, *args: _call(builder, f"llvm.fma.v{LANES}f32", *args))


@instruction
def where(_: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _lanes(mask, yes, no), _lanewise(ir.IRBuilder.select)


@instruction
def pick(_: Any, condition: Any, yes: Any, no: Any) -> Any:
    """`where` for plain numbers, which never becomes a branch."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chosen = builder.select(*args)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return yes(types.boolean, yes, yes), build


@instruction
def lane(_: Any, x: Any, index: Any) -> Any:
    return types.float32(x, types.intp), lambda context, builder, signature, args: builder.extract_element(*args)


@instruction
def bits_of(_: Any, mask: Any) -> Any:
    """A whole number with a bit for each lane, the first lane's lowest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], ir.IntType(LANES)), _I32)

    return types.uint32(mask), build


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Of `array[row, column]`, the first three arguments."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = builder.add(builder.mul(args[1], builder.extract_value(array.shape, 1)), args[2])
    if numba.config.BOUNDSCHECK:
        for reached in (index, builder.add(index, index.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, reached, array.nitems)
    vector = ir.VectorType(context.get_data_type(signature.args[0].dtype), LANES)
    return builder.bitcast(builder.gep(array.data, [index]), vector.as_pointer())


@instruction
def holds_bytes(_: Any, array: Any) -> Any:
    """Known while compiling, as its `itemsize` is not."""
    return types.boolean(array), lambda context, *_: context.get_constant(types.boolean, array.dtype == types.int8)


@instruction
def load(_: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column : column + LANES]`, running on into the next row if need be."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_address(context, builder, signature, args), align=array.dtype.bitwidth // 8)
        return values if array.dtype == types.float32 else builder.sitofp(values, _FLOATS)

    return _lanes(array, types.intp, types.intp), build


@instruction
def store(_: Any, array: Any, row: Any, column: Any, x: Any) -> Any:
    """The array holds float32, or whole numbers of as many bits."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        values = args[3] if array.dtype == types.float32 else builder.fptosi(args[3], _WORDS)
        builder.store(values, _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, types.intp, x), build


@instruction
def gather(_: Any, array: Any, places: Any) -> Any:
    """`array.flat[place]` for the whole number in each lane, which must be below 2**24.

    It goes lane by lane, because most processors' own gather is no quicker, and NEON has none.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = context.make_array(signature.args[0])(context, builder, args[0])
        indices, values = builder.fptosi(args[1], _WORDS), _FLOATS(None)
        for k in range(LANES):
            index = builder.zext(builder.extract_element(indices, _I32(k)), view.nitems.type)
            if numba.config.BOUNDSCHECK:
                cgutils.do_boundscheck(context, builder, index, view.nitems)
            values = builder.insert_element(values, builder.load(builder.gep(view.data, [index])), _I32(k))
        return values

    return _lanes(array, places), build
