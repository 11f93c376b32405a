"""A Model in a file, where variables go by name and each relation is written once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import as_text
from seatwise.models.common.value import Value
from seatwise.models.core.constraints import Constraint
from seatwise.models.core.objective import Objective
from seatwise.models.core.relations import Costs, Relation
from seatwise.models.core.variable import Variable


def dump(
    variables: Sequence[Variable], constraints: Sequence[Constraint], objectives: Mapping[str, Objective | None]
) -> dict[str, Any]:
    relations: dict[str, list[list[int]]] = {}
    names: dict[int, str] = {}

    def write(value: Any) -> Any:
        match value:
            case Variable():
                return value.name
            case Relation() | Costs():
                if id(value) not in names:
                    names[id(value)] = name = f"r{len(names) + 1}"
                    costed = isinstance(value, Costs)
                    relations[name] = [[*row, value[row]] if costed else list(row) for row in value]  # type: ignore[index]
                return names[id(value)]
            case Value():
                fields = type(value).model_fields
                keys = sorted(fields, key=lambda key: (key != "constraint", key == "source"))
                kept = (key for key in keys if key == "constraint" or getattr(value, key) != fields[key].default)
                return {key: write(getattr(value, key)) for key in kept}
            case tuple() | range():
                return [write(item) for item in value]
        return value

    body = {"constraints": write(tuple(constraints))}
    body |= {sense: write(objective) for sense, objective in objectives.items() if objective}
    head = {"variables": [variable.model_dump(exclude_defaults=True) for variable in variables]}
    return head | body | ({"relations": relations} if relations else {})


def resolve(data: dict[str, Any]) -> dict[str, Any]:
    """Replace the names of variables and relations by the things themselves."""
    data = dict(data)
    relations = data.pop("relations", {})
    if not isinstance(relations, Mapping):
        raise InputError("expected a name and its rows for each relation", ("relations",))
    declared: dict[str, Variable] = {}
    shared: dict[tuple[str, bool], object] = {}

    def declare(entry: Any) -> Any:
        if isinstance(entry, Mapping):
            entry = Variable._parse(entry)
            if entry.name in declared:
                raise InputError(f"two variables are named {quote(entry.name)}; rename one")
        if isinstance(entry, Variable):
            declared[entry.name] = entry
        return entry

    def variable(name: Any) -> Any:
        if name is None or isinstance(name, Variable):
            return name
        if as_text(name) not in declared:
            raise unknown("variable", name, declared)
        return declared[as_text(name)]

    def relation(name: str, costed: bool) -> object:
        if name not in relations:
            raise unknown("relation", name, map(str, relations))
        if (name, costed) not in shared:
            shared[name, costed] = (Costs.of if costed else Relation)(relations[name])
        return shared[name, costed]

    def link(part: Any) -> Any:
        if not isinstance(part, Mapping):
            return part
        linked = dict(part)
        for key, value in part.items():
            with within(key):
                if key in ("variables", "tables"):
                    linked[key] = _each(value, variable if key == "variables" else link)
                elif key == "total":
                    linked[key] = variable(value)
                elif key in ("relation", "edges", "costs") and isinstance(value, str):
                    linked[key] = relation(value, key == "costs")
        return linked

    for key in ("variables", "constraints", "maximize", "minimize"):
        if key in data:
            with within(key):
                step = declare if key == "variables" else link
                data[key] = link(data[key]) if key.endswith("imize") else _each(data[key], step)
    return data


def _each(items: Any, convert: Callable[[Any], Any]) -> Any:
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
