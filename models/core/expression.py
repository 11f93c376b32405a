"""What a user computes with: a weighted sum of variables and nodes, which the operators build on."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from pydantic import PlainValidator

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import as_text
from seatwise.models.core.evaluation import values_of
from seatwise.models.core.operators import NotYetKnown, Operators, is_collection, operate
from seatwise.models.core.terms import Bounds, Node, Term, are_alike, bounds_of, text
from seatwise.models.core.variable import Variable, as_domain, as_integers, as_model_integer, shared

if TYPE_CHECKING:
    from seatwise.models.core.functions.arithmetic import Sum
    from seatwise.models.core.objective import CostTable


class _Itself:
    """A node as a key. Comparing nodes by what they say would cost a walk."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node


_Weights = dict[Variable | _Itself, int]
SHORT = 16  # addends; copying so few is quicker than gathering them later


class Expression(Operators):
    """A whole number that depends on variables. In an objective it may hold cost tables too.

    Adding to a long one copies nothing, so that Python's `sum` takes linear time: addends are gathered on first use.
    """

    __slots__ = ("_addends", "_size", "_term", "_weights", "constant", "is_linear", "tables")

    def __init__(self, terms: Mapping[Variable, int], constant: int = 0, tables: tuple["CostTable", ...] = ()) -> None:
        self.constant, self.tables, self.is_linear = constant, tables, not tables
        self._weights: _Weights | None = terms  # type: ignore[assignment]  # never changed, so it may be shared
        self._addends: tuple[tuple[Expression, int], ...] = ()
        self._size = len(terms)
        self._term: Term | None = None

    @staticmethod
    def of(value: object) -> "Expression":
        """From a term, a constraint or a whole number."""
        if isinstance(value, Expression):
            return value
        if type(value) is int:
            return Expression({}, value)
        if type(value) is Variable:
            single = Expression({value: 1})
        elif isinstance(value, Node):
            single = Expression({_Itself(value.as_operand()): 1})  # type: ignore[dict-item]
            single.is_linear = False
        else:
            return Expression({}, _whole(value))
        single._term = value
        return single

    def plus(self, other: "Expression", factor: int = 1) -> "Expression":
        """This plus a multiple of another."""
        tables = other.tables
        if tables and factor != 1:
            tables = tuple(table.replace(weight=table.weight * factor) for table in tables)
        constant, own, added = self.constant + factor * other.constant, self._weights, other._weights
        if (size := self._size + other._size) <= SHORT and own is not None and added is not None:
            weights = own.copy()
            for key, weight in added.items():
                weights[key] = weights.get(key, 0) + factor * weight
            total = Expression(weights, constant, self.tables + tables)  # type: ignore[arg-type]
        else:
            # With the smaller side gathered, a walk never forks, however often parts are shared.
            (self if self._size < other._size else other)._gather()
            total = Expression({}, constant, self.tables + tables)
            total._weights, total._addends = None, ((other, factor), (self, 1))
        total.is_linear, total._size = self.is_linear and other.is_linear, size
        return total

    def _gather(self) -> _Weights:
        if self._weights is None:
            weights: _Weights = {}
            stack = list(self._addends)
            while stack:
                addend, factor = stack.pop()
                if addend._weights is None:
                    stack += [(part, factor * own) for part, own in addend._addends]
                    continue
                for key, weight in addend._weights.items():
                    weights[key] = weights.get(key, 0) + factor * weight
            self._weights, self._size = weights, len(weights)
        return self._weights

    @property
    def terms(self) -> Mapping[Variable, int]:
        """The coefficient of each variable that is an addend by itself."""
        if self.is_linear:
            return self._weights or self._gather()  # type: ignore[return-value]
        return {key: weight for key, weight in self._gather().items() if not isinstance(key, _Itself)}

    @property
    def weighted(self) -> list[tuple[Variable | Node, int]]:
        """Each addend and its coefficient. One of 0 stays, since an addend without a value spoils the sum."""
        return [(key.node if isinstance(key, _Itself) else key, weight) for key, weight in self._gather().items()]

    @property
    def is_constant(self) -> bool:
        return not self._size and not self.tables

    @property
    def term(self) -> Term:
        """The same as a tree."""
        if self._term is None:
            self._term = self._as_term()
        return self._term

    def _as_term(self) -> Term:
        if self.tables:
            raise InputError("cost() is only added to an objective; elsewhere, write cp.apply() or cp.table()")
        if not (weights := self._gather()):
            return as_model_integer(self.constant)
        addends: tuple[Any, ...] = tuple(weights if self.is_linear else (addend for addend, _ in self.weighted))
        if (coefficients := as_integers(tuple(weights.values()))) == (1,) and not self.constant:
            return addends[0]  # type: ignore[no-any-return]
        return _sum_class()(addends, shared(coefficients), as_model_integer(self.constant))

    @property
    def bounds(self) -> Bounds:
        return bounds_of(self.term)

    @property
    def values(self) -> Sequence[int]:
        """In ascending order, every value that it can take, and perhaps more."""
        return values_of(self.term)

    @property
    def variable(self) -> Variable:
        """The variable, if the expression is nothing more."""
        if not isinstance(term := self.term, Variable):
            raise InputError(f"expected a plain variable, not {quote(self)}; declare a variable that equals it")
        return term

    @property
    def name(self) -> str:
        """The variable's name, which is its key in a solution."""
        return self.variable.name

    def __add__(self, other: Any) -> Any:
        """This and `__sub__` are the commonest operators, so their commonest operands skip the general route."""
        if type(other) is int and self.is_linear and self._weights is not None:
            return Expression(self._weights, self.constant + other)  # type: ignore[arg-type]
        return self.plus(other) if type(other) is Expression else Operators.__add__(self, other)

    def __sub__(self, other: Any) -> Any:
        return self.plus(other, -1) if type(other) is Expression else Operators.__sub__(self, other)

    def same_as(self, other: object) -> bool:
        """Whether the two are written alike."""
        if not isinstance(other, Expression) or self.tables != other.tables:
            return False
        return are_alike(self._without_tables().term, other._without_tables().term)

    def _without_tables(self) -> "Expression":
        return Expression(self._gather(), self.constant) if self.tables else self  # type: ignore[arg-type]

    def __hash__(self) -> NoReturn:
        raise NotYetKnown(
            "an expression cannot be looked up in a dict or a set. For solution[x] write result.value(x) or"
            " solution[x.name]; for table[x], cp.apply(table.get, x); for `x in values`, cp.count(x, values, min=1)"
        )

    def __repr__(self) -> str:
        return " + ".join([text(self._without_tables().term), *map(str, self.tables)]).removeprefix("0 + ")

    def __reduce__(self) -> tuple[Any, ...]:
        return Expression, (self._gather(), self.constant, self.tables), (None, {"is_linear": self.is_linear})


