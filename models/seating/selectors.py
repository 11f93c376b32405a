"""How a rule names its guests, its seats and the relation between seats."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PlainSerializer, PlainValidator

from seatwise.models.common.errors import InputError, unknown, within
from seatwise.models.common.fields import FrozenDict, Number, Scalar, as_text, as_texts, is_list
from seatwise.models.common.value import Value

RelationName = Literal["adjacent", "around", "row", "column", "diagonal", "knight", "region", "table", "opposite"]


class Within(Value):
    """Seats at most this far apart in a straight line, neighbouring seats and rows being 1 apart."""

    within: Annotated[Number, Field(ge=0)]


Via = tuple[str | Within, ...]  # any of these relations
Selector = tuple[str, ...] | Mapping[str, tuple[str, ...]]  # names, or values by trait or seat attribute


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
            wanted[as_text(key)] = as_texts(values)
    return FrozenDict(wanted)


def _one_or_list(items: Via) -> Any:
    plain = [item.model_dump() if isinstance(item, Within) else item for item in items]
    return plain[0] if len(plain) == 1 else plain


def stored_via(via: Via) -> Any:
    return _one_or_list(via)


def stored_selector(selector: Selector) -> Any:
    if isinstance(selector, Mapping):
        return {key: _one_or_list(values) for key, values in selector.items()}
    return _one_or_list(selector)


_Relation = RelationName | Within
_Names = Scalar | list[Scalar]
ViaField = Annotated[
    Via, PlainValidator(as_via, json_schema_input_type=_Relation | list[_Relation]), PlainSerializer(stored_via)
]
SelectorField = Annotated[
    Selector,
    PlainValidator(as_selector, json_schema_input_type=_Names | dict[str, _Names]),
    PlainSerializer(stored_selector),
]
