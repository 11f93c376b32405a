"""Sums and their bounds: by a generalised totalizer, which propagates well, or where that is too large, by adders."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from seatwise.solvers.transform.clauses.cnf import FALSE, TRUE, Cnf, Literal

T = TypeVar("T")
Addend = Mapping[int, Literal]  # exactly one of the literals is true, and says which value it takes
Unary = list[tuple[int, Literal]]  # from 0 up, each value that a number may take, and whether it is at least that

PAIRS = 20_000  # of values that a totalizer may add up
PAIRS_PER_VALUE = 200  # or this many for each value of an addend, if that is more


def within(cnf: Cnf, addends: Sequence[Addend], low: int | None, high: int | None) -> Literal:
    """Whether the sum lies between the bounds that are given."""
    least, most = sum(map(min, addends)), sum(map(max, addends))
    low, high = least if low is None else max(low, least), most if high is None else min(high, most)
    if low > high or (low, high) == (least, most):
        return FALSE if low > high else TRUE
    # A sum need only be told apart up to its farthest bound, so count from the nearer end.
    upwards, downwards = (high if high < most else low - 1) - least, most - (low if low > least else high + 1)
    if downwards < upwards:
        return within(cnf, negated(addends), -high, -low)
    total = Sum(cnf, addends, least + upwards)
    return cnf.all_of((-total.at_most(low - 1), total.at_most(high)))


def negated(addends: Iterable[Addend]) -> list[Addend]:
    return [{-value: literal for value, literal in addend.items()} for addend in addends]


class Sum:
    """A sum that can be compared with any number up to `ceiling`."""

    def __init__(self, cnf: Cnf, addends: Sequence[Addend], ceiling: int) -> None:
        self._cnf, self.least, self._most = cnf, sum(map(min, addends)), sum(map(max, addends))
        varying = [_from_zero(addend) for addend in addends if len(addend) > 1]
        self._unit = math.gcd(*(value for addend in varying for value in addend)) or 1
        scaled = [{value // self._unit: literal for value, literal in addend.items()} for addend in varying]
        cap = max(0, ceiling - self.least) // self._unit + 1  # it stands for all higher sums too
        self._unary: Unary = []
        self._bits: list[Literal] = []
        if scaled and _pairs(scaled, cap) <= max(PAIRS, PAIRS_PER_VALUE * sum(map(len, scaled))):
            leaves = [_unary(cnf, addend, cap) for addend in scaled]
            self._unary = _balanced(lambda one, other: _totalize(cnf, one, other, cap), leaves)
        else:
            self._bits = _add_bits(cnf, scaled)

    def at_most(self, bound: int) -> Literal:
        if not self.least <= bound < self._most:
            return FALSE if bound < self.least else TRUE
        above = (bound - self.least) // self._unit + 1
        if not self._unary:
            return -at_least(self._cnf, self._bits, above)
        return -next(literal for value, literal in self._unary if value >= above)


def at_least(cnf: Cnf, bits: Sequence[Literal], bound: int) -> Literal:
    """Whether a binary number, lowest bit first, reaches a bound that is not negative."""
    if bound >> len(bits):
        return FALSE
    so_far = TRUE
    for place, bit in enumerate(bits):
        so_far = cnf.all_of((bit, so_far)) if bound >> place & 1 else cnf.any_of((bit, so_far))
    return so_far


def _from_zero(addend: Addend) -> Addend:
    least = min(addend)
    return {value - least: literal for value, literal in addend.items()}


def _balanced(join: Callable[[T, T], T], items: Sequence[T]) -> T:
    if len(items) == 1:
        return items[0]
    return join(_balanced(join, items[: len(items) // 2]), _balanced(join, items[len(items) // 2 :]))


def _pairs(addends: Sequence[Addend], cap: int) -> int:
    """At most how many pairs of values a totalizer would add up."""

    def join(one: tuple[int, int, int], other: tuple[int, int, int]) -> tuple[int, int, int]:
        highest, pairs = min(cap, one[0] + other[0]), one[1] * other[1]
        return highest, min(highest + 1, pairs), one[2] + other[2] + pairs

    return _balanced(join, [(max(addend), min(len(addend), cap + 1), 0) for addend in addends])[2]


def _unary(cnf: Cnf, addend: Addend, cap: int) -> Unary:
    capped = defaultdict(list)
    for value, literal in addend.items():
        capped[min(value, cap)].append(literal)
    steps, higher = [], FALSE
    for value in sorted(capped, reverse=True)[:-1]:
        higher = cnf.any_of((*capped[value], higher))
        steps.append((value, higher))
    return [(0, TRUE), *reversed(steps)]


def _totalize(cnf: Cnf, one: Unary, other: Unary, cap: int) -> Unary:
    sums = sorted({min(cap, a + b) for a, _ in one for b, _ in other})
    total = [(value, cnf.fresh() if value else TRUE) for value in sums]
    for (_, lower), (_, higher) in pairwise(total):
        cnf.add(lower, -higher)
    steps = {value: (reached, passed) for value, reached, passed in _steps(total)}
    others = _steps(other)
    for a, a_reached, a_passed in _steps(one):
        for b, b_reached, b_passed in others:
            reached, passed = steps[min(cap, a + b)]
            cnf.add(-a_reached, -b_reached, reached)
            if a + b >= cap:  # higher values of b say nothing more
                break
            cnf.add(a_passed, b_passed, -passed)
    return total


def _steps(number: Unary) -> list[tuple[int, Literal, Literal]]:
    """Each value, whether the number reaches it, and whether it passes it."""
    return [(value, reached, passed) for (value, reached), (_, passed) in pairwise([*number, (0, FALSE)])]


def _add_bits(cnf: Cnf, addends: Iterable[Addend]) -> list[Literal]:
    columns: dict[int, deque[Literal]] = defaultdict(deque)
    for addend in addends:
        for place in range(max(addend).bit_length()):
            if (bit := cnf.any_of(literal for value, literal in addend.items() if value >> place & 1)) != FALSE:
                columns[place].append(bit)
    bits: list[Literal] = []
    while columns:
        column = columns.pop(len(bits), deque([FALSE]))
        while len(column) > 1:
            odd, carry = cnf.full_adder(*(column.popleft() if column else FALSE for _ in range(3)))
            column.append(odd)
            columns[len(bits) + 1].append(carry)
        bits.append(column[0])
    return bits
