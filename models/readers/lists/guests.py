"""Guests from a sheet: a row for each, with a column for the name and one for each trait."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, counted, quote, unknown, within
from seatwise.models.common.fields import fold, tidy
from seatwise.models.formats.disk import in_file
from seatwise.models.readers.lists import repeats, replies
from seatwise.models.readers.lists.names import NAME_TITLES, find_header, likelihood, name_columns, name_parts
from seatwise.models.readers.lists.options import GuestList
from seatwise.models.readers.lists.parties import Parties, question_sizes
from seatwise.models.readers.lists.repeats import Entry
from seatwise.models.readers.lists.values import question_traits
from seatwise.models.readers.sheets.records import Record, records, refuse_strays, titles_of, values_in, who
from seatwise.models.readers.sheets.sheet import Sheet, headed, title_key
from seatwise.models.readers.sheets.sheet_formats import read_sheets
from seatwise.models.seating.guests import PARTY, Guest, Roster, too_many_guests
from seatwise.models.seating.guests.attendance import Origin, TraitUse


class Listed(NamedTuple):
    """What a sheet says."""

    guests: tuple[Guest, ...]  # the absent too
    absent: tuple[str, ...]
    duplicates_by: str | None  # as the guests spell that trait
    origin: Origin


def read_guests(given: object, duplicates_by: str | None, unlisted: Collection[str], use: TraitUse) -> Listed:
    """From a path, or `file` and options. The rest is what the problem says of its guests."""
    with within("guests"):
        source = GuestList.named(given)
    source = source.replace(duplicates_by=source.duplicates_by or duplicates_by)
    finders = [headed(*([title] for title in source.name_column)), find_header] if source.name_column else [find_header]
    with in_file(source.file):
        return _Reader(read_sheets(source, *finders, likelihood=likelihood), source).read(unlisted, use)


class _Reader:
    """Columns go by their titles, as the sheets of one list may have them in different places."""

    def __init__(self, sheets: Sequence[Sheet], source: GuestList) -> None:
        self.source, self.header = source, sheets[0].place(sheets[0].header)
        if sum(len(sheet.rows) for sheet in sheets) > 2 * limits.GUESTS:
            raise too_many_guests()
        self.naming = {id(sheet): self._name_columns(sheet, len(sheets)) for sheet in sheets}
        self.records = [record for sheet in sheets for record in records(sheet, source, self.naming[id(sheet)])]
        if len(self.records) > limits.GUESTS:
            raise too_many_guests()
        self.titles = {title_key(title): title for title in titles_of(sheets)}
        names = {title_key(sheet.header.cells[column]) for sheet in sheets for column in self.naming[id(sheet)]}
        self.lists = set(self._titled(*source.lists))
        self.asked = (
            {key: it for key, it in source.where.items() if fold(key) != "name"}
            if isinstance(source.where, Mapping)
            else {}
        )
        for sheet in sheets:  # a sheet without the column would lose all of its guests
            for key in self.asked:
                sheet.titled(key)
        sizing = self._titled(*source.heads_column, *source.plus_column)
        self.deciding = [*sizing, *self._titled(*self.asked)]
        theirs = self._titled(*source.companion_traits.values())
        if (theirs or source.companions_share) and not sizing:
            raise InputError("there are no companions to give traits to; add `plus_column` or `heads_column`")
        self.ignored = set(self._titled(*source.ignore))
        settled = {*names, *(NAME_TITLES if name_parts(list(self.titles.values())) else ())}  # by `name_column`
        self.unused = [
            t
            for key, t in self.titles.items()
            if key not in settled and t not in (*self.deciding, *theirs, *self.ignored)
        ]

        if source.traits is None:
            refuse_strays(self.records, f", or {source.mend('traits', '[those to read]')}")
            own = set(map(title_key, source.companion_traits))
            self.traits = [t for key, t in self.titles.items() if key not in names and (t not in theirs or key in own)]
        else:
            self.traits = self._titled(
                *source.traits, *source.lists, *(key for key in ("copies",) if key in self.titles)
            )
        self.shared = self._titled(*(trait for trait in source.companions_share if fold(trait) != PARTY))
        party = self.titles.get(PARTY) if sizing else None
        self.names_parties = bool(sizing) and party in (None, *sizing)
        self.by = source.duplicates_by
        further = [*self.shared, *([party] if party else [])]
        if self.by and not (self.names_parties and fold(self.by) == PARTY):
            further.append(by := self._titled(self.by)[0])
            if title_key(by) in ("name", "copies"):
                raise InputError(f"{quote(by)} cannot tell namesakes apart; choose another column", ("duplicates_by",))
            self.by = by
        self.traits = [t for t in dict.fromkeys((*self.traits, *further)) if not (self.names_parties and t == party)]
        if source.traits is None:  # `name_column` has said that the names are elsewhere
            self.traits = [title for title in self.traits if title_key(title) != "name"]
        elif "name" in map(title_key, self.traits):
            raise self.header.error("`name` cannot be a trait; rename that column, or add it to `name_column`")
        if len(self.records) * len(self.traits) > limits.NODES:
            raise InputError(f"there are too many columns; {source.mend('traits', '[those to read]')}")

    def _name_columns(self, sheet: Sheet, sheets: int) -> list[int]:
        """Of several sheets, `name_column` may be for only some."""
        chosen = self.source.name_column
        is_for_others = chosen and sheets > 1 and not all(map(sheet.count, chosen)) and find_header([sheet.header])
        return name_columns(sheet, None if is_for_others else chosen, self.source.plus_column)

    def _titled(self, *titles: str) -> list[str]:
        """As the header spells them."""
        for title in titles:
            if title_key(title) not in self.titles:
                raise self.header.error(unknown("column", title, self.titles.values()).cause)
        return [self.titles[title_key(title)] for title in titles]

    def read(self, unlisted: Collection[str], use: TraitUse) -> Listed:
        source = self.source
        entries = repeats.spelt_alike(self._entries())
        if source.duplicates == "last":
            entries = repeats.latest(entries, self.by, self.unused, source)
        entries = self._chosen(repeats.distinct(entries, self.by, self.deciding, source, unlisted))
        repeats.question_lookalikes(entries, source)
        parties = Parties(source, self.shared, self.names_parties)
        if source.heads_column or source.plus_column:
            entries = parties.joined(entries)
        sizes = question_sizes([title for title in self.unused if fold(title) not in use.grouping], entries, source)
        seated = list(dict.fromkeys(entry.record for entry in entries if entry.comes))
        for title in self.unused:
            if title not in sizes:
                replies.question_unused(title, seated, source)
        places = {entry.guest.name: entry.record.place for entry in entries}
        question_traits([entry.guest for entry in entries if entry.comes], places, use, source)
        return Listed(
            guests=tuple(entry.guest for entry in entries),
            absent=tuple(entry.guest.name for entry in entries if not entry.comes),
            duplicates_by=self.by,
            origin=Origin(places, parties.hosts),
        )

    def _entries(self) -> list[Entry]:
        """Those of skipped rows are absent, so that rules may still name them. Nothing in them is an error."""
        entries = []
        for record in self.records:
            if record.is_skipped:
                with suppress(InputError):
                    entries.append(Entry(self._guest(record.name, record, self.traits), record, comes=False))
                continue
            for column in self.naming[id(record.sheet)]:
                record.sheet.cell(record.row, column)  # it may show an error
            if not record.name:
                raise record.place.error("this row has no name; give it one, or delete the row")
            entries.append(Entry(self._guest(record.name, record, self.traits), record))
        if not entries:
            raise self.header.error("there are no guests below this header; add a row for each")
        if skipped := [entry.record for entry in entries if not entry.comes]:
            skipped[0].place.note(f"{counted(len(skipped), 'row')} hidden or struck through, so absent: {who(skipped)}")
        return entries

    def _guest(self, name: str, record: Record, titles: Collection[str]) -> Guest:
        fields: dict[str, object] = {"name": name}
        for title in titles:
            cell = record.glance(title) if record.is_skipped else record[title]
            is_list = self.lists and self.titles[title_key(title)] in self.lists
            fields[title] = values_in(cell, self.source.list_separator) if is_list else tidy(cell)
        try:
            return Guest._parse(fields)
        except InputError as error:
            raise record.place.error(error.cause, error.where) from None

    def _chosen(self, entries: list[Entry]) -> list[Entry]:
        if (where := self.source.where) is None:
            return entries
        guests = [self._guest(entry.guest.name, entry.record, self.asked) for entry in entries]
        read = {entry.guest.name: entry.record for entry in entries if entry.comes}
        places = {name: record.place for name, record in read.items()}
        for key, wanted in self.asked.items():
            is_plain = not {*self._titled(key)} & (self.lists | self.ignored)
            if not (is_plain and replies.question_where(key, wanted, list(read.values()), self.source)):
                question_traits(
                    [it for it in guests if it.name in read], places, TraitUse([{key: wanted}]), self.source
                )
        with within("where"):
            chosen = f"{Roster(guests).select(where):0{len(entries)}b}"[::-1]
        left = [entry.record for entry, bit in zip(entries, chosen, strict=True) if entry.comes and bit == "0"]
        if left := sorted(left, key=lambda record: record.row.number):
            cells = [cell for key in self.asked for cell in replies.cells_under(key, left)]
            having = f" (with {replies.shown(cells)})" if cells else ""
            left[0].place.note(f"`where` leaves out {counted(len(left), 'row')}{having}, as absent: {who(left)}")
        return [entry._replace(comes=entry.comes and bit == "1") for entry, bit in zip(entries, chosen, strict=True)]
