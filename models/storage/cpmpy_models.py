"""Reading a CPMpy model as a core Model."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

import cpmpy
from cpmpy.expressions import core, globalconstraints, globalfunctions, variables

from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import as_text
from seatwise.models.core import Constraint, Model
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.circuit import circuit
from seatwise.models.core.constraints.inverse import inverse
from seatwise.models.core.constraints.linear import COMPARISONS
from seatwise.models.core.constraints.logic import all_of, among, any_of, as_constraint
from seatwise.models.core.constraints.order import increasing, lex_less
from seatwise.models.core.constraints.regular import regular
from seatwise.models.core.constraints.scheduling import cumulative, no_overlap
from seatwise.models.core.constraints.table import table
from seatwise.models.core.expression import Expression, total, variable
from seatwise.models.core.functions.aggregates import distinct, greatest, least
from seatwise.models.core.functions.choices import element
from seatwise.models.core.functions.division import truncated_quotient, truncated_remainder
from seatwise.models.core.terms import Memo, fold, is_partial

Items = Sequence[Expression]


def _are_tasks(present: Items, starts: Items, durations: Items, ends: Items = (), demands: Items = ()) -> list[Any]:
    """What CPMpy demands of each task that is present."""
    conditions = [(i, own >= 0) for items in (durations, demands) for i, own in enumerate(items) if own.bounds[0] < 0]
    conditions += [(i, starts[i] + durations[i] == end) for i, end in enumerate(ends)]
    return [present[i].implies(condition) if present else condition for i, condition in conditions]


def _no_overlap(starts: Items, durations: Items, *ends: Items, present: Items = ()) -> Constraint:
    tasks = no_overlap(starts, durations, present=present or None)
    return all_of(tasks, _are_tasks(present, starts, durations, *ends))


def _cumulative(starts: Items, durations: Items, *rest: Any, present: Items = ()) -> Constraint:
    *ends, demands, capacity = rest
    tasks = cumulative(starts, durations, demands, capacity, present=present or None)
    return all_of(tasks, _are_tasks(present, starts, durations, ends[0] if ends else (), demands))


def _numbers(items: Any) -> Any:
    return [_numbers(item) for item in items] if isinstance(items, list) else items.constant


_BY_NAME: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "and": all_of,
    "or": any_of,
    "xor": lambda *items: reduce(operator.xor, items),
    "not": operator.invert,
    "->": Expression.implies,
    "ite": lambda condition, then, otherwise: condition.implies(then) & (condition | otherwise),
    "sum": lambda *items: total(items),
    "wsum": lambda weights, items: total(map(operator.mul, weights, items)),
    "sub": operator.sub,
    "-": operator.neg,
    "mul": operator.mul,
    "div": truncated_quotient,
    "mod": truncated_remainder,
    "pow": operator.pow,
    "abs": abs,
    "min": least,
    "max": greatest,
    "element": element,
    "nd_element": element,
    "nvalue": distinct,
    "count": lambda items, value: total(item == value for item in items),
    "among": lambda items, values: total(among(item, _numbers(values)) for item in items),
    "indomain": lambda item, values: table([item], zip(_numbers(values))),
    "alldifferent": lambda *items: all_different(items),
    "alldifferent_except_n": lambda items, exempt: all_different(items, exempt=_numbers(exempt)),
    "table": lambda items, rows: table(items, _numbers(rows)),
    "negative_table": lambda items, rows: ~table(items, _numbers(rows)),
    "circuit": lambda *successors: circuit(successors),
    "inverse": inverse,
    "no_overlap": _no_overlap,
    "cumulative": _cumulative,
    "no_overlap_optional": lambda *tasks: _no_overlap(*tasks[:-1], present=tasks[-1]),
    "cumulative_optional": lambda *tasks: _cumulative(*tasks[:-1], present=tasks[-1]),
    "increasing": lambda *items: increasing(items),
    "strictly_increasing": lambda *items: increasing(items, strict=True),
    "decreasing": lambda *items: increasing(items[::-1]),
    "strictly_decreasing": lambda *items: increasing(items[::-1], strict=True),
    "lex_less": lex_less,
    "lex_lesseq": lambda a, b: lex_less(a, b, strict=False),
    "lex_chain_less": lambda *rows: all_of(lex_less(a, b) for a, b in pairwise(rows)),
    "lex_chain_lesseq": lambda *rows: all_of(lex_less(a, b, strict=False) for a, b in pairwise(rows)),
}


def read_cpmpy(model: Any) -> Model:
    if not isinstance(model, cpmpy.Model):
        raise InputError(f"expected a cpmpy.Model, not {quote(model)}")
    roots = _leaves(model.constraints)
    reader = _Reader([*roots, model.objective_])
    constraints = list(map(reader.read, roots))
    sense = "minimize" if model.objective_is_min else "maximize"
    objective = {} if model.objective_ is None else {sense: reader.read(model.objective_)}
    return Model(variables=reader.declared, constraints=[constraints, reader.defining], **objective)


class _Reader:
    def __init__(self, roots: Sequence[Any]) -> None:
        self.declared: list[Expression] = []  # the Model merges namesakes, or refuses them if they differ
        self.defining: list[Expression] = []  # what the helpers of CPMpy's own decompositions must meet
        self._memo: Memo[Expression] = {}
        self._roots = roots
        self._decomposing = 0
        self._spellings: dict[str, str] = {}  # CPMpy's name for each of ours

    def read(self, root: Any) -> Expression:
        return fold(root, self._convert, _parts, self._memo)

    def _convert(self, node: Any, parts: list[Expression]) -> Expression:
        if isinstance(node, variables.NegBoolView):
            return Expression.of(~self.read(~node))
        if isinstance(node, variables._NumVarImpl):
            return self._declare(node)
        if isinstance(node, core.BoolVal):
            return Expression.of(node.value())
        if not isinstance(node, core.Expression):
            return Expression.of(node)
        if isinstance(node, globalconstraints.Regular):
            items, *automaton = node.args
            return Expression.of(regular(self._shaped(items), *automaton))
        if node.name in _BY_NAME and not isinstance(node, globalconstraints.DirectConstraint):
            built = _BY_NAME[node.name](*self._shaped(node.args))
        else:
            built = self._decomposed(node)
        # A condition is false, and a function has no value, as soon as one of its parts has none.
        if spoilers := [0 * part for part in parts if is_partial(part.term)]:
            built = all_of(built, total(spoilers) == 0) if node.is_bool() else total([built, *spoilers])
        return Expression.of(built)

    def _declare(self, node: Any) -> Expression:
        """A helper is known by its identity. CPMpy numbers its names afresh in each process, so they prove nothing."""
        name, is_helper = node.name, bool(self._decomposing) and id(node) not in self._users_variables
        if is_helper:
            while name in self._taken:
                name += "'"
            self._taken.add(name)
        with within(name):
            x = variable(name, range(node.lb, node.ub + 1), helper=is_helper)
        if self._spellings.setdefault(x.name, name) != name:
            raise InputError(f"two variables are named {quote(x.name)}, but for spaces or accents; rename one")
        self.declared.append(x)
        return x

    @cached_property
    def _users_variables(self) -> dict[int, str]:
        """Their names, by identity."""
        seen: Memo[None] = {}
        for root in self._roots:
            fold(root, lambda *_: None, _parts, seen)
        nodes: list[Any] = [node for node, _ in seen.values()]
        plain = (~node if isinstance(node, variables.NegBoolView) else node for node in nodes)
        return {id(node): node.name for node in plain if isinstance(node, variables._NumVarImpl)}

    @cached_property
    def _taken(self) -> set[str]:
        return set(map(as_text, self._users_variables.values()))

    def _shaped(self, items: Any) -> Any:
        return [self._shaped(item) for item in items] if _is_list(items) else self.read(items)

    def _decomposed(self, node: Any) -> Any:
        """What has no counterpart here is read as CPMpy decomposes it."""
        if not isinstance(node, globalconstraints.GlobalConstraint | globalfunctions.GlobalFunction):
            raise InputError(f"{quote(node)} is for one solver only; state it with CPMpy's own constraints")
        meaning, defining = node.decompose()
        self._decomposing += 1
        self.defining += map(self.read, _leaves(defining))
        parts = list(map(self.read, _leaves(meaning)))
        self._decomposing -= 1
        return all_of(map(as_constraint, parts)) if node.is_bool() else parts[0]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | core.Expression)


def _leaves(items: Any) -> list[Any]:
    return [leaf for item in items for leaf in _leaves(item)] if _is_list(items) else [items]


def _parts(node: Any) -> list[Any]:
    if not isinstance(node, core.Expression) or isinstance(node, variables._NumVarImpl):
        return []
    return [part for part in _leaves(node.args) if isinstance(part, core.Expression)]
