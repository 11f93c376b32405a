"""What every constraint has: its meaning, its variables, and a way to say it more simply."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from dataclasses import field
from textwrap import shorten
from typing import Any, ClassVar, Self, cast

from seatwise.models.common.errors import InputError, listing
from seatwise.models.common.fields import Text
from seatwise.models.core.evaluation import Program
from seatwise.models.core.expression import Expression, Operand
from seatwise.models.core.notation import Notation
from seatwise.models.core.operators import Operators
from seatwise.models.core.record import Record, record, set_slot
from seatwise.models.core.terms import (
    Memo,
    Node,
    Term,
    few_among,
    fields_holding,
    operands_are,
    operands_in,
    refilled,
    substitute,
)
from seatwise.models.core.variable import Variable

Operands = Sequence[Expression]

BRIEF = 120  # characters
_PLACEHOLDER = Variable(name="_", domain=range(1))


@record
class Constraint(Operators, Node):
    """A condition, which is 0 or 1 in arithmetic. It is false if one of its operands has no value."""

    constraint: ClassVar[str]  # its name in a file
    source: Text | None = field(default=None, kw_only=True)  # the rule that it came from

    @property
    @abstractmethod
    def scope(self) -> tuple[Variable, ...]:
        """Every variable that it reads, in the order that `holds` takes their values."""

    @abstractmethod
    def holds(self, values: Sequence[int]) -> bool:
        """Its meaning, which the checker goes by and the backends are held to."""

    @abstractmethod
    def decompose(self, operands: Operands) -> Iterable[Any]:
        """Simpler conditions that all hold exactly when it holds of these operands.

        They may nest expressions, but declare no variable. So every helper is the value of some expression,
        no count is ever multiplied, and the same conditions serve where the constraint is negated.
        """

    def is_broken_by(self, values: Sequence[int | None]) -> bool:
        """Whether it plainly cannot hold, though the variables with None have no value yet."""
        return False

    @property
    def kind(self) -> type[Node]:
        """What a backend lists as `native` if it takes this constraint as it is."""
        return type(self)

    def in_brief(self) -> str:
        """As it was written, for a message; after its `source`, if it has one."""
        written = shorten(str(self), BRIEF, placeholder=" ...")
        return f"{self.source}: {written}" if self.source else written

    def map_variables(self, change: Callable[[Variable], Variable], memo: Memo[Term] | None = None) -> Self:
        return cast(Self, substitute(self, lambda leaf: change(leaf) if isinstance(leaf, Variable) else leaf, memo))

    __hash__ = object.__hash__  # by identity, so that a dict or a set never asks for the truth of ==


class FlatConstraint(Constraint):
    """A constraint on plain variables. `over` states it of any terms."""

    __slots__ = ()

    @property
    def scope(self) -> tuple[Variable, ...]:
        return cast(tuple[Variable, ...], self.operands)

    def evaluate(self, values: Sequence[Any]) -> int:
        return int(None not in values and self.holds(values))

    def split(self, operands: Sequence[Any]) -> list[Any]:
        """Something for each variable of the scope, grouped as the fields hold the variables."""
        fields = self.fields_with(operands)
        return [fields[name] for name in fields_holding(type(self), Variable)]

    @classmethod
    def over(cls, **fields: Any) -> Constraint:
        """From its fields, with a term or a tuple of terms wherever it takes variables."""
        return cls._over(fields, lambda plain: cls(**plain))

    @classmethod
    def parse_over(cls, fields: dict[str, Any]) -> Constraint:
        """As `over`, from fields that have not been checked."""
        return cls._over(fields, cls.parse)

    @classmethod
    def _over(cls, fields: dict[str, Any], build: Callable[[dict[str, Any]], "FlatConstraint"]) -> Constraint:
        arguments = operands_in(cls, fields)
        if all(isinstance(term, Variable) for term in arguments):
            return build(fields)
        template = build(refilled(cls, fields, [_PLACEHOLDER] * len(arguments)))
        if (source := template.source) is not None:
            template = template.replace(source=None)
        return Applied(template=template, arguments=arguments, source=source)

    __reduce__ = Record.__reduce__


class NestedConstraint(Constraint):
    """A constraint whose operands are terms."""

    __slots__ = ("_compiled", "few_variables")

    _compiled: Program

    def __post_init__(self) -> None:
        set_slot(self, "few_variables", few_among(self.operands))

    @abstractmethod
    def test(self, values: Sequence[int]) -> bool:
        """Its meaning, for these values of its operands."""

    def evaluate(self, values: Sequence[Any]) -> int:
        return int(None not in values and self.test(values))

    @property
    def _program(self) -> Program:
        try:
            return self._compiled
        except AttributeError:
            set_slot(self, "_compiled", Program(self))
            return self._compiled

    @property
    def scope(self) -> tuple[Variable, ...]:
        return self._program.scope if (few := self.few_variables) is None else few

    def holds(self, values: Sequence[int]) -> bool:
        return bool(self._program(values))


@record
class Applied(NestedConstraint):
    """A flat constraint with terms in the places of its variables."""

    template: FlatConstraint
    arguments: tuple[Operand, ...]
    operands = operands_are("arguments")

    @property
    def constraint(self) -> str:  # type: ignore[override]
        return self.template.constraint

    def test(self, values: Sequence[int]) -> bool:
        return self.template.holds(values)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        return self.template.decompose(operands)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return self.template.write(operands)

    def as_operand(self) -> Self:
        self.template.as_operand()
        return self

    def signature(self, operands: Iterable[Hashable]) -> tuple[object, ...]:
        """That of the flat constraint, which is what it is read back as if its terms are all variables."""
        return type(self.template), *(self.template.fields_with(operands) | {"source": self.source}).values()


def same_length(**lists: Sized) -> None:
    if len(set(map(len, lists.values()))) > 1:
        lengths = listing(f"`{name}` has {len(items)}" for name, items in lists.items())
        raise InputError(f"the shapes do not match: {lengths}; give each the same number of items")
