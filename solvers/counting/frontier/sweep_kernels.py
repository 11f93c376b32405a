"""The sweep's inner loops. A row is a state's words and then its count, in limbs, the lowest first."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from seatwise.solvers.counting.frontier.steps import Step
from seatwise.solvers.jit.bitops import Ints, shift_right, wrapping_multiply
from seatwise.solvers.jit.decorators import inlined, kernel

LIMB_BITS = 62
_LIMB = (1 << LIMB_BITS) - 1
_MIXER = 0x2545F4914F6CDD1D
_LOOK_AHEAD = 16  # rows; enough to hide a trip to memory


def _emit_prefetch(context: Any, builder: Any, signature: Any, operands: Any) -> None:
    array = context.make_array(signature.args[0])(context, builder, operands[0])
    pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(builder.gep(array.data, [operands[1]]), pointer)
    declared = builder.module.declare_intrinsic(
        "llvm.prefetch", [pointer], ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
    )
    builder.call(declared, [address, flag(1), flag(3), flag(1)])  # to be written, and soon; data


_prefetch = cast(
    Callable[[Ints, int], None],
    intrinsic(lambda context, array, word: (types.void(array, types.int64), _emit_prefetch)),
)


@inlined
def _expand(
    layer: Ints, first: int, step: Step, children: Ints, origins: Ints, open_choices: Ints, words: int, width: int
) -> tuple[int, int]:
    _, blockers, marks, kept, fields, moves = step
    choices = len(blockers)
    parent, made, last = first, 0, min(len(layer), first + len(children))
    while parent < last and made + choices <= len(children):
        found = 0
        for choice in range(choices):  # without a branch, as it could not be predicted
            blocked = 0
            for word in range(words):
                blocked |= layer[parent, word] & blockers[choice, word]
            open_choices[found] = choice
            found += blocked == 0
        for i in range(found):
            taken = np.uint64(open_choices[i])  # unsigned, which spares a test for indexing from the end
            for word in range(words):
                children[made, word] = layer[parent, word] & kept[word] | marks[taken, word]
            for word in range(words, width):
                children[made, word] = layer[parent, word] if word < layer.shape[1] else 0
            signs = 0
            for field in range(len(fields)):
                at, shift = np.uint64(fields[field, 0]), fields[field, 1]
                before = layer[parent, at] >> shift & fields[field, 2]
                state = moves[np.uint64(fields[field, 3] + before), taken]
                children[made, at] |= state << shift
                signs |= state
            origins[made] = parent * choices + open_choices[i]
            made += signs >= 0  # or an automaton refused, and the row is written over
        parent += 1
    return parent, made


@kernel
def expand(layer: Ints, first: int, step: Step, children: Ints, origins: Ints, scratch: Ints) -> tuple[int, int]:
    """Fill `children` from the rows of `layer` from `first` on. Returns the next row and how many were made.

    A child's origin is its parent's row times the number of choices, plus the choice.
    """
    words, width = len(step.kept), children.shape[1]
    if width == 2:  # the commonest shape gets a copy with its loops unrolled
        return _expand(layer, first, step, children, origins, scratch, 1, 2)
    return _expand(layer, first, step, children, origins, scratch, words, width)


@inlined
def _same_state(rows: Ints, row: int, table: Ints, slot: int, words: int) -> bool:
    word = 0
    while word < words and rows[row, word] == table[slot, word]:
        word += 1
    return word == words


@inlined
def _merge(rows: Ints, salt: int, table: Ints, slots: Ints, words: int, width: int) -> int:
    size = len(table)
    for row in range(len(rows)):
        mixed = salt
        for word in range(words):
            mixed = wrapping_multiply(mixed ^ rows[row, word], _MIXER)
            mixed ^= shift_right(mixed, 32)
        slots[row] = shift_right(wrapping_multiply(mixed, _MIXER), 33) * size >> 31
    new = 0
    for row in range(len(rows)):
        _prefetch(table, slots[min(row + _LOOK_AHEAD, len(rows) - 1)] * width)
        slot = slots[row]
        while table[slot, 0] and not _same_state(rows, row, table, slot, words):
            slot = slot + 1 if slot + 1 < size else 0
        new += table[slot, 0] == 0
        carry = 0
        for word in range(width):
            if word < words:
                table[slot, word] = rows[row, word]
            else:
                total = table[slot, word] + rows[row, word] + carry
                table[slot, word], carry = total & _LIMB, total >> LIMB_BITS
    return new


@kernel
def merge(rows: Ints, words: int, salt: int, table: Ints, slots: Ints) -> int:
    """Add the rows' counts into a hash table with room for them all. Returns how many states were new."""
    if table.shape[1] == 2:
        return _merge(rows, salt, table, slots, 1, 2)
    return _merge(rows, salt, table, slots, words, table.shape[1])


@kernel
def close_up(table: Ints) -> None:
    """Move a hash table's rows to its front."""
    filled = 0
    for slot in range(len(table)):
        present = table[slot, 0] != 0
        for word in range(table.shape[1]):
            table[filled, word] = table[slot, word]
        filled += present
