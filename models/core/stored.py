"""Terms in a file, where variables go by name, and whatever is shared or deeply nested is written once."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Any

from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import as_integer, as_text
from seatwise.models.common.value import Value, tagged_class
from seatwise.models.core.constraints.base import Applied, FlatConstraint
from seatwise.models.core.expression import Expression, as_term
from seatwise.models.core.kinds import CONSTRAINTS, FUNCTIONS
from seatwise.models.core.relations import Costs, Relation
from seatwise.models.core.terms import Memo, Node, Term, fields_holding, fold, operands_of
from seatwise.models.core.variable import Variable

TAGS = ("constraint", "function")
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
                return self._fields(type(value), dict(value))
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
        if isinstance(node, Applied):
            return self._fields(type(node.template), node.template.fields_with(operands) | {"source": node.source})
        return self._fields(type(node), node.fields_with(operands))

    def _fields(self, cls: type[Value], fields: Mapping[str, Any]) -> dict[str, Any]:
        keys = sorted(fields, key=lambda key: (key not in TAGS, key == "source"))
        kept = (key for key in keys if key in TAGS or not _is_default(fields[key], cls.model_fields[key].default))
        return {key: self.value(fields[key]) for key in kept}


def _is_default(value: object, default: object) -> bool:
    return type(value) is type(default) and value == default


class Reader:
    """Turns what a Writer wrote, or a person, back into terms. It takes the shared parts out of `data`."""

    def __init__(self, data: dict[str, Any], more: Mapping[str, type[Node]] | None = None) -> None:
        """`more` are further kinds of node, by the value of their tag."""
        self._kinds: dict[str, dict[str, type[Node]]] = {"constraint": {**CONSTRAINTS}, "function": {**FUNCTIONS}}
        for name, cls in (more or {}).items():
            self._kinds[next(tag for tag in TAGS if tag in cls.model_fields)][name] = cls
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
            entry = Variable._parse(entry)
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
        return cls.over(**fields) if issubclass(cls, FlatConstraint) else cls._parse(fields)

    def fields(self, cls: type[Value], data: Mapping[Any, Any]) -> dict[str, Any]:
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
