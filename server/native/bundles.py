"""How kernels pass a `Bundle`: as one pointer.

numba passes a tuple field by field, which for a world is over 300 words at every call, and as many to compile.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from .arrays import Bundle

_I32 = ir.IntType(32)


class _BundleType(types.Type):  # type: ignore[misc]
    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"&{contents}")

    @property
    def mangling_args(self) -> tuple[str, list[Any]]:
        return self.contents.instance_class.__name__, []


@typeof_impl.register(Bundle)  # type: ignore[untyped-decorator]
def _type_of(bundle: Any, context: Any) -> _BundleType:
    return _BundleType(types.NamedTuple([typeof_impl(each, context) for each in bundle], type(bundle)))


@register_model(_BundleType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _BundleType) -> None:
        super().__init__(manager, kind, _I32.as_pointer())


@unbox(_BundleType)  # type: ignore[untyped-decorator]
def _unbox(kind: _BundleType, bundle: Any, context: Any) -> Any:
    """The fields stay on the stack of the call from Python."""
    fields = context.unbox(kind.contents, bundle)
    place = context.builder.bitcast(cgutils.alloca_once_value(context.builder, fields.value), _I32.as_pointer())
    return NativeValue(place, fields.is_error, fields.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _BundleType

    def generic_resolve(self, kind: _BundleType, name: str) -> Any:
        return dict(zip(kind.contents.fields, kind.contents.types, strict=True)).get(name)


@lower_getattr_generic(_BundleType)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: _BundleType, place: Any, name: str) -> Any:
    number = kind.contents.fields.index(name)
    offset = context.get_value_type(kind.contents).get_element_offset(context.target_data, number)
    field = builder.load(
        cgutils.pointer_add(builder, place, offset, context.get_value_type(kind.contents[number]).as_pointer())
    )
    field.set_metadata("invariant.load", builder.module.add_metadata([]))
    return field
