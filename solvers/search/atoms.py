"""An atom is a fact about one variable: a key, which holds the variable and one of four kinds, and a value.

`x <= 5` is kept as `-x >= -5`, so the keys of the first two kinds are views, `x` and `-x`, and every bound is a
lower bound. A value may take all 62 bits, so it is not packed with its key.
"""

from typing import TypeVar

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined

K = TypeVar("K", int, Ints)  # a key, or in Python an array of them

AT_LEAST, AT_MOST, EQUALS, DIFFERS = range(4)
OPPOSITE = 1  # a key with this bit flipped is the negated view, or the opposite kind


@inlined
def key_of(x: int, kind: int) -> int:
    return 4 * x + kind


@inlined
def variable_of(key: K) -> K:
    return key >> 2


@inlined
def kind_of(key: K) -> K:
    return key & 3


@inlined
def is_bound(key: int) -> bool:
    return key & 2 == 0


@inlined
def sign_of(view: K) -> K:
    return 1 - 2 * (view & 1)


@inlined
def view_of(x: int, sign: int) -> int:
    return 4 * x + (sign < 0)


@inlined
def negation(key: int, value: int) -> tuple[int, int]:
    return key ^ OPPOSITE, 1 - value if is_bound(key) else value
