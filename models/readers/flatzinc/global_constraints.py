"""What the global constraints of our MiniZinc library mean, as conditions. Their arguments are in MiniZinc's order."""

from collections.abc import Sequence
from itertools import chain, combinations, product
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.core.constraints import all_different, circuit, count, inverse, order, regular, scheduling, table
from seatwise.models.core.constraints.comparison import compare
from seatwise.models.core.constraints.logic import all_of, any_of
from seatwise.models.core.expression import Expression, total
from seatwise.models.core.functions.aggregates import distinct
from seatwise.models.readers.flatzinc.builtins import Item, Items
from seatwise.models.readers.flatzinc.program import IntegerSet, Numbers

MOST_PADDING = 2  # positions put before an array, so that its values are positions from 0 as they stand


def different(items: Items, exempt: IntegerSet = frozenset()) -> Any:
    return all_different.all_different(items, exempt=exempt)


def among(found: Item, items: Items, values: IntegerSet) -> Any:
    if isinstance(found, int):
        return count.count(items, values, min=found, max=found)
    return count.count(items, values, total=found)


def occurrences(found: Item, comparison: str, items: Items, value: Item) -> Any:
    """`found` compares so with the number of items that equal the value."""
    if isinstance(value, int) and comparison == "==":
        return among(found, items, frozenset([value]))
    if isinstance(value, int) and isinstance(found, int) and comparison != "!=":
        if comparison.startswith("<"):
            return count.count(items, value, min=found + (comparison == "<"))
        return count.count(items, value, max=found - (comparison == ">"))
    return compare(comparison, found, total(Expression.of(item) == value for item in items))


def cardinality(items: Items, cover: Sequence[int], least: Sequence[int], most: Sequence[int]) -> Any:
    return all_of(count.count(items, v, min=low, max=high) for v, low, high in zip(cover, least, most, strict=True))


def number_of_values(found: Item, items: Items) -> Any:
    return distinct(items) == found


def lex_less(lesser: Items, greater: Items, strict: bool) -> Any:
    """Where one array begins with the other, the shorter comes first."""
    shared = min(len(lesser), len(greater))
    strict = strict if len(lesser) == len(greater) else len(lesser) > len(greater)
    return order.lex_less(lesser[:shared], greater[:shared], strict)


def rows(items: Items, cells: Numbers) -> Any:
    if not items or len(cells) % len(items):
        raise InputError("the table needs a whole number of rows, with one number for each variable")
    return table.table(items, cells.rows(len(items)))


def automaton(items: Items, moves: Numbers, start: int, accepting: IntegerSet) -> Any:
    transitions = moves.rows(3)
    states = {start, *(after for _, _, after in transitions)}
    return regular.regular(items, transitions, start, sorted(state for state in states if state in accepting))


def cycle(successors: Items, first: int) -> Any:
    """MiniZinc lets no position follow itself, even if it is the only one."""
    return len(successors) != 1 and circuit.circuit(_from_zero(successors, first))


def partial_cycle(successors: Items, first: int) -> Any:
    return circuit.circuit(_from_zero(successors, first), optional=True)


def inverses(forward: Items, forward_first: int, backward: Items, backward_first: int) -> Any:
    if len(forward) != len(backward):
        return False
    if forward_first == backward_first and 0 <= forward_first <= MOST_PADDING:
        padding = range(forward_first)  # each is its own inverse, so no other position can take it
        return inverse.inverse([*padding, *forward], [*padding, *backward])
    return inverse.inverse(_from_zero(forward, backward_first), _from_zero(backward, forward_first))


def disjunctive(starts: Items, durations: Items) -> Any:
    return _with(scheduling.no_overlap(starts, durations), _not_negative(durations))


def strictly_disjunctive(starts: Items, durations: Items) -> Any:
    """A task that takes no time may not lie inside another either."""
    tasks = [(Expression.of(start), Expression.of(length)) for start, length in zip(starts, durations, strict=True)]
    instants = [task for task in tasks if task[1].bounds[0] <= 0]
    pairs = chain(combinations(instants, 2), product(instants, (task for task in tasks if task[1].bounds[0] > 0)))
    outside = [any_of(one + first <= other, other + second <= one) for (one, first), (other, second) in pairs]
    return _with(disjunctive(starts, durations), outside)


def cumulative(starts: Items, durations: Items, demands: Items, capacity: Item) -> Any:
    if not starts:
        return True
    return _with(scheduling.cumulative(starts, durations, demands, capacity), _not_negative([*durations, *demands]))


def _from_zero(items: Items, first: int) -> Items:
    return [item - first for item in items]


def _not_negative(items: Items) -> list[Any]:
    return [item >= 0 for item in items if Expression.of(item).bounds[0] < 0]


def _with(constraint: Any, conditions: list[Any]) -> Any:
    return all_of(constraint, conditions) if conditions else constraint
