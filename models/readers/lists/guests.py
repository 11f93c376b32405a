"""Guests from a sheet: a row for each, with a column for the name and one for each trait."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, NamedTuple

from pydantic import Field

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, counted, listing, quote, within
from seatwise.models.common.fields import Shown, Text, Texts, fold, tidy
from seatwise.models.formats.disk import in_file, on_line
from seatwise.models.formats.notes import note
from seatwise.models.readers.lists.companions import Company, company_in, heads_in, names_several
from seatwise.models.readers.lists.names import find_header, name_columns, titled
from seatwise.models.readers.lists.times import newest_first
from seatwise.models.readers.lists.unused_columns import unused_columns
from seatwise.models.readers.sheets.sheet import Row, Separator, Sheet, SheetFile, headed, title_key
from seatwise.models.readers.sheets.sheet_formats import read_sheet
from seatwise.models.seating.guests import Guest, Roster, trait_values
from seatwise.models.seating.guests.attendance import Origin, mark_of, told_apart
from seatwise.models.seating.guests.lookalikes import loosely
from seatwise.models.seating.selectors import SelectorField

PARTY = "party"


class GuestList(SheetFile):
    """A CSV, TSV or xlsx file of guests."""

    name_column: Texts | None = Field(default=None, description="One column, or several to join with spaces.")
    traits: Texts | None = Field(default=None, description="The columns to read as traits; all if left out.")
    lists: Texts = Field(default=(), description="The columns whose cells hold several values.")
    list_separator: Separator | None = Field(default=None, description="Any of , ; | if left out.")
    duplicates: Literal["error", "number", "copies", "last"] = Field(
        default="error",
        description="Rows with one name: call the second 'Ann (2)', make them copies, or keep the last.",
    )
    duplicates_by: Text | None = Field(default=None, description="The column that tells namesakes apart: 'Ann (Oak)'.")
    where: SelectorField | None = Field(default=None, description="The rows of those who come; the others are absent.")
    heads_column: Text | None = Field(default=None, description="The size of each row's party.")
    plus_column: Text | None = Field(default=None, description="Companions: a number, yes or no, or their names.")


class Listed(NamedTuple):
    """What a sheet says."""

    guests: tuple[Guest, ...]  # the absent too
    absent: tuple[str, ...]
    duplicates_by: str | None  # as the guests spell that trait
    origin: Origin


class _Entry(NamedTuple):
    guest: Guest
    row: Row
    comes: bool = True


def read_guests(source: GuestList) -> Listed:
    find = headed(*([title] for title in source.name_column)) if source.name_column else find_header
    with in_file(source.file):
        return _Reader(read_sheet(source, find), source).read()


class _Reader:
    """Each step takes the entries of the one before, and notes whom it adds or leaves out."""

    def __init__(self, sheet: Sheet, source: GuestList) -> None:
        self.sheet, self.source, self.rows = sheet, source, sheet.records()
        if len(self.rows) > limits.GUESTS:
            raise _too_many()
        self.names = name_columns(sheet, source, source.name_column)
        self.traits = _trait_columns(sheet, self.rows, source, self.names)
        if len(self.rows) * len(self.traits) > limits.NODES:
            raise InputError(f"there are too many columns; {source.mend('traits', '[those to read]')}")
        self.lists = {titled(sheet, title) for title in source.lists}
        self.between = re.compile(f"[{re.escape(source.list_separator or ',;|')}\n]")
        self.heads = titled(sheet, source.heads_column) if source.heads_column else None
        self.plus = titled(sheet, source.plus_column) if source.plus_column else None
        keys = source.where if isinstance(source.where, Mapping) else ()
        self.asked = {key: titled(sheet, key) for key in keys if fold(key) != "name"}
        self.deciding = {column for column in (self.heads, self.plus, *self.asked.values()) if column is not None}

        self.has_parties = self.heads is not None or self.plus is not None
        party = sheet.column(PARTY) if self.has_parties else None
        self.names_parties = self.has_parties and party in (None, self.heads, self.plus)
        if self.names_parties:
            self.traits = {title: column for title, column in self.traits.items() if column != party}
        elif party is not None:
            self._as_trait(party)
        self.by = source.duplicates_by
        if self.by and not (self.names_parties and fold(self.by) == PARTY):
            self.by = self._as_trait(titled(sheet, self.by))

    def _as_trait(self, column: int) -> str:
        if title_key(title := tidy(self.sheet.header.cells[column])) in ("name", "copies"):
            raise InputError(f"{quote(title)} cannot tell namesakes apart; choose another column", ("duplicates_by",))
        self.traits[title] = column
        return title

    def read(self) -> Listed:
        entries = self._entries()
        if self.source.duplicates == "last":
            entries = self._latest(entries)
        entries = self._chosen(self._distinct(entries))
        if self.has_parties:
            entries = self._with_companions(entries)
        self._note_couples(entries)
        seated = [entry.row for entry in entries if entry.comes]
        for remark in unused_columns(self.sheet.header, seated, {*self.names, *self.deciding}, self.source):
            self._note(remark, self.sheet.header)
        return Listed(
            guests=tuple(entry.guest for entry in entries),
            absent=tuple(entry.guest.name for entry in entries if not entry.comes),
            duplicates_by=self.by,
            origin=Origin(self.source.file, {entry.guest.name: entry.row.number for entry in entries}),
        )

    def _note(self, remark: str, row: Row) -> None:
        note(remark, self.source.file, row.number)

    def _guest(self, name: str, row: Row, columns: Mapping[str, int]) -> Guest:
        fields: dict[str, object] = {"name": name}
        for title, column in columns.items():
            cell = self.sheet.cell(row, column)
            is_several = column in self.lists and not isinstance(cell, Shown)  # 1,250 is one number
            fields[title] = list(map(tidy, self.between.split(cell))) if is_several else tidy(cell)
        with on_line(row.number):
            return Guest._parse(fields)

    def _entries(self) -> list[_Entry]:
        entries = [_Entry(self._guest(_name(self.sheet, row, self.names), row, self.traits), row) for row in self.rows]
        if not entries:
            cause = "there are no guests below this header; add a row for each"
            raise InputError(cause, line=self.sheet.header.number)
        if fold(entries[-1].guest.name).rstrip(":") in ("total", "totals", "grand total"):
            cause = "this looks like a total; delete the row, or move it up if it is a guest"
            raise InputError(cause, line=self.rows[-1].number)
        return entries

    def _latest(self, entries: Sequence[_Entry]) -> list[_Entry]:
        """Each in the place of the first, so that a later reply does not reorder the list."""
        kept: dict[tuple[str, str], _Entry] = {}
        replaced = []
        for entry in entries:
            if (key := (entry.guest.name, fold(mark_of(entry.guest, self.by)))) in kept:
                replaced.append(kept[key])
            kept[key] = entry
        if replaced:
            self._note(f"{counted(len(replaced), 'row')} left out for a later one: {_who(replaced)}", replaced[0].row)
            if title := newest_first(self.sheet.header, self.rows):
                cause = f"by {quote(title)} the newest rows come first, so `duplicates: last` keeps the oldest answers"
                self._note(f"{cause}; sort the sheet from oldest to newest", self.sheet.header)
        return list(kept.values())

    def _distinct(self, entries: Sequence[_Entry]) -> list[_Entry]:
        guests = [entry.guest for entry in entries]
        guests = told_apart(guests, self.by) if self.by else guests
        kept: dict[str, _Entry] = {}
        typed = {guest.name for guest in guests}
        numbers = {name: count(2) for name in typed}
        for guest, (_, row, _) in zip(guests, entries, strict=True):
            entry, name = _Entry(guest, row), guest.name
            with on_line(row.number):
                if (first := kept.setdefault(name, entry)) is entry:
                    continue
                if self.source.duplicates == "number":
                    name = next(new for n in numbers[name] if (new := f"{guest.name} ({n})") not in typed)
                    kept[name] = _Entry(guest.replace(name=name), row)
                elif self.source.duplicates == "copies" and self._looks(entry) == self._looks(first):
                    kept[name] = first._replace(guest=first.guest.replace(copies=first.guest.copies + guest.copies))
                else:
                    raise self._namesakes(first, entry)
        return list(kept.values())

    def _looks(self, entry: _Entry) -> list[set[str]]:
        values = [*entry.guest.traits.values(), *(self.sheet.cell(entry.row, column) for column in self.deciding)]
        return [set(map(fold, trait_values(value))) for value in values]

    def _namesakes(self, first: _Entry, second: _Entry) -> InputError:
        differing = " with different traits" if self.source.duplicates == "copies" else ""
        return InputError(
            f"two guests{differing} are named {quote(first.guest.name)}, in row {first.row.number} and row"
            f" {second.row.number}; if one person answered twice, {self.source.mend('duplicates', 'last')};"
            " if they are two, rename one, or give `duplicates_by: COLUMN` or `duplicates: number`"
        )

    def _chosen(self, entries: list[_Entry]) -> list[_Entry]:
        if self.source.where is None:
            return entries
        roster = Roster([self._guest(entry.guest.name, entry.row, self.asked) for entry in entries])
        with within("where"):
            chosen = f"{roster.select(self.source.where):0{len(entries)}b}"[::-1]
        for doubt in roster.doubts(self.source.where):
            self._note(doubt, self.sheet.header)
        entries = [entry._replace(comes=bit == "1") for entry, bit in zip(entries, chosen, strict=True)]
        if left := sorted((entry for entry in entries if not entry.comes), key=lambda entry: entry.row.number):
            cells = (tidy(self.sheet.cell(entry.row, column)) for entry in left for column in self.asked.values())
            values = listing(quote(cell) if cell else "blank" for cell in dict.fromkeys(cells))
            having = f" (with {values})" if values else ""
            self._note(f"`where` leaves out {counted(len(left), 'row')}{having}, as absent: {_who(left)}", left[0].row)
            self._note_near_misses(left)
        return entries

    def _note_near_misses(self, left: Sequence[_Entry]) -> None:
        """Such as `Yes!`, where `yes` is wanted."""
        where = self.source.where
        for key, column in self.asked.items():
            if isinstance(where, Mapping) and isinstance(wanted := where[key], tuple):
                exact, loose = set(map(fold, wanted)), {loosely(value): value for value in wanted if loosely(value)}
                rows = {tidy(self.sheet.cell(entry.row, column)): entry.row for entry in reversed(left)}
                for cell, row in rows.items():
                    if fold(cell) not in exact and not cell[:1].isdigit() and (meant := loose.get(loosely(cell))):
                        self._note(
                            f"{quote(cell)} is like {quote(meant)}, but `where` leaves it out; spell them alike", row
                        )

    def _note_couples(self, entries: Sequence[_Entry]) -> None:
        seats = Counter(entry.row.number for entry in entries if entry.comes)
        alone = (entry for entry in entries if entry.comes and seats[entry.row.number] == entry.guest.copies == 1)
        if couples := [entry for entry in alone if names_several(entry.guest.name)]:
            cause = f"a name that looks like several people gets one seat: {_who(couples)}"
            self._note(f"{cause}; give each a row, or give the party's size in a `heads_column`", couples[0].row)

    def _company(self, entry: _Entry) -> Company | None:
        """None for a head count of 0. What those who do not come have typed is never an error."""
        commas = "" if "," in entry.guest.name else ","  # `Lee, Ann` brings `Lee, Bo`
        try:
            with on_line(entry.row.number):
                heads = None if self.heads is None else heads_in(self.sheet.cell(entry.row, self.heads))
                cell = "" if self.plus is None else self.sheet.cell(entry.row, self.plus)
                company = company_in(cell, self.source.list_separator or f";|{commas}")
        except InputError:
            if entry.comes:
                raise
            return Company(0)
        if heads and company.size >= heads and entry.comes:
            cause = f"the head count is {heads}, but {quote(cell)} makes a party of {company.size + 1}"
            self._note(f"{cause}, and all of them are seated; correct one of the two", entry.row)
        return None if heads == 0 else company._replace(size=max(company.size, (heads or 1) - 1))

    def _with_companions(self, entries: Sequence[_Entry]) -> list[_Entry]:
        companies = list(map(self._company, entries))
        if len(entries) + sum(company.size for company in companies if company) > limits.GUESTS:
            raise _too_many()
        hosts = {entry.guest.name: entry for entry in entries}
        named = Counter(name for company in companies if company for name in company.names)
        everyone, added, nobody = dict[str, _Entry](), [], []
        for entry, company in zip(entries, companies, strict=True):
            host = self._in_a_party(entry.guest, company)
            everyone[host.name] = _Entry(host, entry.row, entry.comes and company is not None)
            nobody += [entry] if entry.comes and company is None else []
            for name in self._companions(entry, company or Company(0), hosts, named):
                if other := hosts.get(name) or everyone.get(name):
                    cause = f"the companion {quote(name)} has the name of a guest in row {other.row.number}"
                    raise InputError(f"{cause}; rename one, or count them only once", line=entry.row.number)
                everyone[name] = entry._replace(guest=host.replace(name=name))
                added += [everyone[name]] if entry.comes else []
        if nobody:
            self._note(f"a head count of 0 leaves out {counted(len(nobody), 'row')}: {_who(nobody)}", nobody[0].row)
        if added:
            self._note(f"{counted(len(added), 'companion')} added: {_who(added)}", added[0].row)
        return list(everyone.values())

    def _in_a_party(self, host: Guest, company: Company | None) -> Guest:
        """A blank in the sheet's own column would let `together` part a host from their companions."""
        if not self.names_parties and (host[PARTY] or not company or not company.size):
            return host
        return host.replace(**{next((key for key in host.traits if fold(key) == PARTY), PARTY): host.name})

    def _companions(
        self, entry: _Entry, company: Company, hosts: Mapping[str, _Entry], named: Counter[str]
    ) -> Iterator[str]:
        host = entry.guest.name
        for name in company.names:
            if name not in hosts:
                yield name if named[name] == 1 else f"{name} ({host})"
            if entry.comes and name in hosts:
                cause = f"the companion {quote(name)} also has row {hosts[name].row.number}, and only that row counts"
                self._note(f"{cause}; if they are two people, rename one", entry.row)
            elif entry.comes and named[name] > 1:
                cause = f"{quote(name)} is named as a companion more than once, and counts as a guest of each row"
                self._note(f"{cause}; if that is one person, name them once", entry.row)
        yield from (f"{host} +{number}" for number in range(len(company.names) + 1, company.size + 1))


