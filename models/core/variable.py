"""Variables and their domains."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from functools import lru_cache
from numbers import Number
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import Text, as_integer, as_text, is_list
from seatwise.models.core.record import Record, record, set_slot


def as_model_integer(value: object) -> int:
    number = value if type(value) is int else as_integer(value)
    if abs(number) > limits.INTEGER:
        raise InputError(f"a number is past the limit of {limits.INTEGER:,}; scale the model down")
    return number


def as_integers(items: Any) -> tuple[int, ...]:
    if type(items) is tuple:
        for item in items:
            if type(item) is not int or abs(item) > limits.INTEGER:
                break
        else:
            return items
    return tuple(map(as_model_integer, _as_list(items)))


def shared(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """One copy of each common short tuple, such as (1, -1). That saves a large Model a fifth of its objects."""
    return _one_copy(numbers) if len(numbers) <= 3 else numbers


_one_copy = lru_cache(4096)(lambda numbers: numbers)


def _as_list(items: Any) -> Any:
    if not is_list(items):
        raise InputError(f"expected a list, not {quote(items)}")
    return items


class Ascending(tuple[int, ...]):
    """A domain with gaps. Its class shows that it is in order, so that many variables share it unchecked."""

    __slots__ = ()


def as_values(found: Iterable[int | None]) -> Sequence[int]:
    """The numbers as a domain holds them, in ascending order: a range if there are no gaps."""
    values = sorted({value for value in found if value is not None})
    return range(values[0], values[-1] + 1) if values and values[-1] - values[0] < len(values) else Ascending(values)


def as_domain(values: Any) -> Sequence[int]:
    """From any collection of whole numbers within the limits."""
    if type(values) is Ascending:
        return values
    if isinstance(values, Mapping):
        if stray := [key for key in values if key not in ("min", "max")]:
            raise unknown("key", stray[0], ["min", "max"])
        values = range(as_integer(values.get("min")), as_integer(values.get("max")) + 1)
    if not is_list(values):
        raise InputError(f"expected a list of whole numbers or {{min: ..., max: ...}}, not {quote(values)}")
    if not isinstance(values, range):
        values = tuple(sorted({value if type(value) is int else as_integer(value) for value in values}))
    if values[limits.DOMAIN :] and not (isinstance(values, range) and abs(values.step) == 1):
        raise InputError(f"more than {limits.DOMAIN:,} values, with gaps; use a whole range, and constrain it")
    if not values:
        return ()
    low, high = sorted((as_model_integer(values[0]), as_model_integer(values[-1])))
    return range(low, high + 1) if high - low + 1 == len(values) else Ascending(sorted(values))


def as_listed(values: Any) -> Sequence[int]:
    """Values that a constraint names, and that backends go through one by one."""
    if is_wide(listed := as_domain(values)):
        raise InputError(f"more than {limits.DOMAIN:,} values; compare with the ends of the range instead")
    return listed


def is_wide(domain: Sequence[int]) -> bool:
    """Whether it has too many values to go through."""
    return len(domain) > limits.DOMAIN


Integer = Annotated[int, BeforeValidator(as_model_integer)]
Domain = Annotated[Sequence[int], PlainValidator(as_domain)]
Listed = Annotated[Sequence[int], PlainValidator(as_listed)]


@record
class Variable(Record):
    """A finite-domain integer. A helper is left out of solutions: it needs only to have some value that fits."""

    name: Text
    domain: Domain
    helper: bool = False
    bounds: tuple[int, int] = field(init=False)

    def __post_init__(self) -> None:
        if type(self.name) is not str:
            self._convert("name", as_text)
        if type(domain := self.domain) is not range or domain.step != 1 or not domain:
            self._convert("domain", as_domain)
        set_slot(self, "bounds", (domain[0], domain[-1]) if (domain := self.domain) else (0, 0))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Variable):
            return self.name == other.name and self.domain == other.domain and self.helper == other.helper
        if isinstance(other, Number):  # False would pass for a constraint
            mend = "to constrain it, compare cp.Expression.of(variable)"
            raise InputError(f"this is the declaration of {quote(self.name)}, not its value; {mend}")
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Variable(name={self.name!r}, domain={self.domain!r}, helper={self.helper})"

    @classmethod
    def _from_field(cls, value: Any) -> "Variable":
        return as_variable(value)


def as_variable(value: Any) -> Variable:
    """What `cp.variable` returns is an expression, and stands for its variable wherever one is wanted."""
    if type(value) is Variable:
        return value
    if isinstance(value, Mapping):
        return Variable.parse(value)
    if not isinstance(variable := getattr(value, "variable", None), Variable):
        raise InputError(f"expected a variable, not {quote(value)}")
    return variable


def as_variables(items: Any) -> tuple[Variable, ...]:
    if type(items) is tuple:
        for item in items:
            if type(item) is not Variable:
                break
        else:
            return items
    return tuple(map(as_variable, _as_list(items)))
