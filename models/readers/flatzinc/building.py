"""Turns a bounded program into a Model.

FlatZinc names every part of an expression. A helper that only names a condition, or another variable plus a number,
is replaced by what it names. A backend can then state that in its own way, with no second variable for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from seatwise.models.common.errors import InputError
from seatwise.models.core import Constraint, Model
from seatwise.models.core.constraints.logic import And, as_constraint, as_truth
from seatwise.models.core.expression import Expression, variable
from seatwise.models.readers.flatzinc import builtins
from seatwise.models.readers.flatzinc.builtins import Item
from seatwise.models.readers.flatzinc.program import Call, Program, Var

MOST_SHARED = 8  # variables in a condition that stands in several constraints, each of which the checker evaluates


def build(program: Program) -> Model:
    return _Builder(program).model()


class _Builder:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._inputs = {call: list(call.inputs()) for call in program.calls}
        self._items: dict[Var, Item] = {}  # what stands for each variable in a constraint
        self._declared: dict[Var, Expression] = {}
        self._line = 0

    def model(self) -> Model:
        program = self._program
        try:
            replaced = self._replace_helpers()
            constraints = [part for call in program.calls if call not in replaced for part in self._posted(call)]
            goal = {} if program.goal == "satisfy" else {program.goal: self._argument(program.objective)}
            for var in program.variables:
                if var not in self._items and not (var.helper and var.domain):  # nothing reads it
                    self._item(var)
            variables = [self._declared[var] for var in program.variables if var in self._declared]
            return Model(variables=variables, constraints=constraints, **goal)
        except InputError as error:
            error.line, error.where = self._line, ()
            raise

    def _replace_helpers(self) -> set[Call]:
        """Returns the calls that this leaves nothing to say."""
        uses = Counter(var for inputs in self._inputs.values() for var in inputs)
        uses.update(call.truth.root for call in self._program.calls if isinstance(call.truth, Var))
        sizes: dict[Var, int] = {}
        replaced = set()
        for helper, call in self._in_order(self._definitions()):
            size = sum(sizes.get(var, 1) for var in self._inputs[call] if var is not helper)
            if size <= MOST_SHARED or uses[helper] <= 2:  # one of which defines it
                self._items[helper], sizes[helper] = self._defined(helper, call), size
                replaced.add(call)
        return replaced

    def _definitions(self) -> dict[Var, Call]:
        definitions: dict[Var, Call] = {}
        for call in self._program.calls:
            if isinstance(call.truth, Var):
                flag = call.truth.root
                is_open = (flag.low, flag.high) == (0, 1) and not call.half and flag not in self._inputs[call]
                helper = flag if flag.helper and is_open else None
            else:
                helper = _offset_helper(call)
            if helper:
                definitions.setdefault(helper, call)
        if isinstance(self._program.objective, Var):
            definitions.pop(self._program.objective.root, None)
        return definitions

    def _in_order(self, definitions: dict[Var, Call]) -> Iterator[tuple[Var, Call]]:
        """Each after those that it reads. Any that read each other in a cycle are left out, and stay variables."""
        readers, unknown = defaultdict(list), dict.fromkeys(definitions, 0)
        for helper, call in definitions.items():
            for var in self._inputs[call]:
                if var in definitions and var is not helper:
                    readers[var].append(helper)
                    unknown[helper] += 1
        ready = [helper for helper, number in unknown.items() if not number]
        for helper in ready:
            yield helper, definitions[helper]
            for reader in readers[helper]:
                unknown[reader] -= 1
                if not unknown[reader]:
                    ready.append(reader)

    def _defined(self, helper: Var, call: Call) -> Item:
        if isinstance(call.truth, Var):
            truth = as_truth(self._condition(call))
            return truth if isinstance(truth, int) else Expression.of(truth)
        other, offset = _offset(call, helper)
        return self._item(other) + offset

    def _posted(self, call: Call) -> list[Constraint]:
        truth, condition = self._argument(call.truth), self._condition(call)
        if isinstance(truth, Expression):
            return [truth.implies(condition) if call.half else truth == condition]
        if not as_truth(truth):
            condition = call.half or builtins.negation(condition)
        if condition is True:
            return []
        return list(map(as_constraint, condition.conditions if isinstance(condition, And) else [condition]))

    def _condition(self, call: Call) -> Any:
        arguments = list(map(self._argument, call.arguments))
        self._line = call.line
        return call.meaning(*arguments)

    def _argument(self, value: Any) -> Any:
        if type(value) is tuple:
            return [self._item(item) if type(item) is Var else item for item in value]
        return self._item(value) if type(value) is Var else value

    def _item(self, var: Var) -> Item:
        if (item := self._items.get(var)) is None:
            if var.equal is not None:
                item = self._item(var.root)
            else:
                self._line, domain = var.line, var.domain
                is_fixed = bool(domain) and domain[0] == domain[-1]
                if not (is_fixed and var.helper):
                    self._declared[var] = variable(var.name, domain, helper=var.helper)
                item = domain[0] if is_fixed else self._declared[var]
            self._items[var] = item
        return item


def _offset_helper(call: Call) -> Var | None:
    """A helper that the call makes another variable plus a number, and whose domain takes in all such sums."""
    if call.meaning is builtins.linear and call.is_required:
        match call.arguments:
            case (1, -1) | (-1, 1), (Var() as x, Var() as y), "==", _ if x.root is not y.root:
                for var in y.root, x.root:
                    other, offset = _offset(call, var)
                    covers = var.values is None and var.low <= other.low + offset and other.high + offset <= var.high
                    if var.helper and covers:
                        return var
    return None


def _offset(call: Call, var: Var) -> tuple[Var, int]:
    """For `x - y == c`, the variable and the number that add up to one of the two."""
    coefficients, (x, y), _, constant = call.arguments
    return (y.root, constant * coefficients[0]) if x.root is var else (x.root, constant * coefficients[1])
