"""The JSON Schema of problem files: pydantic's view of the classes, widened to what a file may hold."""

from collections.abc import Mapping, Sequence
from typing import Any, get_origin

from pydantic.json_schema import models_json_schema

from seatwise.models.common.value import Value
from seatwise.models.core import Costs, CostTable, Objective, Relation, Variable
from seatwise.models.core.record import file_form
from seatwise.models.core.stored import CONSTRAINTS, FUNCTIONS
from seatwise.models.core.terms import Node, fields_holding
from seatwise.models.formats.sheet_options import ListFile
from seatwise.models.problem.base import FORMAT
from seatwise.models.readers.lists.options import GuestList
from seatwise.models.readers.lists.seats import SeatList
from seatwise.models.seating.formulas.binding import KINDS as OWN_KINDS
from seatwise.models.seating.rules import RULES, Require, Reward
from seatwise.models.storage.problems import KINDS

Schema = dict[str, Any]
NODES: list[type[Node]] = [*CONSTRAINTS.values(), *FUNCTIONS.values(), *OWN_KINDS]


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _either(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def _list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


_TEXT = {"type": ["string", "number", "boolean"]}  # an editor takes 007 for a number and No for a boolean
_STRING, _INTEGER, _NULL = ({"type": name} for name in ("string", "integer", "null"))
_ROWS = _list_of(_list_of(_INTEGER))
_RANGE = {
    "type": "object",
    "properties": {"min": _INTEGER, "max": _INTEGER},
    "required": ["min", "max"],
    "additionalProperties": False,
}
_DOMAIN = _either(_list_of(_INTEGER), _RANGE)
_TERM = _either(_TEXT, _ref("Node"))  # a number, the name of a variable or of a shared expression, or one in full
_RELATION = _either(_STRING, _ROWS)


def schema() -> Schema:
    classes: list[type[Value]] = [*KINDS.values(), file_form(Variable), *map(file_form, NODES), GuestList, ListFile]
    classes += [SeatList]
    parts = models_json_schema([(cls, "validation") for cls in classes])[1]["$defs"]
    _widen_seating(parts)
    _store_model(parts)
    _store_own_rules(parts)
    queens = parts["Queens"]["properties"]
    queens["attacks"] = _either(_list_of(queens["attacks"]["items"]), queens["attacks"]["items"])
    del queens["n"]["default"]
    for cls in KINDS.values():
        parts[cls.__name__]["properties"] |= {"format": {"const": FORMAT}, "$schema": _STRING}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A Seatwise problem",
        **_tagged("kind", KINDS),
        "$defs": parts,
    }


def _tagged(tag: str, classes: Mapping[str, type]) -> Schema:
    """With if and then, an editor reports the faults of the class that is meant, not those of all."""
    cases = [
        {"if": {"properties": {tag: {"const": name}}, "required": [tag]}, "then": _ref(cls.__name__)}
        for name, cls in classes.items()
    ]
    return {"type": "object", "properties": {tag: {"enum": list(classes)}}, "required": [tag], "allOf": cases}


def _tagged_node(tag: str) -> Schema:
    return _tagged(tag, {cls.tag()[tag]: cls for cls in NODES if tag in cls.tag()})


def _widen_seating(parts: Schema) -> None:
    blank_or_text = _either(_TEXT, _NULL)
    parts["Guest"]["additionalProperties"] = _either(blank_or_text, _list_of(blank_or_text))
    parts["Seating"]["properties"] |= {
        "guests": _either(_list_of(_either(_TEXT, _ref("Guest"))), _STRING, _ref("GuestList")),
        "rules": _either(_list_of(_tagged("rule", RULES)), _NULL),
    }
    parts["SeatTraits"]["additionalProperties"] = _either(_TEXT, _list_of(_TEXT))
    layout = parts["Layout"]["properties"]
    layout["seats"] = _either(layout["seats"], _STRING, _ref("SeatList"))
    affinity = parts["Affinity"]["properties"]
    affinity["pairs"] = _either(affinity["pairs"], _STRING, _ref("ListFile"))


def _store_model(parts: Schema) -> None:
    classes: list[type[Value]] = [*map(file_form, NODES), Objective, CostTable]
    for cls in classes:
        properties = parts[cls.__name__]["properties"]
        for key in fields_holding(cls, Variable):
            is_list = get_origin(cls.model_fields[key].annotation) is tuple
            properties[key] = _list_of(_TERM) if is_list else _either(_TERM, _NULL)
        properties |= dict.fromkeys((*fields_holding(cls, Relation), *fields_holding(cls, Costs)), _RELATION)
        properties |= {key: _DOMAIN for key, field in cls.model_fields.items() if field.annotation == Sequence[int]}
    for node in NODES:
        parts[node.__name__]["properties"]["id"] = _TEXT
    parts["Node"] = {
        "if": {"required": ["function"]},
        "then": _tagged_node("function"),
        "else": _tagged_node("constraint"),
    }
    parts["Variable"]["properties"]["domain"] = _DOMAIN
    parts["Model"]["properties"]["variables"]["items"] = _ref("Variable")
    parts["Model"]["properties"] |= {
        "constraints": _list_of(_tagged("constraint", CONSTRAINTS)),
        "expressions": _list_of(_ref("Node") | {"required": ["id"]}),
        "relations": {"type": "object", "additionalProperties": _ROWS},
    }


def _store_own_rules(parts: Schema) -> None:
    shared = {key: parts["Model"]["properties"][key] for key in ("expressions", "relations")}
    for cls in (Require, Reward):
        parts[cls.__name__]["properties"] |= {cls.holder: _TERM, **shared}
