"""Expressions as immutable trees, and the walks over them.

A term is a whole number, a variable, or a node whose value follows from its operands. A loop can nest nodes
to any depth and share them freely, so no walk here recurses, and each visits a shared node once.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NoReturn, Self, TypeAlias, TypeVar, get_args

from seatwise.models.common.errors import InputError
from seatwise.models.common.value import Value
from seatwise.models.core.notation import Notation, number
from seatwise.models.core.record import Record, per_class
from seatwise.models.core.variable import Variable

T = TypeVar("T")
Term: TypeAlias = "int | Variable | Node"
Bounds = tuple[int, int]
Memo = dict[int, tuple[Term, T]]  # by id; holding the term keeps the id its own

FEW = 3  # variables; a term over more is never tabulated
UNKNOWN_BOUNDS = -3, 3  # until a placeholder is replaced: wider than a condition's, and too narrow to overflow


class Node(Record):
    """A function or a constraint. Its operands are what its fields of variables or terms hold, in order."""

    __slots__ = ()

    @property
    def operands(self) -> tuple[Term, ...]:
        found: tuple[Term, ...] = ()
        for name in fields_holding(type(self), Variable):
            if (held := getattr(self, name)) is not None:
                found += held if type(held) is tuple else (held,)
        return found

    @abstractmethod
    def evaluate(self, values: Sequence[Any]) -> int | None:
        """From the operands' values. None stands for no value, in them and in the result."""

    @abstractmethod
    def write(self, operands: Sequence[Notation]) -> Notation:
        """As it is written in Python."""

    @property
    def bounds(self) -> Bounds:
        """It takes no value outside these."""
        return 0, 1

    @property
    def partial(self) -> bool:
        """Whether it may have no value."""
        return False

    @property
    def few_variables(self) -> tuple[Variable, ...] | None:
        """Its variables, unless there are more than a few. Nodes that nest hold this, so that no look recurses."""
        return few_among(self.operands)

    def as_operand(self) -> Self:
        """Itself, unless to build on it is sure to be a mistake."""
        return self

    def as_condition(self) -> "Node":
        """Itself, where it must be 0 or 1."""
        return self

    def fields_with(self, operands: Iterable[Any]) -> dict[str, Any]:
        """Its fields, with these in the places of its operands."""
        return refilled(type(self), self.fields, operands)

    def with_operands(self, operands: Iterable[Term]) -> Self:
        return type(self)(**self.fields_with(operands))

    def signature(self, operands: Iterable[Hashable]) -> tuple[object, ...]:
        """Equal for nodes that do the same to their operands, if these stand-ins for the operands are equal."""
        return type(self), *self.fields_with(operands).values()

    def same_as(self, other: object) -> bool:
        """Whether the two are written alike. A dict or a set goes by identity."""
        return isinstance(other, Node) and are_alike(self, other)

    def __repr__(self) -> str:
        return text(self)

    def __deepcopy__(self, memo: object = None) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        steps: list[Any] = []

        def record(term: Term, places: list[int]) -> int:
            steps.append((type(term), term.fields_with(places)) if isinstance(term, Node) else term)
            return len(steps) - 1

        fold(self, record)
        return _rebuild, (steps,)


def operands_are(*fields: str) -> Any:
    """A quicker `operands`, for a common class: one field that is a tuple, or several that are single terms."""
    return property(attrgetter(*fields))


class Placeholder(Node):
    """A leaf that another kind of problem replaces by a term, such as a guest's row. No Model may hold one.

    Bounds above it mean nothing until then, when each node is made again.
    """

    __slots__ = ()

    @abstractmethod
    def misplaced(self) -> InputError:
        """The error for a Model that holds it."""

    def evaluate(self, values: Sequence[Any]) -> NoReturn:
        raise self.misplaced()

    @property
    def operands(self) -> tuple[Term, ...]:
        return ()

    @property
    def few_variables(self) -> None:
        return None

    def __post_init__(self) -> None:
        """There is nothing below it to summarise."""


def _rebuild(steps: list[Any]) -> Term:
    built: list[Term] = []
    for step in steps:
        if isinstance(step, tuple):
            cls, fields = step
            step = cls(**refilled(cls, fields, [built[place] for place in operands_in(cls, fields)]))
        built.append(step)
    return built[-1]


@per_class
def fields_holding(cls: type[Record | Value], wanted: type) -> tuple[str, ...]:
    """The fields whose declared type mentions a class."""

    def mentions(annotation: object) -> bool:
        return annotation is wanted or any(map(mentions, get_args(annotation)))

    if issubclass(cls, Record):
        return tuple(name for name, annotation in cls.annotations.items() if mentions(annotation))
    return tuple(name for name, field in cls.model_fields.items() if mentions(field.annotation))


