"""The forms for rules and tables: what each field offers, and what its answer means in a problem's file."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from seatwise.editor.changes import as_list
from seatwise.editor.problem_file import Data
from seatwise.editor.tables import Declared, declared, free_name, rooms_with_tables
from seatwise.models.common.errors import InputError, unknown, within
from seatwise.models.common.fields import is_blank
from seatwise.models.formats.yaml_text import YamlDocument, yaml_line
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import trait_values
from seatwise.models.seating.room.furniture import Tables
from seatwise.models.seating.rules import RULES, references

Fields = dict[str, str | bool | list[str]]  # as a form holds them
MOST_VALUES = 60  # of a trait whose values are offered
LONGEST_TEXT = 2000  # a field that is longer is changed only in the file

# By rule: its title, and the fields that are not folded away.
_RULES = {
    "apart": ("Keep apart", "who others via"),
    "together": ("Keep together", "who by via"),
    "place": ("Seat at a place, or not", "who at not_at"),
    "near": ("Seat near others", "who others via"),
    "quota": ("Limit how many", "who per min max"),
    "balance": ("Spread evenly", "who by per"),
    "share": ("Neighbours have something in common", "traits via"),
    "differ": ("Neighbours differ", "traits via"),
    "order": ("Seat in order", "who by"),
    "choice": ("Grant choices", "ranked per required"),
    "meet": ("How often guests meet", "who via min max"),
    "visit": ("How often guests sit somewhere", "who at per min max"),
    "stay": ("Stay in place", "who per"),
    "affinity": ("Points for pairs", "pairs via"),
    "allowed": ("Only these pairs", "pairs via"),
    "require": ("A condition of your own", "condition label"),
    "reward": ("A score of your own", "expression label"),
}
_LABELS = {
    "who": "Who",
    "others": "And who else",
    "via": "Counts as close",
    "at": "At",
    "not_at": "Not at",
    "per": "For each",
    "by": "Grouped by",
    "min": "At least",
    "max": "At most",
    "same": "Only those with the same",
    "other": "Only those with another",
    "named_in": "Only those named in",
    "met": "Only those who met in",
    "or_empty": "Or none at all",
    "each": "Count a violation for each",
    "mean": "Even out the mean of",
    "ranked": "Choices, best first",
    "required": "Everyone gets one of their choices",
    "rounds": "Only in",
    "weight": "Make it a wish, worth",
}
_HINTS = {
    "who": "Everyone",
    "others": "Each other",
    "traits": "All traits",
    "rounds": "Every round",
    "weight": "Empty: it must hold",
    "pairs": "[[Ann, Bo, 5], [Cy, Di, 2]]",
}
_RELATIONS = {"table": "at one table", "adjacent": "next to each other", "opposite": "facing each other"}
# By the first class that a field's reference is of: the kind of input, and the options that it offers.
_INPUTS: dict[type, tuple[str, str]] = {
    references.ToGuests: ("several", "guests"),
    references.ToSeats: ("several", "seats"),
    references.ToTrait: ("one", "traits"),
    references.ToTraits: ("several", "traits"),
    references.ToRelation: ("one", "relations"),
    references.ToSeatAttribute: ("one", "attributes"),
    references.ToFixture: ("one", "fixtures"),
}


def options(problem: Seating) -> dict[str, list[tuple[str, str]]]:
    """By name, the lists that fields offer. Each option is a value with its label."""
    room, roster = problem.room, problem.roster
    attributes = list(dict.fromkeys([*room.attributes, *room.traits]))
    values = {key: dict.fromkeys(filter(None, room.attributes.get(key, ()))) for key in room.attributes}
    plain = {
        "guests": [*_groups(problem), *roster.names],
        "seats": [*(f"{key}: {value}" for key, own in values.items() for value in own), *room.seats],
        "traits": list(roster.values),
        "attributes": attributes,
        "fixtures": list(room.fixtures),
        "rounds": problem.rounds,
        "rooms": list(rooms_with_tables(problem)),
        "shapes": get_args(Tables.model_fields["shape"].annotation),
    }
    relations = [(name, _RELATIONS.get(name, name)) for name in room.relations]
    return {name: [(it, it) for it in own] for name, own in plain.items()} | {"relations": relations}


def _groups(problem: Seating) -> Iterator[str]:
    roster = problem.roster
    for trait, holders in roster.holders.items():
        if len(holders) <= MOST_VALUES:
            typed = (value for guests in holders.values() for value in trait_values(roster.guests[guests[0]][trait]))
            yield from (f"{trait}: {value}" for value in dict.fromkeys(typed))


def rule_forms(problem: Seating) -> dict[str, Data]:
    """By kind of rule, a form with the values of a new one."""
    usual = {"via": "table", "per": "table"} if problem.room.tables else {"via": "adjacent"}
    forms = {}
    for kind in dict.fromkeys([*_RULES, *RULES]):
        title, main = _RULES.get(kind, (kind, ""))
        fields = [
            _field(kind, key) | {"isMain": key in (*main.split(), "weight")} for key in _keys(problem, kind, main)
        ]
        values = {key: value for key, value in usual.items() if key in main.split()}
        forms[kind] = {"title": title, "fields": fields, "values": values}
    return forms


def _keys(problem: Seating, kind: str, main: str) -> list[str]:
    extras = [key for key, applies in (("weight", takes_weight(kind)), ("rounds", problem.rounds)) if applies]
    return list(dict.fromkeys([*main.split(), *extras, *RULES[kind].references]))


def takes_weight(kind: str) -> bool:
    return RULES[kind].model_fields["weight"].annotation is not type(None)


def _field(kind: str, key: str) -> Data:
    reference = RULES[kind].references.get(key)
    shape, offers = next((it for base, it in _INPUTS.items() if isinstance(reference, base)), ("text", ""))
    if key == "rounds":
        shape, offers = "several", "rounds"
    elif RULES[kind].model_fields[key].annotation is bool:
        shape = "switch"
    label = _LABELS.get(key, key.replace("_", " ").capitalize())
    return {"key": key, "label": label, "shape": shape, "options": offers, "hint": _HINTS.get(key, "")}


def rule_values(rule: Data) -> dict[str, Any]:
    """As its form shows them. What is too long to show is None."""
    values: dict[str, Any] = {}
    for key, value in rule.items():
        if key == "rule" or is_blank(value):
            continue
        match _field(rule["rule"], key)["shape"]:
            case "switch":
                values[key] = str(value).lower() in ("true", "yes", "on", "y", "t", "1")
            case "several":
                values[key] = _as_items(value)
            case _:
                text = _as_text(value)
                values[key] = text if len(text) <= LONGEST_TEXT else None
    return values


def _as_text(value: Any) -> str:
    return yaml_line(value) if isinstance(value, dict | list) else str(value)


def _as_items(value: Any) -> list[str]:
    if not isinstance(value, dict):
        return list(map(str, as_list(value)))
    if "plan" in value or any(isinstance(wanted, dict) for wanted in value.values()):
        return [_as_text(value)]
    return [f"{key}: {item}" for key, wanted in value.items() for item in as_list(wanted)]


def rule_fields(problem: Seating, kind: str, fields: Fields) -> Data:
    """What a form's answers mean in the file. A field that is left empty is None."""
    if kind not in RULES:
        raise unknown("rule", kind, RULES)
    found = {}
    for key, value in fields.items():
        if key == "rule" or key not in RULES[kind].model_fields:
            raise unknown("field", key, RULES[kind].references)
        with within(key):
            offers = _field(kind, key)["options"]
            if isinstance(value, list) and offers in ("guests", "seats"):
                found[key] = _selector(value, problem.roster.known_names if offers == "guests" else problem.room.seats)
            else:
                found[key] = value if key == "label" and value else plain_value(value)
    return found


