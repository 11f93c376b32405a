"""Keeps the circuit's values up to date: a move recomputes only the gates whose inputs it changes."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle, inlined, step
from seatwise.solvers.local_search.kernels.instance import (
    BROKEN,
    FIRST,
    LEVEL,
    NO_VALUE,
    OP,
    SCORE,
    SECOND,
    Circuit,
    Op,
)

VALUE, TOTAL, MISSING = range(3)  # a gate's columns; the last two are of a sum's inputs with and without a value
END, IDLE = -1, -2  # in `Signals.following`
MOST_EXCESS = 2**20  # violations for one comparison, so that no sum of them overflows


@bundle
class Signals(NamedTuple):
    now: Ints  # by gate
    before: Ints  # likewise, before the move in hand
    waiting: Ints  # by level: the first gate to recompute, or END
    following: Ints  # by gate: the next that waits at its level, END, or IDLE
    touched: Ints  # the gates that the move in hand has recomputed
    counts: Ints  # of the gates that wait, and of those touched


def all_waiting(circuit: Circuit) -> Signals:
    """Every gate is 0, which costs nothing, and waits for the first move to work it out."""
    levels = circuit.gates[:, LEVEL].tolist()
    waiting, following = [END] * (1 + max(levels, default=0)), []
    for gate, level in enumerate(levels):
        following.append(waiting[level])
        waiting[level] = gate
    now, before = np.zeros((2, len(levels), 3), np.int64)
    touched, counts = np.zeros(len(levels), np.int64), np.array([len(levels), 0])
    return Signals(now, before, np.array(waiting), np.array(following, np.int64), touched, counts)


@step
def wake(circuit: Circuit, signals: Signals, unit: int, origin: int, target: int) -> None:
    """Have the gates that read a unit or its two places recomputed."""
    for i in range(circuit.by_unit.start[unit], circuit.by_unit.start[unit + 1]):
        _enqueue(circuit, signals, circuit.by_unit.rows[i])
    for place in (origin, target):
        for i in range(circuit.by_place.start[place], circuit.by_place.start[place + 1]):
            _enqueue(circuit, signals, circuit.by_place.rows[i])


@step
def propagate(circuit: Circuit, signals: Signals, place_of: Ints, after: Ints, costs: Ints) -> None:
    """Level by level, so that each gate is recomputed at most once, after all of its inputs."""
    now, level = signals.now, 0
    while signals.counts[0]:
        gate = signals.waiting[level]
        if gate == END:
            level += 1
            continue
        signals.waiting[level], signals.following[gate] = signals.following[gate], IDLE
        signals.touched[signals.counts[1]] = gate
        signals.counts[0] -= 1
        signals.counts[1] += 1
        old, new = now[gate, VALUE], _compute(circuit, now, gate, place_of, after)
        if new == old:
            continue
        now[gate, VALUE] = new
        change = (0 if new == NO_VALUE else new) - (0 if old == NO_VALUE else old)
        costs[BROKEN] += circuit.rates[gate, BROKEN] * change
        costs[SCORE] += circuit.rates[gate, SCORE] * change
        for i in range(circuit.users.start[gate], circuit.users.start[gate + 1]):
            user = circuit.users.rows[i, 0]
            now[user, TOTAL] += circuit.weights[circuit.users.rows[i, 1]] * change
            now[user, MISSING] += int(new == NO_VALUE) - int(old == NO_VALUE)
            _enqueue(circuit, signals, user)


@step
def commit(signals: Signals, keep: bool) -> None:
    """Keep the values that the move gave, or go back to those before it."""
    source, target = (signals.now, signals.before) if keep else (signals.before, signals.now)
    for i in range(signals.counts[1]):
        for column in range(3):
            target[signals.touched[i], column] = source[signals.touched[i], column]
    signals.counts[1] = 0


@inlined
def _enqueue(circuit: Circuit, signals: Signals, gate: int) -> None:
    if signals.following[gate] == IDLE:
        level = circuit.gates[gate, LEVEL]
        signals.following[gate], signals.waiting[level] = signals.waiting[level], gate
        signals.counts[0] += 1


@inlined
def _compute(circuit: Circuit, now: Ints, gate: int, place_of: Ints, after: Ints) -> int:
    op, first, second = circuit.gates[gate, OP], circuit.gates[gate, FIRST], circuit.gates[gate, SECOND]
    if op == Op.OF_UNIT:
        return int(circuit.data[second + place_of[first]])
    if op == Op.OF_PLACE:  # the ring of an empty place leads to its anchor, which is past every unit
        return int(circuit.data[second + min(after[len(place_of) + first], len(place_of))])
    start, end = circuit.inputs.start[gate], circuit.inputs.start[gate + 1]
    if op == Op.WHERE:
        return _input(circuit, now, start + (1 if _input(circuit, now, start) else 2))
    if op == Op.ELEMENT:
        return _element(circuit, now, start, start + first, end, second)
    if now[gate, MISSING]:
        return 0 if op == Op.COMPARE else 1 if op == Op.EXCESS else NO_VALUE
    if op == Op.SUM:
        return int(first + now[gate, TOTAL])
    if op == Op.LOOKUP:
        return _lookup(circuit, now, start, end - start, second)
    if op >= Op.MINIMUM:
        return _aggregate(circuit, now, op, start, end)
    return _arithmetic(op, _input(circuit, now, start), _input(circuit, now, end - 1), first, second)


@inlined
def _input(circuit: Circuit, now: Ints, i: int) -> int:
    return int(now[circuit.inputs.rows[i], VALUE])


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
def _aggregate(circuit: Circuit, now: Ints, op: int, start: int, end: int) -> int:
    found = 0
    for i in range(start, end):
        value = _input(circuit, now, i)
        if op == Op.DISTINCT:
            earliest = start
            while _input(circuit, now, earliest) != value:
                earliest += 1
            found += earliest == i
        elif i == start or (value < found) == (op == Op.MINIMUM):
            found = value
    return found


@inlined
def _element(circuit: Circuit, now: Ints, items: int, indices: int, end: int, sizes: int) -> int:
    position = 0
    for axis in range(end - indices):
        index, size = _input(circuit, now, indices + axis), circuit.data[sizes + axis]
        if index < 0 or index >= size:  # NO_VALUE is negative too
            return NO_VALUE
        position = position * size + index
    return _input(circuit, now, items + position)


@inlined
def _lookup(circuit: Circuit, now: Ints, start: int, width: int, table: int) -> int:
    """A binary search of rows in lexicographic order."""
    data, low, high = circuit.data, 0, circuit.data[table + 1]
    while low < high:
        middle = (low + high) // 2
        row, column = table + 2 + middle * (width + 1), 0
        while column < width and data[row + column] == _input(circuit, now, start + column):
            column += 1
        if column == width:
            return int(data[row + width])
        if data[row + column] < _input(circuit, now, start + column):
            low = middle + 1
        else:
            high = middle
    return int(data[table])
