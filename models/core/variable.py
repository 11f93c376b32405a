"""Variables and their domains."""

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import Text, as_integer, is_list
from seatwise.models.common.value import Value


def as_model_integer(value: object) -> int:
    number = value if type(value) is int else as_integer(value)
    if abs(number) > limits.INTEGER:
        raise InputError(f"a number is past the limit of {limits.INTEGER:,}; scale the model down")
    return number


def as_domain(values: Any) -> Sequence[int]:
    """A set of integers in ascending order: a range if it has no gaps, else a tuple."""
    if isinstance(values, Mapping):
        if stray := [key for key in values if key not in ("min", "max")]:
            raise unknown("key", stray[0], ["min", "max"])
        values = range(as_integer(values.get("min")), as_integer(values.get("max")) + 1)
    if not is_list(values):
        raise InputError(f"expected a list of whole numbers or {{min: ..., max: ...}}, not {quote(values)}")
    if not isinstance(values, range):
        values = tuple(sorted({value if type(value) is int else as_integer(value) for value in values}))
    if values[limits.DOMAIN :]:
        raise InputError(f"more than {limits.DOMAIN:,} values; narrow the range")
    if not values:
        return ()
    low, high = sorted((as_model_integer(values[0]), as_model_integer(values[-1])))
    return range(low, high + 1) if high - low + 1 == len(values) else tuple(sorted(values))


def _stored(values: Sequence[int]) -> dict[str, int] | list[int]:
    return {"min": values[0], "max": values[-1]} if isinstance(values, range) and values[2:] else list(values)


Integer = Annotated[int, BeforeValidator(as_model_integer)]
Domain = Annotated[Sequence[int], PlainValidator(as_domain), PlainSerializer(_stored)]


class Variable(Value):
    """A finite-domain integer. A helper is left out of solutions: it needs only to have some value that fits."""

    name: Text
    domain: Domain
    helper: bool = False

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, data: Any) -> Any:
        """What `cp.variable` returns is an expression, and stands for its variable wherever one is wanted."""
        return dict(data.variable) if hasattr(data, "variable") else data

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Variable):
            return self.name == other.name and self.domain == other.domain and self.helper == other.helper
        if isinstance(other, Number):  # False would pass for a constraint
            raise InputError(
                f"{quote(self.name)} is a declaration; to constrain it, compare cp.Expression.of(...) of it"
            )
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)
