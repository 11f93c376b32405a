"""Operations on 64-bit words for kernels, each a single instruction or nearly.

Words are signed, because Numba turns a mix of signed and unsigned integers into floats.
"""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from seatwise.solvers.jit.decorators import inlined

Ints = NDArray[np.int64]
_DEFINED_FOR_ZERO = ir.Constant(ir.IntType(1), 0)  # an empty word gives 64


def _instruction(arity: int, emit: Callable[..., Any]) -> Callable[..., int]:
    typed = (types.int64(*[types.int64] * arity), lambda context, builder, _, operands: emit(builder, *operands))
    definition = (lambda context, word: typed) if arity == 1 else (lambda context, word, other: typed)
    return cast(Callable[..., int], intrinsic(definition))


popcount = _instruction(1, lambda builder, word: builder.ctpop(word))
lowest_bit = _instruction(1, lambda builder, word: builder.cttz(word, _DEFINED_FOR_ZERO))
leading_zeros = _instruction(1, lambda builder, word: builder.ctlz(word, _DEFINED_FOR_ZERO))
shift_right = _instruction(2, lambda builder, word, by: builder.lshr(word, by))
# Numba promises LLVM that signed +, - and * never overflow, and LLVM reasons from that. These may wrap round.
wrapping_add = _instruction(2, lambda builder, word, other: builder.add(word, other))
wrapping_multiply = _instruction(2, lambda builder, word, other: builder.mul(word, other))

without_lowest = _instruction(1, lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))


@inlined
def random_below(state: Ints, bound: int) -> int:
    """Draw from 0..bound-1, for a bound under 2**31. `state` is one word, which any seed may fill."""
    state[0] = wrapping_add(wrapping_multiply(state[0], 6364136223846793005), 1442695040888963407)  # MMIX
    return shift_right(state[0], 33) * bound >> 31


def to_words(masks: Sequence[int], width: int) -> Ints:
    """Python bit masks as the rows of an array, `width` words each."""
    packed = bytearray().join([mask.to_bytes(8 * width, "little") for mask in masks])
    return np.frombuffer(packed, "<i8").reshape(len(masks), width)
