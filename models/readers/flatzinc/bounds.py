"""Bounds for the variables that were declared with none, from the constraints that must hold.

Every bound that `infer` sets holds in every solution. One that `assume` sets may not.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from seatwise.models.readers.flatzinc import builtins, global_constraints
from seatwise.models.readers.flatzinc.program import IntegerSet, Numbers, Program, Var

Item = int | Var
Bound = tuple[Item, float, float]  # an item, and the least and the most that it can be

NARROWINGS = 20  # of one variable, at most: `x < y` and `y < x` would go on narrowing for ever
_ANY = math.inf


def infer(program: Program) -> None:
    """Short constraints go first, so that a long sum is not read again for each of its terms."""
    open_ended = {var for var in program.variables if not var.is_bounded}
    if not open_ended:
        return
    calls = [call for call in program.calls if call.is_required and call.meaning in _RULES]
    scopes = [list(call.inputs()) for call in calls]
    reading = defaultdict(list)
    for number, scope in enumerate(scopes):
        for var in open_ended.intersection(scope):
            reading[var].append(number)
    waiting = {number for numbers in reading.values() for number in numbers}
    queue = sorted((len(scopes[number]), number) for number in waiting)
    narrowings = dict.fromkeys(open_ended, NARROWINGS)
    while queue:
        _, number = heapq.heappop(queue)
        waiting.remove(number)
        for item, low, high in list(_RULES[calls[number].meaning](*calls[number].arguments)):
            if isinstance(item, Var) and narrowings.get(var := item.root) and _narrowed(var, low, high):
                if var.low > var.high:
                    return
                narrowings[var] -= 1
                for other in set(reading[var]) - waiting:
                    waiting.add(other)
                    heapq.heappush(queue, (len(scopes[other]), other))


def assume(program: Program, reach: int) -> None:
    """Give each missing bound a value `reach` away. Helpers come last, as they mostly follow from the rest."""
    for helpers in False, True:
        for var in program.variables:
            if var.helper == helpers and not var.is_bounded:
                low, high = var.low, var.high
                var.narrow(min(high, 0) - reach if low == -_ANY else low, max(low, 0) + reach if high == _ANY else high)
        infer(program)


def _narrowed(var: Var, low: float, high: float) -> bool:
    before = var.low, var.high
    var.narrow(low, high)
    return (var.low, var.high) != before


def _ends(item: Item) -> tuple[float, float]:
    return (item, item) if isinstance(item, int) else (item.root.low, item.root.high)


def _size(item: Item) -> float:
    return max(map(abs, _ends(item)))


def _times(a: float, b: float) -> float:
    return a * b if a and b else 0  # even of infinity


def _linear(coefficients: Sequence[int], items: Sequence[Item], comparison: str, constant: int) -> Iterator[Bound]:
    strict = comparison in ("<", ">")
    if comparison in ("==", "<=", "<"):
        yield from _at_most(coefficients, items, constant - strict)
    if comparison in ("==", ">=", ">"):
        yield from _at_most([-c for c in coefficients], items, -constant - strict)


def _at_most(coefficients: Sequence[int], items: Sequence[Item], limit: int) -> Iterator[Bound]:
    """A term can be no more than the limit leaves when all the others are at their least."""
    terms = [(c, item, c * _ends(item)[c < 0]) for c, item in zip(coefficients, items, strict=True) if c]
    unlimited = [term for term in terms if term[2] == -_ANY]
    if len(unlimited) <= 1:
        slack = limit - sum(least for _, _, least in terms if least != -_ANY)
        for c, item, least in unlimited or terms:
            most = slack if unlimited else slack + least
            yield (item, -_ANY, most // c) if c > 0 else (item, -(most // -c), _ANY)


def _absolute(item: Item, result: Item) -> Iterator[Bound]:
    yield result, 0, _size(item)
    yield item, -_size(result), _size(result)


def _product(left: Item, right: Item, result: Item) -> Iterator[Bound]:
    corners = [_times(a, b) for a in _ends(left) for b in _ends(right)]
    is_square = isinstance(left, Var) and isinstance(right, Var) and left.root is right.root
    yield result, 0 if is_square else min(corners), max(corners)
    for factor, other in (left, right), (right, left):
        if is_square or _excludes_zero(other) or _excludes_zero(result):
            yield factor, -_size(result), _size(result)


def _excludes_zero(item: Item) -> bool:
    low, high = _ends(item)
    return low > 0 or high < 0


def _quotient(dividend: Item, divisor: Item, result: Item) -> Iterator[Bound]:
    yield result, -_size(dividend), _size(dividend)
    most = _times(_size(result) + 1, _size(divisor))
    yield dividend, -most, most


def _remainder(dividend: Item, divisor: Item, result: Item) -> Iterator[Bound]:
    most = min(_size(dividend), _size(divisor))
    yield result, -most, most


def _power(base: Item, exponent: Item, result: Item) -> Iterator[Bound]:
    if (highest := _ends(exponent)[1]) <= 64:
        most = max(1, _size(base)) ** max(0, int(highest))
        yield result, -most, most


def _maximum(items: Sequence[Item], result: Item) -> Iterator[Bound]:
    if items:
        yield result, max(_ends(item)[0] for item in items), max(_ends(item)[1] for item in items)
        yield from ((item, -_ANY, _ends(result)[1]) for item in items)


def _minimum(items: Sequence[Item], result: Item) -> Iterator[Bound]:
    if items:
        yield result, min(_ends(item)[0] for item in items), min(_ends(item)[1] for item in items)
        yield from ((item, _ends(result)[0], _ANY) for item in items)


def _element(index: Item, items: Sequence[Item], result: Item) -> Iterator[Bound]:
    lows, highs = zip(*map(_ends, items or [0]), strict=True)
    yield result, min(lows), max(highs)


def _rows(items: Sequence[Item], cells: Numbers) -> Iterator[Bound]:
    for i, item in enumerate(items):
        column = cells[i :: len(items)]
        yield item, min(column, default=1), max(column, default=0)


def _automaton(items: Sequence[Item], moves: Numbers, start: int, accepting: IntegerSet) -> Iterator[Bound]:
    low, high = min(moves[1::3], default=1), max(moves[1::3], default=0)
    return ((item, low, high) for item in items)


def _positions(items: Sequence[Item], first: int) -> Iterator[Bound]:
    return ((item, first, first + len(items) - 1) for item in items)


def _inverses(forward: Sequence[Item], first: int, backward: Sequence[Item], back_first: int) -> Iterator[Bound]:
    yield from _positions(forward, back_first)
    yield from _positions(backward, first)


def _tally(found: Item, items: Sequence[Item], *_: object) -> Iterator[Bound]:
    yield found, 0, len(items)


def _occurrences(found: Item, comparison: str, items: Sequence[Item], value: Item) -> Iterator[Bound]:
    yield (
        found,
        0 if comparison in ("==", ">=", ">") else -_ANY,
        len(items) if comparison in ("==", "<=", "<") else _ANY,
    )


_RULES: dict[Callable[..., Any], Callable[..., Iterator[Bound]]] = {
    builtins.linear: _linear,
    builtins.absolute: _absolute,
    builtins.product: _product,
    builtins.quotient: _quotient,
    builtins.remainder: _remainder,
    builtins.power: _power,
    builtins.maximum: _maximum,
    builtins.minimum: _minimum,
    builtins.element: _element,
    global_constraints.rows: _rows,
    global_constraints.automaton: _automaton,
    global_constraints.cycle: _positions,
    global_constraints.partial_cycle: _positions,
    global_constraints.inverses: _inverses,
    global_constraints.among: _tally,
    global_constraints.number_of_values: _tally,
    global_constraints.occurrences: _occurrences,
}