def plain_value(value: str | bool | list[str]) -> Any:
    """Text in brackets is YAML, for all that a form has no input for."""
    if not isinstance(value, str):
        return value or None
    if (text := value.strip()).startswith(("[", "{")):
        return YamlDocument(text).data
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 20 and text[0] != "0" else text or None


def _selector(items: list[str], names: Any) -> Any:
    known = set(names)
    groups = [item for item in items if item not in known and (": " in item or item.startswith("{"))]
    if not groups:
        return items if items[1:] else next(iter(items), None)
    if len(groups) < len(items):
        raise InputError("give either names or groups, not both; a second rule can take the others")
    selector: Data = {}
    for item in groups:
        key, _, value = item.partition(": ")
        selector |= plain_value(item) if item.startswith("{") else {key: [*as_list(selector.get(key)), value]}
    return {key: it[0] if isinstance(it, list) and len(it) == 1 else it for key, it in selector.items()}


def table_form(problem: Seating, table: Declared | None) -> Data:
    """For this table, or for a new one like the last."""
    like = table or next(reversed(declared(problem)), None)
    values = {
        "name": table.name if table else free_name(problem),
        "seats": str(like.kind.seats if like else 8),
        "shape": like.kind.shape if like else "round",
    }
    if table and table.at:
        values |= {"x": f"{table.at[0]:g}", "y": f"{table.at[1]:g}", "turn": f"{table.kind.turn:g}"}
    if not table and problem.layout.rooms:
        values["room"] = next(iter(rooms_with_tables(problem)))
    return values


TABLE_FIELDS = [
    {"key": key, "label": label, "shape": "one" if offers else "text", "options": offers, "isMain": True}
    for key, label, offers in (
        ("name", "Name", ""),
        ("room", "Room", "rooms"),
        ("seats", "Seats", ""),
        ("shape", "Shape", "shapes"),
        ("x", "Metres across", ""),
        ("y", "Metres from the front", ""),
        ("turn", "Turned by, in degrees", ""),
    )
]


def table_fields(fields: Mapping[str, Any]) -> Data:
    known = [str(field["key"]) for field in TABLE_FIELDS]
    if strays := [key for key in fields if key not in known]:
        raise unknown("field", strays[0], known)
    return {key: str(it).strip() or None if key in ("name", "room") else plain_value(it) for key, it in fields.items()}


def label_of(error: InputError) -> str | None:
    """Of the field that an error is about, if a form has it."""
    labels = _LABELS | {str(field["key"]): str(field["label"]) for field in TABLE_FIELDS}
    return next((labels[step] for step in error.where if isinstance(step, str) and step in labels), None)
