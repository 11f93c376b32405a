"""The formulas of the user's own rules, as a circuit: a move recomputes only the gates whose inputs it changes."""

from enum import IntEnum
from typing import NamedTuple

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.state import SHIFTS, Lists, State, add, charge, first_at, span, spend

NO_VALUE = -(2**62)  # below every value of an expression
END, IDLE = -1, -2  # in place of the next gate that waits
MOST_EXCESS = 2**20  # violations for one comparison, so that no sum of them overflows


class Op(IntEnum):
    """What a gate computes, and what its two parameters are. A table is a position in `Circuit.data`."""

    OF_UNIT = 0  # the unit; a table by place
    OF_PLACE = 1  # the place; a table by unit, and last for nobody
    SUM = 2  # the constant
    COMPARE = 3  # the signs of the difference for which it holds
    EXCESS = 4  # likewise, and the difference that makes one violation
    PRODUCT = 5
    QUOTIENT = 6
    REMAINDER = 7
    POWER = 8
    ABSOLUTE = 9
    WHERE = 10
    ELEMENT = 11  # how many inputs are items; a table of the axes' sizes
    LOOKUP = 12  # nothing; a table of the default, the number of rows, and the rows with their results
    MINIMUM = 13  # these last take any number of inputs
    MAXIMUM = 14
    DISTINCT = 15


@by_reference
class Circuit(NamedTuple):
    op: Ints  # by gate
    first: Ints
    second: Ints
    level: Ints  # above those of its inputs
    inputs: Lists
    users: Lists  # the gates that read it
    weights: Ints  # by item of `users`; 0 unless that is a sum
    constraints: Lists  # those whose violations are its value
    by_unit: Lists  # the gates that read where it is
    by_place: Lists  # the gates that read who is there
    data: Ints
    levels: int
    # The first of a counter for each gate:
    value: int
    total: int  # of a sum's inputs that have a value
    missing: int  # inputs that have none
    # The first counters of scratch space, which each move leaves empty:
    waiting: int  # by level: the first gate to recompute, or END
    following: int  # by gate: the next that waits at its level, END, or IDLE


@inlined
def propagate(circuit: Circuit, state: State) -> None:
    """Level by level, so that each gate is recomputed at most once, after all of its inputs."""
    if not circuit.levels:
        return
    for i in range(state.move[SHIFTS]):
        _wake(circuit, state, circuit.by_unit, state.shifted[i])
        _wake(circuit, state, circuit.by_place, state.origin[i])
        _wake(circuit, state, circuit.by_place, state.target[i])
    for head in range(circuit.waiting, circuit.waiting + circuit.levels):
        while state.counters[head] != END:
            gate = state.counters[head]
            state.counters[head] = state.counters[circuit.following + gate]
            state.counters[circuit.following + gate] = IDLE
            _update(circuit, state, gate)
    spend(state, circuit.levels)


@step
def _wake(circuit: Circuit, state: State, readers: Lists, source: int) -> None:
    for i in span(readers, source):
        gate = readers.items[i]
        if state.counters[circuit.following + gate] == IDLE:
            head = circuit.waiting + circuit.level[gate]
            state.counters[circuit.following + gate], state.counters[head] = state.counters[head], gate


@step
def _update(circuit: Circuit, state: State, gate: int) -> None:
    old, new = state.counters[circuit.value + gate], _compute(circuit, state, gate)
    spend(state, 10)
    if new == old:
        return
    add(state, circuit.value + gate, 0)  # only to have it saved, since a difference from NO_VALUE may overflow
    state.counters[circuit.value + gate] = new
    change = (0 if new == NO_VALUE else new) - (0 if old == NO_VALUE else old)
    for i in span(circuit.constraints, gate):
        charge(state, circuit.constraints.items[i], change)
    for i in span(circuit.users, gate):
        if circuit.weights[i]:
            add(state, circuit.total + circuit.users.items[i], circuit.weights[i] * change)
        if new == NO_VALUE or old == NO_VALUE:
            add(state, circuit.missing + circuit.users.items[i], 1 if new == NO_VALUE else -1)
    _wake(circuit, state, circuit.users, gate)


