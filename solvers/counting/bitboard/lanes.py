"""A vector of unsigned 32-bit words as a Numba type, so that a kernel can work on many boards at once.

LLVM maps `&`, `|`, `~`, `-` and the shifts to whatever vector instructions the processor has.
Only `append_where` needs a path of its own for AVX-512, and one for AVX2.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[-1].split(",")
LANES = 16 if "+avx512f" in _FEATURES else 8
EVERY_LANE = (1 << LANES) - 1
Lanes: TypeAlias = Any

_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _LanesType("Lanes")


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Lanes as they are; an integer in every lane."""
    if kind == _lanes:
        return value
    first = builder.insert_element(_ZEROS, context.cast(builder, value, kind, types.uint32), _WORD(0))
    return builder.shuffle_vector(first, first, _ZEROS)


def _lanewise(emit: Callable[..., Any], arity: int = 2, result: Any = _lanes) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        pairs = zip(operands, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, value, kind) for value, kind in pairs))

    if arity == 1:
        return intrinsic(lambda _, a: (result(a), generate))
    return intrinsic(lambda _, a, b: (result(a, b), generate))


def _define(symbol: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if _lanes in (a, b) else None)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")


def _nonzero(builder: Any, a: Any) -> Any:
    return builder.icmp_unsigned("!=", a, _ZEROS)


spread = _lanewise(lambda builder, a: a, 1)
lowest = _lanewise(lambda builder, a: builder.and_(a, builder.sub(_ZEROS, a)), 1)  # the lowest set bit
without = _lanewise(lambda builder, a, b: builder.and_(a, builder.not_(b)))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))
or_else = _lanewise(lambda builder, a, b: builder.select(_nonzero(builder, a), a, b))  # Python's `or`
where = _lanewise(lambda builder, a, b: builder.select(_nonzero(builder, b), a, _ZEROS))  # 0 where b is 0
unless = _lanewise(lambda builder, a, b: builder.select(_nonzero(builder, b), _ZEROS, a))  # 0 where it is not
nonzero = _lanewise(  # a bit per lane
    lambda builder, a: builder.zext(builder.bitcast(_nonzero(builder, a), ir.IntType(LANES)), ir.IntType(64)),
    1,
    types.int64,
)


def _address(context: Any, builder: Any, kind: Any, words: Any, index: Any) -> Any:
    array = context.make_array(kind)(context, builder, words)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, array.nitems)
        cgutils.do_boundscheck(context, builder, builder.add(index, index.type(LANES - 1)), array.nitems)
    return builder.gep(array.data, [index])


def _load(_: Any, words: Any, index: Any) -> Any:
    """The lanes that start at words[index]."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        address = _address(context, builder, words, *operands)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)

    return _lanes(words, types.int64), generate


def _append_where(_: Any, words: Any, index: Any, lanes: Any, chosen: Any) -> Any:
    """Write the lanes that have a bit in `chosen` side by side from words[index]; the rest is spoilt."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        address = _address(context, builder, words, *operands[:2])
        pack = _pack_by_compressing if LANES == 16 else _pack_by_permuting if "+avx2" in _FEATURES else _pack_one_by_one
        pack(builder, address, *operands[2:])

    return types.void(words, types.int64, _lanes, types.int64), generate


def _pack_by_compressing(builder: Any, address: Any, lanes: Any, chosen: Any) -> None:
    """In a register: compressing straight to memory is very slow on some processors."""
    mask = builder.bitcast(builder.trunc(chosen, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES))
    compress = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR, mask.type]), "llvm.x86.avx512.mask.compress.v16i32"
    )
    builder.store(builder.call(compress, [lanes, lanes, mask]), builder.bitcast(address, _VECTOR.as_pointer()), 4)


def _pack_by_permuting(builder: Any, address: Any, lanes: Any, chosen: Any) -> None:
    table = builder.module.globals.get("lane_orders")
    if table is None:
        orders = [sorted(range(LANES), key=lambda lane: not m >> lane & 1) for m in range(1 << LANES)]
        rows = ir.Constant.literal_array([ir.Constant(_VECTOR, order) for order in orders])
        table = cgutils.global_constant(builder.module, "lane_orders", rows)
    order = builder.load(builder.gep(table, [_WORD(0), chosen]))
    permute = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR]), "llvm.x86.avx2.permd"
    )
    builder.store(builder.call(permute, [lanes, order]), builder.bitcast(address, _VECTOR.as_pointer()), 4)


def _pack_one_by_one(builder: Any, address: Any, lanes: Any, chosen: Any) -> None:
    """Without a branch: every lane is written, and the next overwrites it unless it was chosen."""
    for lane in range(LANES):
        builder.store(builder.extract_element(lanes, _WORD(lane)), address)
        step = builder.and_(builder.lshr(chosen, chosen.type(lane)), chosen.type(1))
        address = builder.gep(address, [step])


load = intrinsic(_load)
append_where = intrinsic(_append_where)
