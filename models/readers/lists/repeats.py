"""Rows that have one name: one person who answered twice, or namesakes."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from dateutil.parser import parse

from seatwise.models.common.errors import counted, listing, quote
from seatwise.models.common.fields import as_stored, fold
from seatwise.models.formats.doubts import doubt
from seatwise.models.readers.lists.options import GuestList
from seatwise.models.readers.sheets.records import Record, who
from seatwise.models.readers.sheets.sheet import title_key
from seatwise.models.seating.guests import Guest, trait_values
from seatwise.models.seating.guests.attendance import mark_of, told_apart
from seatwise.models.seating.guests.lookalikes import similar_names

_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_WHEN_SENT = re.compile(
    r"time ?stamp|submi|created|complet|respon|repl|updated|modified|received|answered|registered|rsvp|\bsent\b"
    r"|zeitstempel|horodat|marca te|marca de t|cronologiche|carimbo|tijdstempel|tidsst|sygnatura|отметка|タイムスタンプ"
    r"|时间戳|타임스탬프|^(date|time|when|date.{1,5}time|datum|fecha|data|дата)$"
)
_OTHER_TIME = re.compile(r"birth|\bborn|\bdob\b|arriv|depart|check|slot|start|geburt|naissance|nacimiento")
_DATE = re.compile(r"\d[-/.] ?\d\d?(?:[-/.]|$)|\d{4}|[^\W\d]{3}\.? \d|\d\.?[ -][^\W\d]{3}")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\b")


class Entry(NamedTuple):
    guest: Guest
    record: Record
    comes: bool = True


def spelt_alike(entries: Sequence[Entry]) -> list[Entry]:
    """Names that differ only in case are one, spelt as the first that has both capitals and small letters."""
    names = [entry.guest.name for entry in entries]
    chosen: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name.islower() or name.isupper()):
        chosen.setdefault(fold(name), name)
    return [_named(entry, chosen[fold(name)]) for entry, name in zip(entries, names, strict=True)]


def latest(entries: Sequence[Entry], by: str | None, titles: Sequence[str], source: GuestList) -> list[Entry]:
    """Each in the place of the first, so that a later reply does not reorder the list. `titles` may have a say."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.guest.name, fold(mark_of(entry.guest, by))].append(entry)
    if len(groups) == len(entries):
        return list(entries)
    records = [entry.record for entry in entries if entry.comes]
    clocks = [clock for title in titles for clock in _clocks(title, records, source)]
    kept, replaced = [], []
    for group in groups.values():
        rows = [entry.record for entry in group if entry.comes]
        if len(rows) > 1:
            _question_addresses(rows, titles, source)
        last = _last_of(rows, clocks, source) if len(rows) > 1 else (rows or [group[0].record])[0]
        kept += [entry for entry in group if entry.record is last]
        replaced += [record for record in rows if record is not last]
    if replaced:
        replaced[0].place.note(f"{counted(len(replaced), 'row')} left out for a later one: {who(replaced)}")
    return kept


class _Clock(NamedTuple):
    """A column of times, and one way to read it."""

    title: str
    day_first: bool
    falls: bool = False  # some forms put the newest reply first

    def time(self, record: Record) -> float | None:
        cell = as_stored(record.glance(self.title))
        if re.fullmatch(r"\d{5,13}(\.\d+)?", cell):  # a spreadsheet's own number, or Unix's
            return float(cell)
        try:
            day_first = self.day_first and bool(_DAY_AND_MONTH.match(cell))
            moment = parse(
                re.sub(r"([ap])\. ?m\.", r"\1m", cell[:60]), dayfirst=day_first, tzinfos=lambda _, at: at or 0
            )
            return float(moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp())
        except (ValueError, OverflowError):
            return None


def _clocks(title: str, records: Sequence[Record], source: GuestList) -> list[_Clock]:
    """The readings of a column that says when each row was sent; none for any other."""
    key, cells = title_key(title), [cell for record in records if (cell := record.glance(title))]
    dates = [cell for cell in cells if _DATE.search(cell)]
    is_timed = all(re.search(r"\d:\d\d", date) for date in dates) and not _OTHER_TIME.search(key)
    if 2 * len(dates) <= len(cells) or not (is_timed or _WHEN_SENT.search(key)):
        return []
    parts = [found for date in dates if (found := _DAY_AND_MONTH.match(date))]
    if source.dates or not parts:
        orders = [source.dates == "day_first"]
    elif any(int(part[1]) > 12 or part[2] == "." for part in parts):
        orders = [True]
    else:
        orders = [False] if any(int(part[3]) > 12 for part in parts) else [True, False]
    clocks = (_Clock(title, day_first) for day_first in orders)
    return [it._replace(falls=(it.time(records[0]) or 0) > (it.time(records[-1]) or float("inf"))) for it in clocks]