def operands_in(cls: type[Node], fields: Mapping[str, Any]) -> tuple[Any, ...]:
    found: tuple[Any, ...] = ()
    for name in fields_holding(cls, Variable):
        if (held := fields.get(name)) is not None:
            found += held if type(held) is tuple else (held,)
    return found


def refilled(cls: type[Node], fields: Mapping[str, Any], operands: Iterable[Any]) -> dict[str, Any]:
    """The inverse of `operands_in`."""
    filled, left = dict(fields), iter(operands)
    for name in fields_holding(cls, Variable):
        if isinstance(held := fields.get(name), tuple):
            filled[name] = tuple([next(left) for _ in held])
        elif held is not None:
            filled[name] = next(left)
    return filled


def operands_of(term: Term) -> Sequence[Term]:
    return () if isinstance(term, int) or type(term) is Variable else term.operands  # type: ignore[union-attr]


def bounds_of(term: Term) -> Bounds:
    return (term, term) if isinstance(term, int) else term.bounds


def few_variables(term: Term) -> tuple[Variable, ...] | None:
    if isinstance(term, int):
        return ()
    return (term,) if isinstance(term, Variable) else term.few_variables


def few_among(terms: tuple[Term, ...]) -> tuple[Variable, ...] | None:
    """It shares a tuple where it can, since each new one is more for the cycle collector to walk."""
    found: tuple[Variable, ...] = ()
    plain = 0  # how many of the terms are variables
    own: tuple[Variable, ...] | None
    for term in terms:
        if type(term) is Variable:
            own, plain = (term,), plain + 1
        elif type(term) is int:
            continue
        elif (own := term.few_variables) is None:  # type: ignore[union-attr]
            return None
        if not found:
            found = own
            continue
        for x in own:
            for earlier in found:
                if x.name == earlier.name:
                    if x is not earlier and x != earlier:
                        return None  # a walk then finds both, and the Model refuses them
                    break
            else:
                found += (x,)
        if len(found) > FEW:
            return None
    return terms if plain == len(terms) == len(found) else found  # type: ignore[return-value]


def is_partial(term: object) -> bool:
    return type(term) is not Variable and isinstance(term, Node) and term.partial


def fold(
    root: Term,
    combine: Callable[[Term, list[T]], T],
    children: Callable[[Term], Sequence[Term]] = operands_of,
    memo: Memo[T] | None = None,
) -> T:
    """`combine` each term with what its children came to, from the leaves up and from left to right."""
    memo = {} if memo is None else memo
    stack: list[tuple[Term, Sequence[Term] | None]] = [(root, None)]
    while stack:
        term, below = stack.pop()
        if below is not None:
            memo[id(term)] = term, combine(term, [memo[id(child)][1] for child in below])
        elif id(term) not in memo:
            if below := children(term):
                stack.append((term, below))
                stack += [(child, None) for child in reversed(below) if id(child) not in memo]
            else:
                memo[id(term)] = term, combine(term, [])
    return memo[id(root)][1]


def parts_of(root: Term) -> list[Term]:
    """Each once, from the leaves up."""
    parts: list[Term] = []
    fold(root, lambda term, _: parts.append(term))
    return parts


def has_placeholder(root: Term) -> bool:
    return few_variables(root) is None and any(isinstance(part, Placeholder) for part in parts_of(root))


def substitute(root: Term, change: Callable[[Term], Term], memo: Memo[Term] | None = None) -> Term:
    """The term with `change` applied to each of its leaves."""

    def rebuilt(term: Term, operands: list[Term]) -> Term:
        if not operands or not isinstance(term, Node):
            return change(term)
        unchanged = all(new is old for new, old in zip(operands, term.operands, strict=True))
        return term if unchanged else term.with_operands(operands)

    return fold(root, rebuilt, memo=memo)


def are_alike(one: Term, other: Term) -> bool:
    """Whether two terms are written the same, whatever parts each shares."""
    numbers: dict[Hashable, int] = {}

    def numbered(term: Term, operands: list[int]) -> int:
        return numbers.setdefault(term.signature(operands) if isinstance(term, Node) else term, len(numbers))

    return one is other or fold(one, numbered) == fold(other, numbered)


def notation(root: Term, memo: Memo[Notation] | None = None) -> Notation:
    def written(term: Term, operands: list[Notation]) -> Notation:
        if isinstance(term, Node):
            return term.write(operands).abridged()
        return number(term) if isinstance(term, int) else Notation(term.name)

    return fold(root, written, memo=memo)


def text(root: Term) -> str:
    return notation(root).text
