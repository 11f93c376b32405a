"""Changes to a problem's tables: adding, resizing, renaming, moving and removing them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from seatwise.editor.changes import Change, as_list, put, renamed_seats
from seatwise.editor.draft import Refusal
from seatwise.editor.parties import KIN
from seatwise.editor.problem_file import Data
from seatwise.models.common.errors import InputError, counted
from seatwise.models.common.fields import as_number, fold
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import PARTY
from seatwise.models.seating.room import Point
from seatwise.models.seating.room.furniture import Tables, named_tables
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures.chart import Chart
from seatwise.pictures.shapes import Box

GANGWAY = 1.0  # metres between the chairs of tables that the editor puts in place
SPARE = 1.04  # seats for each guest in a first offer, so that parties fit


class Declared(NamedTuple):
    """One table, and where the problem declares it."""

    room: str  # empty if it is the only one
    entry: int  # among that room's `tables`
    name: str
    kind: Tables
    at: Point | None

    @property
    def full_name(self) -> str:
        return f"{self.room}/{self.name}" if self.room else self.name


def rooms_with_tables(problem: Seating) -> dict[str, Layout]:
    rooms = problem.layout.rooms or {"": problem.layout}
    return {name: layout for name, layout in rooms.items() if layout.tables or layout.sections}


def declared(problem: Seating) -> list[Declared]:
    """In the order of the room's tables."""
    found = []
    for room, layout in rooms_with_tables(problem).items():
        entries = (number for number, kind in enumerate(layout.tables or ()) for _ in kind.each)
        found += [
            Declared(room, entry, *it) for entry, it in zip(entries, named_tables(layout.tables or ()), strict=True)
        ]
    return found


def added(problem: Seating, fields: Mapping[str, Any]) -> Change:
    rooms = rooms_with_tables(problem)
    if (room := fields.get("room") or next(iter(rooms), None)) not in rooms:
        raise Refusal("This room is not one of tables.")
    entry = {key: it for key, it in fields.items() if key != "room" and it and (key, it) != ("shape", "round")}
    entry.setdefault("name", free_name(problem))
    layout, kind = rooms[room], Tables._parse(entry)
    if layout.sections or any(other.at for other in layout.tables or ()):  # distances need to know where it stands
        entry["at"] = _rounded(_places(layout.replace(tables=[*(layout.tables or ()), kind]))[-1])

    def apply(data: Data) -> None:
        own = _layout_in(data, room)
        own["tables"] = [*as_list(own.get("tables")), entry]

    return Change(f"{entry['name']} is added, with {counted(kind.seats, 'seat')}.", apply)


def free_name(problem: Seating) -> str:
    taken = {fold(table.name) for table in declared(problem)}
    return next(f"T{n}" for n in range(len(taken) + 1, 2 * len(taken) + 2) if f"t{n}" not in taken)


def changed(problem: Seating, number: int, fields: Mapping[str, Any]) -> Change:
    """The fields are those that differ: its `name`, `x` and `y`, or what it has in common with its like."""
    table, fellows = _with_fellows(problem, number)
    at = table.at and (as_number(fields.get("x", table.at[0])), as_number(fields.get("y", table.at[1])))
    new = table._replace(name=str(fields.get("name") or table.name).strip(), at=at)
    own = {key: value for key, value in fields.items() if key not in ("name", "x", "y")}
    position = fellows.index(table)

    def apply(data: Data) -> None:
        entries = _layout_in(data, table.room)["tables"]
        entry, before, after = entries[table.entry], fellows[:position], fellows[position + 1 :]
        single = {key: value for key, value in (entry | own).items() if value is not None}
        parts = [(entry, before), (single, [new]), (entry, after)] if own else [(entry, [*before, new, *after])]
        entries[table.entry : table.entry + 1] = [_entry(keys, tables) for keys, tables in parts if tables]
        if new.name != table.name:
            _rename(data, table, new)

    return Change(
        f"{new.name} is changed.", apply, {table.full_name: new.full_name}, keeps_selections=new.name != table.name
    )


def removed(problem: Seating, number: int) -> Change:
    table, _ = _with_fellows(problem, number)
    others = [it for it in declared(problem) if it.room == table.room and it != table]

    def apply(data: Data) -> None:
        entries = _layout_in(data, table.room)["tables"]
        for entry in reversed(range(table.entry, len(entries))):
            own = [it for it in others if it.entry == entry]
            if entry == table.entry or own[0].kind.each[0] is None:  # its number would shift
                entries[entry : entry + 1] = [_entry(entries[entry], own)] if own else []

    return Change(f"{table.name} is removed.", apply, keeps_selections=True)


def shifted(chart: Chart, number: int, offset: Point) -> Change:
    """By so many pixels of the picture. Every table of its room gets a place, so that no other moves."""
    table, _ = _with_fellows(chart.problem, number)
    numbered = {n: it for n, it in enumerate(declared(chart.problem)) if it.room == table.room}
    if scale := chart.outlines[number].scale:
        places = dict(zip(numbered, _places(rooms_with_tables(chart.problem)[table.room]), strict=True))
    else:
        scale = min(_largest_scale(chart, n, it.kind) for n, it in numbered.items())
        centres = {n: chart.outlines[n].box.centre for n in numbered}
        places = {n: (x / scale, y / scale) for n, (x, y) in centres.items()}
    places[number] = places[number][0] + offset[0] / scale, places[number][1] + offset[1] / scale
    final = {
        n: list(map(_plain, it.at)) if it.at and n != number else _rounded(places[n]) for n, it in numbered.items()
    }

    def apply(data: Data) -> None:
        for entry, keys in enumerate(_layout_in(data, table.room)["tables"]):
            own = [n for n, it in numbered.items() if it.entry == entry]
            if number in own or not numbered[own[0]].at:
                keys["at"] = [final[n] for n in own] if own[1:] else final[own[0]]

    return Change(f"{table.name} is moved.", apply)