def _too_many() -> InputError:
    return InputError(f"more than {limits.GUESTS:,} guests; shorten the list")


def _who(entries: Sequence[_Entry]) -> str:
    return listing(f"{quote(entry.guest.name)} (row {entry.row.number})" for entry in entries)


def _name(sheet: Sheet, row: Row, columns: Sequence[int]) -> str:
    if not (name := tidy(" ".join(sheet.cell(row, column) for column in columns))):
        raise InputError("this row has no name; give it one, or delete the row", line=row.number)
    return name


def _trait_columns(sheet: Sheet, rows: Sequence[Row], source: GuestList, names: list[int]) -> dict[str, int]:
    header = sheet.header
    if source.traits is None:
        _refuse_strays(sheet, rows, source)
        if len(header.cells) > limits.COLUMNS:
            raise InputError(f"more than {limits.COLUMNS:,} columns; delete some", line=header.number)
        columns = [titled(sheet, cell) for i, cell in enumerate(header.cells) if cell and i not in names]
    else:
        columns = [titled(sheet, title) for title in (*source.traits, *source.lists)]
        if (copies := sheet.column("copies")) is not None:
            columns.append(copies)
    if any(title_key(header.cells[column]) == "name" for column in columns):
        cause = "`name` cannot be a trait; rename that column, or add it to `name_column`"
        raise InputError(cause, line=header.number)
    return {tidy(header.cells[column]): column for column in columns}


def _refuse_strays(sheet: Sheet, rows: Sequence[Row], source: GuestList) -> None:
    """A value under no title often means that a comma in a name has shifted its row."""
    titles = sheet.header.cells
    numbering = [row.cells[0] for row in rows]
    is_numbered = not titles[0] and any(numbering == [str(i + n) for i in range(len(rows))] for n in (0, 1))
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not (titles[column : column + 1] or [""])[0] and (column or not is_numbered):
                raise InputError(
                    f"{quote(cell)} is in column {column + 1}, which has no title; give it one, put quotes"
                    f" round a value that holds the separator, or {source.mend('traits', '[those to read]')}",
                    line=row.number,
                )
