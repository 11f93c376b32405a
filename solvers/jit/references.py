"""Hands a NamedTuple of arrays from step to step as one pointer.

By value it is hundreds of words, which makes every step slow to compile, and slow to call unless it is inlined.
"""

import operator
from collections.abc import Iterator
from typing import Any, TypeVar
from zlib import crc32

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

C = TypeVar("C", bound=type)

_SLOT = ir.IntType(64)  # holds one number or pointer of a field


def by_reference(fields: C) -> C:
    """Kernels can read its fields by name, and do nothing else with it. Its vectors take no negative index."""
    names = vars(fields)["_fields"]

    @typeof_impl.register(fields)  # type: ignore[untyped-decorator]
    def type_of(value: Any, _: object) -> _Reference:
        return _Reference(fields, dict(zip(names, map(_type_of, value), strict=True)))

    return fields


def _type_of(field: object) -> Any:
    kind = numba.typeof(field)
    return _Vector(kind.dtype) if isinstance(kind, numba.types.Array) and kind.ndim == 1 and kind.is_c_contig else kind


class _Vector(numba.types.Array):  # type: ignore[misc]
    """An array whose indices are not tested for counting from the end, which costs as much as the access."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype, 1, "C", name=f"vector({dtype})")

    def copy(self, *changes: Any, **named: Any) -> Any:
        """So that a slice is a vector too."""
        plain = super().copy(*changes, **named)
        return self if plain.key == self.key else plain


register_model(_Vector)(models.ArrayModel)


def _cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, index = signature.args[0], context.cast(builder, arguments[1], signature.args[1], numba.types.intp)
    if context.enable_boundscheck:
        vector = context.make_array(kind)(context, builder, arguments[0])
        return cgutils.get_item_pointer(context, builder, kind, vector, [index], boundscheck=True)
    # The same address in two instructions, where Numba writes a dozen for LLVM to remove again.
    data = builder.extract_value(arguments[0], context.data_model_manager[kind].get_field_position("data"))
    return builder.gep(data, [index])


@lower_builtin(operator.getitem, _Vector, numba.types.Integer)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.unpack_value(builder, signature.args[0].dtype, _cell(context, builder, signature, arguments))


@lower_builtin(operator.setitem, _Vector, numba.types.Integer, numba.types.Any)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    dtype = signature.args[0].dtype
    value = context.cast(builder, arguments[2], signature.args[2], dtype)
    context.pack_value(builder, dtype, value, _cell(context, builder, signature, arguments))
    return context.get_dummy_value()


class _Reference(numba.types.Type):  # type: ignore[misc]
    def __init__(self, origin: type, fields: dict[str, Any]) -> None:
        self.origin_name, self.fields = origin.__name__, fields
        super().__init__(f"{origin.__name__}({', '.join(f'{name}: {kind}' for name, kind in fields.items())})")

    @property
    def mangling_args(self) -> tuple[str, tuple[int]]:
        """Its name would be spelt out in the symbol of every step."""
        return "Reference", (crc32(self.name.encode()),)

    def slots(self, context: Any) -> list[tuple[str, list[int], Any]]:
        """For each slot: its field, its place within that, and its LLVM type."""
        return [(name, *part) for name, kind in self.fields.items() for part in _parts(context.get_value_type(kind))]


def _parts(whole: Any) -> Iterator[tuple[list[int], Any]]:
    if not isinstance(whole, ir.Aggregate):
        yield [], whole
        return
    for index, element in enumerate(whole.elements):
        yield from (([index, *place], part) for place, part in _parts(element))


def _address(builder: Any, reference: Any, slot: int, part: Any) -> Any:
    return builder.bitcast(builder.gep(reference, [_SLOT(slot)], inbounds=True), part.as_pointer())


@register_model(_Reference)
class _AsPointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: _Reference) -> None:
        super().__init__(manager, reference, _SLOT.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return reference.fields.get(name)


@lower_getattr_generic(_Reference)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: _Reference, reference: Any, name: str) -> Any:
    """The loads are marked invariant, or LLVM would repeat them after each store to an array."""
    value = context.get_constant_undef(kind.fields[name])
    for slot, (field, place, part) in enumerate(kind.slots(context)):
        if field == name:
            loaded = builder.load(_address(builder, reference, slot, part))
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
            value = builder.insert_value(value, loaded, place) if place else loaded
    return value


@unbox(_Reference)  # type: ignore[untyped-decorator]
def _fill(kind: _Reference, fields: Any, unboxing: Any) -> Any:
    """The slots are on the stack of the call from Python."""
    builder, slots = unboxing.builder, kind.slots(unboxing.context)
    reference, failed, values = cgutils.alloca_once(builder, _SLOT, len(slots)), cgutils.false_bit, {}
    for index, (name, field) in enumerate(kind.fields.items()):
        native = unboxing.unbox(field, unboxing.pyapi.tuple_getitem(fields, index))
        values[name], failed = native.value, builder.or_(failed, native.is_error)
    for slot, (name, place, part) in enumerate(slots):
        value = builder.extract_value(values[name], place) if place else values[name]
        builder.store(value, _address(builder, reference, slot, part))
    # Only now are the slots invariant. An opaque copy of the pointer keeps every load after these stores.
    identity = ir.FunctionType(reference.type, [reference.type])
    return NativeValue(builder.asm(identity, "", "=r,0,~{memory}", [reference], side_effect=True), is_error=failed)