def require_same_selections(old: Seating, new: Seating, renamed: Mapping[str, str]) -> None:
    """A rule may select tables by their numbers, or by a name that those of several rooms share."""
    now = {table.name: table for table in new.room.tables}
    pairs = [(table, now[name]) for table in old.room.tables if (name := renamed.get(table.name, table.name)) in now]
    seats = [pair for table, became in pairs for pair in zip(table.seats, became.seats, strict=False)]
    for number, (rule, became) in enumerate(zip(old.rules, new.rules, strict=True)):
        before, after = rule.named_seats(old.room), became.named_seats(new.room)
        if any(before >> seat & 1 != after >> own & 1 for seat, own in seats):
            raise InputError("it would mean other seats", ("rules", number))


def first_tables(guests: Seating) -> Iterator[tuple[str, Change]]:
    """Rooms to offer for a list that has none yet, each as a floor plan."""
    roster, heads = guests.roster, guests.roster.headcount
    largest = {
        trait: max(
            (sum(roster.copies[guest] for guest in party) for party in roster.holders[trait].values()), default=0
        )
        for trait in KIN
        if trait in roster.holders and all(len(values) < 2 for values in roster.values[trait])
    }
    for shape, seats in ("round", 8), ("round", 10), ("round", 6), ("long", 12), ("open", 8):
        count = math.ceil(SPARE * heads / seats) if heads > seats else 1
        width, depth = (
            round(length + GANGWAY, 1) for length in _footprint(Tables._parse({"seats": seats, "shape": shape}))
        )
        columns = math.ceil(math.sqrt(count * depth / width))
        places = [_rounded(((n % columns + 0.5) * width, (n // columns + 0.5) * depth)) for n in range(count)]
        entry = {"names": f"T1..T{count}" if count > 1 else ["T1"], "seats": seats, "shape": shape, "at": places}
        words = f"{counted(count, f'{shape} table')} of {seats}"
        words = f"{counted(count, 'table')} of {seats}, without seat numbers" if shape == "open" else words
        yield words, _furnished(entry, words, [trait for trait, size in largest.items() if 1 < size <= seats])


def _furnished(entry: Data, words: str, kin: Sequence[str]) -> Change:
    """Companions must sit side by side. That a family shares a table is a wish."""
    beside = {"via": "table"} if entry["shape"] == "open" else {}
    rules = [{"rule": "together", "by": it, **(beside if it == PARTY else {"via": "table", "weight": 1})} for it in kin]

    def apply(data: Data) -> None:
        put(data, "layout", {"tables": [entry]})
        if rules and not data.get("rules"):
            put(data, "rules", rules)

    return Change(f"The room has {words}. Press Solve the rest, or seat guests by hand.", apply)


def _with_fellows(problem: Seating, number: int) -> tuple[Declared, list[Declared]]:
    """A table, and all those of its entry."""
    if number not in range(len(tables := declared(problem))):
        raise Refusal("There is no such table.")
    table = tables[number]
    return table, [it for it in tables if (it.room, it.entry) == (table.room, table.entry)]


def _layout_in(data: Data, room: str) -> Data:
    layout: Data = data["layout"]
    return next(own for name, own in layout["rooms"].items() if fold(name) == fold(room)) if room else layout


def _entry(keys: Data, tables: Sequence[Declared]) -> Data:
    """For just these tables."""
    names, places = [table.name for table in tables], [list(map(_plain, table.at)) for table in tables if table.at]
    entry: Data = {"names": names} if names[1:] else {"name": names[0]}
    entry |= {key: value for key, value in keys.items() if key not in ("name", "names", "count", "at")}
    if places:
        entry["at"] = places if places[1:] else places[0]
    return entry


def _rename(data: Data, old: Declared, new: Declared) -> None:
    """Wherever seats are selected."""

    def rename(text: str) -> str:
        table, dot, seat = text.rpartition(".")
        if fold(text) == fold(old.full_name):
            return new.full_name
        return f"{new.full_name}{dot}{seat}" if fold(table) == fold(old.full_name) and seat.isdecimal() else text

    for holder in (*as_list(data.get("rules")), *as_list(data["layout"].get("traits"))):
        for key in filter(holder.__contains__, ("at", "not_at")):
            holder[key] = renamed_seats(holder[key], rename)


def _places(layout: Layout) -> list[Point]:
    """Of its tables on its floor plan, even those without an `at`."""
    assert layout.floor_plan
    tops = (item.outline.bounds for item in layout.floor_plan.items if item.kind == "table")
    drawn = (((left + right) / 2, (front + back) / 2) for left, front, right, back in tops)
    return [at or centre for (_, _, at), centre in zip(named_tables(layout.tables or ()), drawn, strict=True)]


def _footprint(kind: Tables) -> Point:
    """Its width and depth with the chairs, in metres."""
    from seatwise.models.seating.room.floor_plan import table

    left, front, right, back = table("", kind, None).items[0].bounds
    return right - left, back - front


def _largest_scale(chart: Chart, number: int, kind: Tables) -> float:
    """At which the real table, with a gangway, fits where its diagram is."""
    room = chart.problem.room
    seats = [chart.boxes[room.seats[seat]] for seat in room.tables[number].seats]
    drawn, (width, depth) = Box.covering([chart.outlines[number].box, *seats]), _footprint(kind)
    return min(drawn.width / (width + GANGWAY), drawn.height / (depth + GANGWAY))


def _rounded(place: Point) -> list[float]:
    return [_plain(round(place[0], 1)), _plain(round(place[1], 1))]


def _plain(metres: float) -> float:
    return int(metres) if metres == int(metres) else metres
