"""What the guests and absences of a seating mean, as people type them."""

from collections.abc import Mapping, Sequence
from typing import Any

from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import as_text, as_texts, is_blank, is_list, names_a_file
from seatwise.models.formats.doubts import asking
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.guests.attendance import (
    Origin,
    TraitUse,
    absentees,
    grouped,
    roster_of,
    told_apart,
)
from seatwise.models.seating.rounds import (
    absences_in,
)
from seatwise.models.seating.rules.linked import trait_use

_SAVED_KEYS = (
    *("format", "kind", "layout", "guests", "duplicates_by", "absent"),
    *("rounds", "absent_in", "earlier", "rules", "print"),
)


def names_under(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    with within(key):
        return as_names(data.get(key))


def _duplicates_by(data: Mapping[str, Any]) -> str | None:
    with within("duplicates_by"):
        return None if data.get("duplicates_by") is None else as_text(data["duplicates_by"])


def as_names(value: object) -> tuple[str, ...]:
    return () if is_blank(value) else as_texts(value)


class Exact(tuple[str, ...]):
    """An `absent` that says that its problem has been interpreted already."""


def _was_saved(data: Mapping[str, Any]) -> bool:
    """Whether it is as `to_dict` gives it. A saved problem means just what it says, in every release."""
    if list(data) != [key for key in _SAVED_KEYS if key in data] or not {"format", "rules"} <= data.keys():
        return False
    guests = data.get("guests")
    return isinstance(guests, list) and all(isinstance(it, dict) and next(iter(it), None) == "name" for it in guests)


def in_lists(data: Mapping[str, Any]) -> dict[str, Any]:
    """With the guests and the rules as tuples, where they are lists of any sort, and `absent` as names alone."""
    if isinstance(data.get("absent"), Mapping):
        if data.get("absent_in"):
            raise InputError("`absent_in` has the rounds already; list here only those who miss all", ("absent",))
        with within("absent"):
            data = {**data, "absent": (), "absent_in": absences_in(data["absent"], data.get("rounds"))}
    guests: Any = data.get("guests")
    if hasattr(guests, "columns") and hasattr(guests, "convert_dtypes"):  # a DataFrame lists only its titles
        data = {**data, "guests": guests.convert_dtypes().to_dict("records")}  # a blank had made whole numbers floats
    return {key: tuple(it) if key in ("guests", "rules") and is_list(it) else it for key, it in data.items()}


def trait_use_of(data: Mapping[str, Any]) -> TraitUse:
    return trait_use(data["rules"] if is_list(data.get("rules")) else ())


def with_guests(data: Mapping[str, Any]) -> tuple[Mapping[str, Any], Origin]:
    """The guests, from their sheet if one is named, and who of them is absent."""
    if isinstance(data.get("absent"), Exact) or _was_saved(data):
        return in_lists(data), Origin()
    use = trait_use_of(data := in_lists(data))
    if not names_a_file(data.get("guests")):
        return as_meant(data, use, (), Origin()), Origin()
    from seatwise.models.readers.lists.guests import read_guests

    with asking("guests"):
        sheet = read_guests(data["guests"], _duplicates_by(data), names_under(data, "unlisted"), use)
    data = {**data, "guests": sheet.guests, "duplicates_by": sheet.duplicates_by}
    return as_meant(data, use, sheet.absent, sheet.origin), sheet.origin


def as_meant(data: Mapping[str, Any], use: TraitUse, settled: Sequence[str], origin: Origin) -> dict[str, Any]:
    """Interpret what people type: placeholders in traits, and the names in `absent` other than the `settled`."""
    typed, unlisted, by = names_under(data, "absent"), names_under(data, "unlisted"), _duplicates_by(data)
    meant = {**data, "absent": Exact(dict.fromkeys((*typed, *settled))), "unlisted": ()}
    is_typed = use.grouping or unlisted or set(typed).difference(settled) or data.get("absent_in")
    if not is_typed or not is_list(data.get("guests")):
        return meant
    try:
        guests = list(map(Guest._parse, data["guests"]))
        everyone = roster_of(told_apart(guests, by) if by else guests, (), by)
    except InputError:  # validation says where the fault is
        return meant
    if listed := [name for name in unlisted if name in everyone.index]:
        raise InputError(f"{quote(listed[0])} is on the list; if they do not come, use `absent`", ("unlisted",))
    absent = absentees(everyone, typed, (*settled, *unlisted), origin.hosts)
    if data.get("absent_in"):
        with within("absent"):
            absences = absences_in(data["absent_in"], data.get("rounds"))
            meant["absent_in"] = _with_companions(absences, everyone, absent, origin)
    return meant | {"guests": grouped(everyone.guests, use, origin.hosts), "absent": Exact(absent)}


def _with_companions(
    absences: Mapping[str, Sequence[str]], everyone: Roster, absent: Sequence[str], origin: Origin
) -> dict[str, list[str]]:
    found = {}
    for name, typed in absences.items():
        with within(name):
            listed = [guest for guest in typed if guest not in absent]
            everyone.select(tuple(listed))
            found[name] = absentees(everyone, listed, (), origin.hosts)
    return found
