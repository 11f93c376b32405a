"""Changes to a problem's rules and guests. Each is made to its keys and values, as its file holds them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from seatwise.editor.problem_file import Data
from seatwise.models.common.errors import counted, listing
from seatwise.models.common.fields import FrozenDict, fold, is_blank
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import find_round, round_title

_ABSENCES = "absent", "absent_in", "unlisted"
_FOLLOWS = {  # where a new key goes: as in a saved problem, whose order has a meaning
    "layout": ("kind",),
    "absent": ("guests", "duplicates_by"),
    "unlisted": ("guests", "duplicates_by", "absent"),
    "absent_in": ("rounds",),
}


class Change(NamedTuple):
    words: str  # what has happened, once it is made
    apply: Callable[[Data], None]
    tables: Mapping[str, str] = FrozenDict()  # new names, by the old
    guests: Mapping[str, str] = FrozenDict()
    keeps_selections: bool = False  # every rule must mean the same seats afterwards


def put(data: Data, key: str, value: Any) -> None:
    keys = list(data)
    after = max((keys.index(it) for it in _FOLLOWS.get(key, ()) if it in data), default=len(keys))
    is_new, data[key] = key not in data, value
    for later in keys[after + 1 :] if is_new else ():
        data[later] = data.pop(later)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if is_blank(value) else [value]


def with_rule(kind: str, fields: Mapping[str, Any]) -> Change:
    rule = {"rule": kind} | {key: value for key, value in fields.items() if value is not None}
    return Change("The rule is added.", lambda data: put(data, "rules", [*as_list(data.get("rules")), rule]))


def with_fields(number: int, fields: Mapping[str, Any]) -> Change:
    """Of a rule. A field that is None is removed."""

    def apply(data: Data) -> None:
        rule = data["rules"][number] | dict(fields)
        data["rules"][number] = {key: value for key, value in rule.items() if fields.get(key, key) is not None}

    return Change("The rule is changed.", apply)


def without_rule(number: int) -> Change:
    return Change("The rule is removed.", lambda data: data["rules"].pop(number))


def absent(problem: Seating, names: Sequence[str], when: str) -> Change:
    """From one round, or from all."""

    def apply(data: Data) -> None:
        is_by_round = isinstance(data.get("absent"), dict)
        if when:
            key = "absent" if is_by_round or not (data.get("absent") or data.get("absent_in")) else "absent_in"
            rounds = data.get(key) or {}
            typed = next((it for it in rounds if find_round([when], it)), when)
            put(data, key, rounds | {typed: [*as_list(rounds.get(typed)), *names]})
            return
        if is_by_round:
            put(data, "absent_in", data.pop("absent"))
        put(data, "absent", list(dict.fromkeys([*as_list(data.get("absent")), *names])))

    where = f" from {round_title(when)}" if when else ""
    heads = {name: problem.roster.copies[problem.roster.guest(name)] for name in names}
    who = listing((name if copies == 1 else f"{name} (all {copies})" for name, copies in heads.items()), 5)
    return Change(f"{who} {'are' if sum(heads.values()) > 1 else 'is'} absent{where}.", apply)


def unlisted(name: str) -> Change:
    """Absent, and without a row."""
    return Change(f"{name} is absent.", lambda data: put(data, "unlisted", [*as_list(data.get("unlisted")), name]))


def present(problem: Seating, names: Collection[str], when: str) -> Change:
    """Whoever misses only some rounds comes to that one."""

    def apply(data: Data) -> None:
        for holder, key in _absences(data):
            if holder is data or find_round([when], key):
                holder[key] = [it for it in as_list(holder[key]) if problem.roster.name(str(it)) not in names]

    return Change(f"{listing(names, 5)} will come after all.", apply)


def marked_absent(problem: Seating, data: Data) -> set[str]:
    """Those whom the problem itself names. Others are absent by their reply, or with their host."""
    return {problem.roster.name(str(name)) for holder, key in _absences(data) for name in as_list(holder[key])}


def _absences(data: Data) -> Iterator[tuple[Data, str]]:
    for key in filter(data.__contains__, _ABSENCES):
        yield from ((data[key], when) for when in data[key]) if isinstance(data[key], dict) else [(data, key)]


def respelt(old: str, new: str) -> Change:
    """In the rules and the absences, after it was corrected in the guest list."""

    def apply(data: Data) -> None:
        for key in filter(data.__contains__, ("rules", *_ABSENCES)):
            data[key] = _renamed(data[key], lambda text: new if fold(text) == fold(old) else text)

    return Change(f"{old} is now {new}.", apply, guests=with_companions(old, new))


def with_companions(old: str, new: str) -> dict[str, str]:
    """A new name, also for those who are named after their host."""
    return {old: new} | {f"{old} +{number}": f"{new} +{number}" for number in range(1, 100)}


def _renamed(value: Any, rename: Callable[[str], str]) -> Any:
    """With each text in it renamed, but for the words of the format."""
    if isinstance(value, dict):
        return {key: it if key in ("rule", "via", "per") else _renamed(it, rename) for key, it in value.items()}
    if isinstance(value, list):
        return [_renamed(item, rename) for item in value]
    return rename(value) if isinstance(value, str) else value


def renamed_seats(selector: Any, rename: Callable[[str], str]) -> Any:
    """The names of tables and seats in it, and not the values of traits."""
    if not isinstance(selector, dict):
        return _renamed(selector, rename)
    return {key: _renamed(it, rename) if fold(key) in ("table", "seat") else it for key, it in selector.items()}


def differences(old: Seating, new: Seating) -> Iterator[str]:
    """What has changed, in words."""
    before, after = ({guest.name: guest for guest in problem.guests} for problem in (old, new))
    groups = {
        "New": [name for name in after if name not in before],
        "Absent now": [name for name in before if name in new.roster.absent],
        "No longer on the list": [name for name in before if name not in after and name not in new.roster.absent],
        "Other details": [name for name in after if name in before and before[name] != after[name]],
    }
    yield from (f"{heading}: {listing(names, 10)}." for heading, names in groups.items() if names)
    if added := sum(rule not in old.rules for rule in new.rules):
        yield f"{counted(added, 'rule')} new or changed."
    if (removed := len(old.rules) + added - len(new.rules)) > added:
        yield f"{counted(removed - added, 'rule')} removed."
    if old.layout != new.layout:
        yield f"The room is different, with {counted(len(new.room.seats), 'seat')}."
    if (old.rounds, old.absent_in, old.earlier) != (new.rounds, new.absent_in, new.earlier):
        yield "The rounds are different."
