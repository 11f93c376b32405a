"""The items spell a word that an automaton accepts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import is_list
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, FlatConstraint, Operands
from seatwise.models.core.constraints.logic import among
from seatwise.models.core.expression import Expression, terms_of
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.relations import Costs, Relation, SharedRelation
from seatwise.models.core.variable import Domain, Integer, Variable, as_domain, as_model_integer

MOST_STATES = 100_000  # once the automaton is made deterministic
DEAD = -1


class Automaton(NamedTuple):
    """A deterministic automaton that starts in state 0. A move that is not listed leads nowhere."""

    moves: Costs  # the next state, by state and value
    accepting: tuple[int, ...]


class _Caching(FlatConstraint):
    """It has a `__dict__`, which `cached_property` needs."""


@record
class Regular(_Caching):
    """Some path of `transitions`, each a state, a value and a state, reads the variables from `start` to an
    accepting state."""

    constraint = "regular"
    variables: tuple[Variable, ...]
    transitions: SharedRelation
    start: Integer
    accepting: Domain

    def __post_init__(self) -> None:
        if self.transitions.arity not in (None, 3):
            raise InputError("each transition is a state, a value and the next state", ("transitions",))

    def holds(self, values: Sequence[int]) -> bool:
        states = {self.start}
        for value in values:
            states = {after for state in states for after in self._moves[state].get(value, ())}
        return any(state in self.accepting for state in states)

    @cached_property
    def _moves(self) -> dict[int, dict[int, list[int]]]:
        moves: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for state, value, after in self.transitions:
            moves[state].setdefault(value, []).append(after)
        return moves

    @cached_property
    def automaton(self) -> Automaton:
        """By the subset construction, so that the variables determine the state after each of them."""
        subsets = [frozenset([self.start])]
        numbers, moves = {subsets[0]: 0}, {}
        for number, subset in enumerate(subsets):
            for value in sorted({value for state in subset for value in self._moves[state]}):
                after = frozenset(to for state in subset for to in self._moves[state].get(value, ()))
                moves[number, value] = numbers.setdefault(after, len(subsets))
                subsets += [after] * (len(numbers) - len(subsets))
            if len(subsets) > MOST_STATES:
                raise InputError(f"made deterministic, this automaton has over {MOST_STATES:,} states; simplify it")
        accepting = (n for n, subset in enumerate(subsets) if any(state in self.accepting for state in subset))
        return Automaton(Costs(moves.items()), tuple(accepting))

    def decompose(self, operands: Operands) -> Iterable[Any]:
        state = Expression({})
        for item in operands:
            state = Expression.of(Lookup(arguments=terms_of([state, item]), entries=self.automaton.moves, default=DEAD))
        yield among(state, self.automaton.accepting)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("regular", operands, Notation(self.transitions.in_brief()), self.start, self.accepting)


def regular(items: Any, transitions: Iterable[Iterable[Any]], start: Hashable, accepting: Any) -> Constraint:
    """The automaton accepts the items. `transitions` are `(state, value, state)`; states may be any labels."""
    rows = [tuple(row) if is_list(row) else () for row in (transitions if is_list(transitions) else [transitions])]
    if any(len(row) != 3 for row in rows):
        raise InputError("each transition is a state, a value and the next state", ("transitions",))
    try:
        states = dict.fromkeys([start, *(state for row in rows for state in row[::2])])
        is_one = not is_list(accepting) or (isinstance(accepting, tuple) and accepting in states)
        final = [accepting] if is_one else list(accepting)
        states |= dict.fromkeys(final)
    except TypeError:
        raise InputError("a state is a number, a text or a tuple; write each list as a tuple") from None
    are_numbers = all(isinstance(state, Integral) and not isinstance(state, bool) for state in states)
    number = {state: state if are_numbers else position for position, state in enumerate(states)}
    numbered: list[Any] = [(number[state], value, number[after]) for state, value, after in rows]
    return Regular.over(
        variables=terms_of(items),
        transitions=Relation(numbered),
        start=as_model_integer(number[start]),
        accepting=as_domain([number[state] for state in final]),
    )