def _last_of(rows: Sequence[Record], clocks: Sequence[_Clock], source: GuestList) -> Record:
    """By every clock, if they agree. Of rows that were sent at one time, the later is the way that the sheet runs."""
    winners: set[Record | None] = set()
    for clock in clocks:
        times = {row: time for row in (rows if clock.falls else rows[::-1]) if (time := clock.time(row)) is not None}
        winners.add(max(times, key=times.__getitem__) if len(times) == len(rows) else None)
    if len(winners) == 1 and (winner := winners.pop()):
        return winner
    if clocks:
        titles = list(dict.fromkeys(clock.title for clock in clocks))
        is_ambiguous = len(clocks) > len(titles) and all(clock.time(row) for clock in clocks for row in rows)
        doubt(
            "times",
            rows[-1].place,
            source,
            titles=listing(map(quote, titles)),
            rows=listing(row.place for row in rows),
            name=quote(rows[0].name),
            orders=["day_first", "month_first"] if is_ambiguous else [],
            ignore=titles,
        )
    return rows[-1]


def _question_addresses(rows: Sequence[Record], titles: Sequence[str], source: GuestList) -> None:
    for title in titles:
        if len({fold(cell) for row in rows if _ADDRESS.fullmatch(cell := row.glance(title))}) > 1:
            facts = {"name": quote(rows[0].name), "title": quote(title), "rows": listing(row.place for row in rows)}
            doubt("addresses", rows[-1].place, source, by=title, ignore=[title], **facts)


def distinct(
    entries: Sequence[Entry], by: str | None, deciding: Sequence[str], source: GuestList, gone: Collection[str]
) -> list[Entry]:
    """With a name of its own for each. Rows that are skipped, and those that are `gone`, keep their numbers."""
    if by:
        guests = told_apart([entry.guest for entry in entries], by)
        entries = [entry._replace(guest=guest) for entry, guest in zip(entries, guests, strict=True)]
    if source.duplicates == "number":
        return _numbered(entries, gone)
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.guest.name].append(entry)
    kept = []
    for group in groups.values():
        first, *others = rows = [entry for entry in group if entry.comes] or group[:1]
        if (
            others
            and source.duplicates == "copies"
            and all(_looks(it, deciding) == _looks(first, deciding) for it in others)
        ):
            first = first._replace(guest=first.guest.replace(copies=sum(entry.guest.copies for entry in rows)))
        elif others:
            traits = [title for title in first.guest.traits if all(mark_of(entry.guest, title) for entry in rows)]
            apart = (title for title in traits if len({fold(mark_of(it.guest, title)) for it in rows}) == len(rows))
            doubt(
                "namesakes",
                others[0].record.place,
                differing=" with different traits" if source.duplicates == "copies" else "",
                name=quote(first.guest.name),
                rows=listing(entry.record.place for entry in rows),
                by=None
                if by
                else next((t for t in apart if re.search("famil|house|class|team|group|side", fold(t))), None),
            )
        kept.append(first)
    return kept


def _numbered(entries: Sequence[Entry], gone: Collection[str]) -> list[Entry]:
    taken, seen = {*gone, *(entry.guest.name for entry in entries)}, set(gone)
    numbers = defaultdict[str, "count[int]"](lambda: count(2))
    kept = []
    for entry in entries:
        if (name := entry.guest.name) in seen:
            entry = _named(entry, next(new for n in numbers[name] if (new := f"{name} ({n})") not in taken))
        seen.add(name)
        kept.append(entry)
    return kept


def question_lookalikes(entries: Sequence[Entry], source: GuestList) -> None:
    """Someone who answers a second time may spell their name otherwise."""
    by_name, keep = {it.guest.name: it for it in entries if not it.record.is_skipped}, set(map(fold, source.keep))
    for names in similar_names(by_name):
        first, second = (by_name[name] for name in names)
        matters = first.comes != second.comes or (first.comes and source.duplicates == "last")
        if matters and keep.isdisjoint(map(fold, names)):
            both = {"first": who([first.record]), "second": who([second.record])}
            doubt("lookalikes", second.record.place, source, name=[names[1]], **both)


def _looks(entry: Entry, deciding: Sequence[str]) -> list[set[str]]:
    values = [*entry.guest.traits.values(), *(entry.record[title] for title in deciding)]
    return [set(map(fold, trait_values(value))) for value in values]


def _named(entry: Entry, name: str) -> Entry:
    return entry if name == entry.guest.name else entry._replace(guest=entry.guest.replace(name=name))