@inlined
def _compute(circuit: Circuit, state: State, gate: int) -> int:
    op, first, second = circuit.op[gate], circuit.first[gate], circuit.second[gate]
    if op == Op.OF_UNIT:
        return int(circuit.data[second + state.place_of[first]])
    if op == Op.OF_PLACE:  # the ring of an empty place leads to its anchor, which is past every unit
        return int(circuit.data[second + min(first_at(state, first), state.units)])
    start, end = circuit.inputs.start[gate], circuit.inputs.start[gate + 1]
    if op == Op.WHERE:
        return _input(circuit, state, start + (1 if _input(circuit, state, start) else 2))
    if op == Op.ELEMENT:
        return _element(circuit, state, start, start + first, end, second)
    if state.counters[circuit.missing + gate]:
        return 0 if op == Op.COMPARE else 1 if op == Op.EXCESS else NO_VALUE
    if op == Op.SUM:
        return int(first + state.counters[circuit.total + gate])
    if op == Op.LOOKUP:
        return _lookup(circuit, state, start, end - start, second)
    if op >= Op.MINIMUM:
        return _aggregate(circuit, state, op, start, end)
    return _arithmetic(op, _input(circuit, state, start), _input(circuit, state, end - 1), first, second)


@inlined
def _input(circuit: Circuit, state: State, i: int) -> int:
    return int(state.counters[circuit.value + circuit.inputs.items[i]])


@inlined
def _arithmetic(op: int, a: int, b: int, signs: int, unit: int) -> int:
    if op == Op.COMPARE or op == Op.EXCESS:
        holds = signs >> (0 if a < b else 1 if a == b else 2) & 1
        if op == Op.COMPARE:
            return holds
        return 0 if holds else min((abs(a - b) - (signs >> 1 & 1)) // unit + 1, MOST_EXCESS)
    if op == Op.PRODUCT:
        return a * b
    if op == Op.ABSOLUTE:
        return abs(a)
    if op == Op.POWER:
        return NO_VALUE if b < 0 else int(a**b)
    return NO_VALUE if b == 0 else a // b if op == Op.QUOTIENT else a % b


@inlined
def _aggregate(circuit: Circuit, state: State, op: int, start: int, end: int) -> int:
    found = 0
    spend(state, (end - start) ** 2 // 2 if op == Op.DISTINCT else end - start)
    for i in range(start, end):
        value = _input(circuit, state, i)
        if op == Op.DISTINCT:
            earliest = start
            while _input(circuit, state, earliest) != value:
                earliest += 1
            found += earliest == i
        elif i == start or (value < found) == (op == Op.MINIMUM):
            found = value
    return found


@inlined
def _element(circuit: Circuit, state: State, items: int, indices: int, end: int, sizes: int) -> int:
    position = 0
    for axis in range(end - indices):
        index, size = _input(circuit, state, indices + axis), circuit.data[sizes + axis]
        if index < 0 or index >= size:  # NO_VALUE is negative too
            return NO_VALUE
        position = position * size + index
    return _input(circuit, state, items + position)


@inlined
def _lookup(circuit: Circuit, state: State, start: int, width: int, table: int) -> int:
    """A binary search of rows in lexicographic order."""
    data, low, high = circuit.data, 0, circuit.data[table + 1]
    while low < high:
        middle = (low + high) // 2
        row, column = table + 2 + middle * (width + 1), 0
        while column < width and data[row + column] == _input(circuit, state, start + column):
            column += 1
        if column == width:
            return int(data[row + width])
        if data[row + column] < _input(circuit, state, start + column):
            low = middle + 1
        else:
            high = middle
    return int(data[table])