@cache
def _sum_class() -> type["Sum"]:
    """It is built on this module, so it is imported on first use."""
    from seatwise.models.core.functions.arithmetic import Sum

    return Sum


def _whole(value: Any) -> int:
    if hasattr(value, "dtype") and not value.shape:  # one of NumPy's scalars
        value = value.item()
    if not isinstance(value, numbers.Real):
        raise InputError(f"expected a variable, an expression or a whole number, not {quote(value)}")
    if value % 1 != 0:
        mend = "multiply both sides until it is whole, or divide with //"
        raise InputError(f"expected a whole number, not {quote(value)}; {mend}")
    return int(value)  # type: ignore[call-overload, no-any-return]


def as_term(value: object) -> Term:
    if isinstance(value, Expression):
        return value.term
    if isinstance(value, Variable):
        return value
    if type(value) is int:
        return as_model_integer(value)
    return value.as_operand() if isinstance(value, Node) else Expression.of(value).term


Operand = Annotated[int | Variable | Node, PlainValidator(as_term)]  # a field that holds a term


def items_in(collection: Any) -> Iterator[Any]:
    """A DataFrame gives its rows, as an array does, and not the names of its columns."""
    items: Iterable[Any] = collection.to_numpy() if hasattr(collection, "columns") else collection
    return iter(items)


def flattened(items: Any, inspect: Callable[[Any], None] | None = None) -> Iterator[Any]:
    """The items of lists and arrays that may be nested, row by row. A lone item is a list of one.

    `inspect` is shown each list and each item that is not of this language.
    """
    stack = [iter([items])]
    while stack:
        for item in stack[-1]:
            if isinstance(item, Operators):
                yield item
                continue
            if inspect:
                inspect(item)
            if is_collection(item):
                stack.append(items_in(item))
                break
            yield item
        else:
            stack.pop()


def terms_of(items: Any) -> tuple[Term, ...]:
    return tuple(map(as_term, flattened(items)))


def total(items: Iterable[Any]) -> Expression:
    """A sum that is an expression even if it is empty."""
    found = Expression({})
    for item in items:
        found = found.plus(Expression.of(item))
    return found


def variable(name: str, domain: Iterable[int], *, helper: bool = False) -> Expression:
    """One variable that takes a value from `domain`."""
    return Expression.of(Variable(name=as_text(name), domain=as_domain(domain), helper=bool(helper)))


class _Variables(list[Expression]):
    """Compared item by item. A plain list would answer `items != 0` with True, which passes for a constraint."""

    def __eq__(self, other: object) -> Any:
        return operate("==", self, other)

    def __ne__(self, other: object) -> Any:
        return operate("!=", self, other)


def variables(names: str | Iterable[str], domain: Iterable[int]) -> list[Expression]:
    """A variable for each name, all with one domain. A string is split at its spaces."""
    domain = as_domain(domain)
    return _Variables(variable(name, domain) for name in (names.split() if isinstance(names, str) else names))
