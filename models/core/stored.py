"""Terms in a file, where variables go by name, and whatever is shared or deeply nested is written once."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import as_integer, as_text
from seatwise.models.common.value import Value, tagged_class
from seatwise.models.core.constraints.all_different import AllDifferent
from seatwise.models.core.constraints.base import Applied, Constraint, FlatConstraint
from seatwise.models.core.constraints.circuit import Circuit, Subcircuit
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.connected import Connected
from seatwise.models.core.constraints.count import Count
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, Xor
from seatwise.models.core.constraints.order import Increasing, LexLess
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.models.core.constraints.table import Table
from seatwise.models.core.expression import Expression, as_term
from seatwise.models.core.functions.aggregates import Distinct, Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Power, Product, Sum
from seatwise.models.core.functions.base import Function
from seatwise.models.core.functions.choices import Cell, Element, Where
from seatwise.models.core.functions.division import Quotient, Remainder
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.record import Record
from seatwise.models.core.relations import Costs, Relation
from seatwise.models.core.terms import Memo, Node, Term, fields_holding, fold, operands_of
from seatwise.models.core.variable import Variable

CONSTRAINTS: dict[str, type[Constraint]] = {
    cls.constraint: cls
    for cls in (
        *(AllDifferent, Table, Count, Linear, Connected),
        *(Circuit, Subcircuit, Inverse, Regular, NoOverlap, Cumulative, Increasing, LexLess),
        *(Comparison, And, Or, Xor, Implies, Not),
    )
}
FUNCTIONS: dict[str, type[Function]] = {
    cls.function: cls
    for cls in (
        *(Sum, Product, Quotient, Remainder, Power, Absolute),
        *(Minimum, Maximum, Distinct, Element, Cell, Where, Lookup),
    )
}
INLINE_DEPTH = 6  # nodes within each other; a document may nest only so deep


class Writer:
    """Writes the given terms and anything made of them. `shared` then holds what they name."""

    def __init__(self, roots: Iterable[Term], variables: Iterable[Variable] = ()) -> None:
        self._taken = {variable.name for variable in variables}
        self._fresh = (name for number in count(1) if (name := f"e{number}") not in self._taken)
        self._relations: dict[int, tuple[str, Relation | Costs]] = {}
        self._expressions: list[dict[str, Any]] = []
        self._written: Memo[tuple[Any, int]] = {}
        self._uses: Counter[int] = Counter()
        counted: Memo[None] = {}
        for root in roots:
            if not isinstance(root, FlatConstraint):
                fold(root, lambda term, _: self._uses.update(map(id, operands_of(term))), memo=counted)

    @property
    def shared(self) -> dict[str, Any]:
        relations = {
            name: [[*row, rows[row]] if isinstance(rows, Costs) else list(row) for row in rows]
            for name, rows in self._relations.values()
        }
        return {key: held for key, held in (("expressions", self._expressions), ("relations", relations)) if held}

    def term(self, root: Term) -> Any:
        return fold(root, self._node, memo=self._written)[0]

    def whole(self, node: Node) -> Any:
        """A node that is not named, even if other terms share it."""
        return self._entry(node, map(self.term, node.operands))

    def value(self, value: Any) -> Any:
        match value:
            case Variable() | Node():
                return self.term(value)
            case Relation() | Costs():
                return self._relations.setdefault(id(value), (f"r{len(self._relations) + 1}", value))[0]
            case Value():
                return self._fields(dict(value), {key: own.default for key, own in type(value).model_fields.items()})
            case tuple() | range():
                return [self.value(item) for item in value]
        return value

    def _node(self, term: Term, operands: list[tuple[Any, int]]) -> tuple[Any, int]:
        """What stands for a term, and how many nodes deep that is."""
        if isinstance(term, Variable):
            return term.name, 0
        if isinstance(term, int):  # files do not tell numbers from text, and a variable may be named 1
            return ({"function": "sum", "constant": term}, 1) if str(term) in self._taken else (term, 0)
        entry, depth = self._entry(term, (written for written, _ in operands)), max((d for _, d in operands), default=0)
        if depth < INLINE_DEPTH and (self._uses[id(term)] <= 1 or not operands):
            return entry, depth + 1
        self._expressions.append({"id": next(self._fresh), **entry})
        return self._expressions[-1]["id"], 0

    def _entry(self, node: Node, operands: Iterable[Any]) -> dict[str, Any]:
        written = node.template if isinstance(node, Applied) else node
        fields = written.fields_with(operands)
        if isinstance(node, Constraint):
            fields["source"] = node.source
        return written.tag() | self._fields(fields, written.defaults)

    def _fields(self, fields: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
        keys = sorted(fields, key=lambda key: key == "source")
        return {key: self.value(fields[key]) for key in keys if not _is_default(fields[key], defaults.get(key, ...))}


def _is_default(value: object, default: object) -> bool:
    return isinstance(value, type(default)) and value == default


def declaration(variable: Variable) -> dict[str, Any]:
    values = variable.domain
    domain = {"min": values[0], "max": values[-1]} if isinstance(values, range) and values[2:] else list(values)
    return {"name": variable.name, "domain": domain} | ({"helper": True} if variable.helper else {})


class Reader:
    """Turns what a Writer wrote, or a person, back into terms. It takes the shared parts out of `data`."""

    def __init__(self, data: dict[str, Any], more: Iterable[type[Node]] = ()) -> None:
        """`more` are further kinds of node."""
        self._kinds: dict[str, dict[str, type[Node]]] = {"constraint": {**CONSTRAINTS}, "function": {**FUNCTIONS}}
        for cls in more:
            for tag, name in cls.tag().items():
                self._kinds[tag][name] = cls
        self._named: dict[str, Term] = {}
        self._read: dict[tuple[str, type], object] = {}
        self._relations = data.pop("relations", {})
        if not isinstance(self._relations, Mapping):
            raise InputError("expected a name and its rows for each relation", ("relations",))
        for key, step in (("variables", self._declare), ("expressions", self._define)):
            if key in data:
                with within(key):
                    data[key] = each(data[key], step)
        if not isinstance(data.pop("expressions", []), list):
            raise InputError("expected a list of expressions, each with an `id`", ("expressions",))

    def _declare(self, entry: Any) -> Any:
        if isinstance(entry, Mapping):
            entry = Variable.parse(entry)
            self._refuse_taken(entry.name)
        if isinstance(entry, Variable):
            self._named[entry.name] = entry
        return entry

    def _define(self, entry: Any) -> None:
        if not isinstance(entry, Mapping) or "id" not in entry:
            raise InputError("expected keys and values, with an `id` by which later entries name this one")
        self._refuse_taken(name := as_text(entry["id"]))
        self._named[name] = self.node({key: value for key, value in entry.items() if key != "id"})

    def _refuse_taken(self, name: str) -> None:
        if name in self._named:
            raise InputError(f"two variables are named {quote(name)}; rename one")

    def term(self, data: Any) -> Term:
        if isinstance(data, Variable | Node | Expression):
            return as_term(data)
        if isinstance(data, Mapping):
            return self.node(data)
        if (name := as_text(data)) in self._named:
            return self._named[name]
        try:
            return as_integer(data)
        except InputError:
            raise unknown("variable", data, self._named) from None

    def node(self, data: Any, tag: str | None = None) -> Node:
        tag = tag or ("function" if "function" in data else "constraint")
        cls = tagged_class(data, tag, self._kinds[tag])
        fields = self.fields(cls, data)
        return cls.parse_over(fields) if issubclass(cls, FlatConstraint) else cls.parse(fields)

    def fields(self, cls: type[Record | Value], data: Mapping[Any, Any]) -> dict[str, Any]:
        """The fields of a class, with the things themselves in place of the names of terms and relations."""
        fields = {str(key): value for key, value in data.items()}
        for key in filter(fields.__contains__, fields_holding(cls, Variable)):
            with within(key):
                if isinstance(held := fields[key], list | tuple):
                    fields[key] = tuple(each(held, self.term))
                elif held is not None:
                    fields[key] = self.term(held)
        for kind in (Relation, Costs):
            for key in filter(fields.__contains__, fields_holding(cls, kind)):
                if isinstance(fields[key], str):
                    with within(key):
                        fields[key] = self._relation(fields[key], kind)
        return fields

    def _relation(self, name: str, kind: type) -> object:
        if name not in self._relations:
            raise unknown("relation", name, map(str, self._relations))
        if (name, kind) not in self._read:
            self._read[name, kind] = (Costs.of if kind is Costs else Relation)(self._relations[name])
        return self._read[name, kind]


def each(items: Any, convert: Callable[[Any], Any]) -> Any:
    """Convert the items of a list, placing any error at its item. What is no list is left for its field to refuse."""
    if not isinstance(items, list | tuple):
        return items
    converted = []
    try:
        for item in items:
            converted.append(convert(item))
    except InputError as error:
        error.where = (len(converted), *error.where)
        raise
    return converted
