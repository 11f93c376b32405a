"""How a rule names its guests, its seats and the relation between seats."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError, WithJsonSchema

from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import FrozenDict, Number, Scalar, as_text, as_texts, is_blank, is_list
from seatwise.models.common.value import Value

RelationName = Literal[
    "adjacent",
    "around",
    "row",
    "column",
    "diagonal",
    "knight",
    "region",
    "table",
    "opposite",
    "behind",
    "beside",
    "room",
    "section",
]


class Within(Value):
    """Seats at most this far apart in a straight line: in metres on a floor plan, or else in seats."""

    within: Annotated[Number, Field(ge=0)]


@dataclass(frozen=True)
class Criterion:
    """What a trait or a seat attribute must meet: every part that is given. Bounds stay as they were typed."""

    min: str | None = None
    max: str | None = None
    excluded: tuple[str, ...] | None = None  # written `not`
    blank: bool | None = None

    @property
    def is_range(self) -> bool:
        return self.min is not None or self.max is not None

    def stored(self) -> dict[str, Any]:
        excluded = None if self.excluded is None else _one_or_list(self.excluded)
        parts = {"min": self.min, "max": self.max, "not": excluded, "blank": self.blank}
        return {key: part for key, part in parts.items() if part is not None}

    def __str__(self) -> str:
        span = f"{self.min} to {self.max}" if self.min and self.max else None
        span = span or (self.min and f"at least {self.min}") or (self.max and f"at most {self.max}")
        excluded = f"not {listing(self.excluded, last='or')}" if self.excluded else None
        blank = None if self.blank is None else "blank" if self.blank else "not blank"
        return " and ".join(filter(None, (span, excluded, blank))) or "anything"


Via = tuple[str | Within, ...]  # any of these relations
Wanted = tuple[str, ...] | Criterion  # any of these values, or any that meets the criterion
Selector = tuple[str, ...] | Mapping[str, Wanted]  # names, or what is wanted by trait or seat attribute


def as_via(value: Any) -> Via:
    via: list[str | Within] = []
    for relation in value if is_list(value) and not isinstance(value, Within) else [value]:
        if isinstance(relation, Mapping | Within):
            via.append(Within._parse(relation))
        elif isinstance(relation, str) and relation in get_args(RelationName):
            via.append(relation)
        else:
            raise unknown("relation", relation, get_args(RelationName))
    if not via:
        raise InputError("this list is empty; name a relation, such as adjacent")
    return tuple(via)


def as_selector(value: Any) -> Selector:
    if not isinstance(value, Mapping):
        if not (names := as_texts(value)):
            raise InputError("this list is empty, so it selects nothing; add a name or remove the rule")
        return names
    wanted = {}
    for key, values in value.items():
        with within(str(key)):
            wanted[as_text(key)] = _as_wanted(values)
    return FrozenDict(wanted)


def _as_wanted(value: Any) -> Wanted:
    if isinstance(value, Criterion):
        return value
    if not isinstance(value, Mapping):
        if is_blank(value):
            raise InputError("this is blank; give a value, or write {blank: true} for those who have none")
        return as_texts(value)
    readers: dict[str, Callable[[Any], Any]] = {"min": as_text, "max": as_text, "not": as_texts, "blank": _as_switch}
    if not value:
        raise InputError(f"this is empty; give {listing(readers, last='or')}")
    parts = {}
    for key, part in value.items():
        with within(str(key)):
            if key not in readers:
                raise InputError(f"unknown key {quote(key)}; use {listing(readers, last='or')}")
            parts[key] = readers[key](part)
    return Criterion(*map(parts.get, readers))


def _as_switch(value: Any) -> bool:
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        raise InputError(f"expected true or false, not {quote(value)}") from None


def _one_or_list(items: Via) -> Any:
    plain = [item.model_dump() if isinstance(item, Within) else item for item in items]
    return plain[0] if len(plain) == 1 else plain


def stored_via(via: Via) -> Any:
    return _one_or_list(via)


def stored_selector(selector: Selector) -> Any:
    if isinstance(selector, Mapping):
        return {key: it.stored() if isinstance(it, Criterion) else _one_or_list(it) for key, it in selector.items()}
    return _one_or_list(selector)


_Relation = RelationName | Within
_Names = Scalar | list[Scalar]
_SCALAR = {"type": ["string", "number", "boolean"]}
_Criterion = Annotated[
    dict[str, Any],
    WithJsonSchema(
        {
            "type": "object",
            "properties": {
                "min": {"type": ["string", "number"]},
                "max": {"type": ["string", "number"]},
                "not": {"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]},
                "blank": {"type": "boolean"},
            },
            "minProperties": 1,
            "additionalProperties": False,
        }
    ),
]
ViaField = Annotated[
    Via, PlainValidator(as_via, json_schema_input_type=_Relation | list[_Relation]), PlainSerializer(stored_via)
]
SelectorField = Annotated[
    Selector,
    PlainValidator(as_selector, json_schema_input_type=_Names | dict[str, _Names | _Criterion]),
    PlainSerializer(stored_selector),
]
