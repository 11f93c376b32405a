"""Companions and head counts: the further guests that a row brings, and the columns that seem to bring some."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, counted, listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.common.spelling import is_placeholder
from seatwise.models.formats.doubts import doubt
from seatwise.models.readers.lists.companions import Company, company_in, heads_in, names_several, number_in
from seatwise.models.readers.lists.options import GuestList
from seatwise.models.readers.lists.repeats import Entry
from seatwise.models.readers.lists.replies import cells_under, shown
from seatwise.models.readers.sheets.records import Record, values_in, who
from seatwise.models.readers.sheets.sheet import title_key
from seatwise.models.seating.guests import PARTY, Guest, too_many_guests

_CHILDREN = re.compile(r"\b(children|kids|kinder|enfants|niños|bambini|kinderen|crianças)\b")
_HEADS = re.compile(
    r"head ?count|\bheads\b|(party|group|household|family) size|size of (your )?(party|group)|how many\W*$|(number"
    r"|no\.?|num|#|total|how many) (of |in )?(your |the )?(guest|people|person|attend|seat|party|ticket|you\b|adult"
    r"|coming|place|will|are)|(guest|attendee|seat|ticket) (count|qty|quantity)|(seats|places) (needed|required"
    r"|reserved)|^(guests|people|persons|pax|seats|party|attendees|attending|coming|rsvp|tickets|adults|count|qty"
    r"|quantity|anzahl|personen\w*|gäste|erwachsene|personnes|adultes|personas|adultos|persone|adulti|pessoas|aantal"
    r"|antal|人数|인원)\W*$|(anzahl|wie ?viele|nombre|nb|combien|número|numero|cuántos|cuántas|quanti|quante|aantal"
    r"|hoeveel|antal|liczba)\b.*\b(person|gäste|invit|convi|asistent|ospiti|pessoas|gasten|gäster|osób)"
    r"|количество (гостей|человек)"
)
_PLUS = re.compile(
    r"plus[ -]?(one|1)|\+ ?1|companion|accomp|acomp|(additional|extra|other|your) guest|bring\w* (a |any )?(guest|date"
    r"|partner)|bring\w* (some|any)(one|body)|who\w* .*(bringing|with you)|^(bringing|coming with|with|plus)\W*$"
    r"|begleit|introduc[ée]|osoba towarzysząca|avec$|同伴|спутни"
)
_PERSON = re.compile(  # a companion, if its cells are names
    r"^(names? of )?(guests?|partner|spouse|significant other|date|children|kids|conjoint|pareja)(['’]s)?( \d)?"
    r"( (full |first )?names?)?( \d)?\W*$"
)
_ABOUT_THEM = re.compile(
    r"meal|menu|diet|allerg|food|entr[ée]e|main|starter|dessert|drink|mail|phone|\bages?\b|essen|repas|surname"
    r"|last name|allowed|offered|invited|\bof$|chair|parking"
)


class Parties:
    """Adds each row's companions. They are people of their own, and take from their host only what is shared."""

    def __init__(self, source: GuestList, shared: Collection[str], names_parties: bool) -> None:
        self.source, self.names_parties = source, names_parties
        self.shared = {PARTY, *map(fold, shared)}
        self.keep = set(map(fold, source.keep))
        self.hosts: dict[str, str] = {}  # by companion

    def joined(self, entries: Sequence[Entry]) -> list[Entry]:
        companies = list(map(self._company, entries))
        if len(entries) + sum(company.size for company in companies if company) > limits.GUESTS:
            raise too_many_guests()
        rows = {fold(entry.guest.name): entry for entry in entries}
        naming: dict[str, list[Entry]] = defaultdict(list)
        for entry, company in zip(entries, companies, strict=True):
            for name in company.names if company else ():
                naming[fold(name)].append(entry)
        everyone, added, nobody = dict[str, Entry](), [], []
        for entry, company in zip(entries, companies, strict=True):
            host = self._in_a_party(entry.guest, company)
            everyone[fold(host.name)] = Entry(host, entry.record, entry.comes and company is not None)
            nobody += [entry.record] if entry.comes and company is None else []
            for name in self._names(entry, company or Company(0), rows, naming):
                if other := rows.get(fold(name)) or everyone.get(fold(name)):
                    cause = f"the companion {quote(name)} has the name of a guest in {other.record.place}"
                    raise entry.record.place.error(f"{cause}; rename one, or count them only once")
                everyone[fold(name)] = entry._replace(guest=self._companion(name, host, entry.record))
                self.hosts[name] = host.name
                added += [(name, entry.record.place)] if entry.comes else []
        if nobody:
            nobody[0].place.note(f"a head count of 0 leaves out {counted(len(nobody), 'row')}: {who(nobody)}")
        if added:
            names = listing(f"{quote(name)} ({place})" for name, place in added)
            added[0][1].note(f"{counted(len(added), 'companion')} added: {names}")
        return list(everyone.values())

    def _company(self, entry: Entry) -> Company | None:
        """None for a head count of 0. What those who do not come have typed is never an error."""
        record, host = entry.record, entry.guest.name
        try:
            counts = [heads for title in self.source.heads_column if (heads := heads_in(record[title])) is not None]
            parts = [_company_of(record, record[title], self.source) for title in self.source.plus_column]
        except InputError as error:
            if entry.comes:
                raise record.place.error(error.cause) from None
            return Company(0)
        heads, size = sum(counts), sum(part.size for part in parts)
        if counts and heads <= size and size and entry.comes and fold(host) not in self.keep:
            doubt("party size", record.place, self.source, host=quote(host), heads=heads, size=size + 1, name=[host])
        if counts and not heads and not (size and entry.comes):
            return None
        return Company(max(size, heads - 1), tuple(name for part in parts for name in part.names))

    def _in_a_party(self, host: Guest, company: Company | None) -> Guest:
        """A blank in the sheet's own column would let `together` part a host from their companions."""
        has_one = (party := host[PARTY]) and not (isinstance(party, str) and is_placeholder(party))
        if not self.names_parties and (has_one or not company or not company.size):
            return host
        return host.replace(**{next((key for key in host.traits if fold(key) == PARTY), PARTY): host.name})

    def _companion(self, name: str, host: Guest, record: Record) -> Guest:
        traits: dict[str, object] = {key: it if fold(key) in self.shared else None for key, it in host.traits.items()}
        lists = set(map(title_key, self.source.lists))
        for trait, title in self.source.companion_traits.items():
            if cell := record.glance(title) if record.is_skipped else record[title]:
                is_list = not lists.isdisjoint(map(title_key, (trait, title)))
                key = next((key for key in traits if title_key(key) == title_key(trait)), trait)
                traits[key] = values_in(cell, self.source.list_separator) if is_list else record.glance(title)
        return Guest._parse({"name": name, "copies": host.copies, **traits})

    def _names(
        self, entry: Entry, company: Company, rows: Mapping[str, Entry], naming: Mapping[str, Sequence[Entry]]
    ) -> Iterator[str]:
        host, place = entry.guest.name, entry.record.place
        for name in company.names:
            own, hosts = rows.get(fold(name)), naming[fold(name)]
            if own is None:
                yield name if len(hosts) == 1 else f"{name} ({host})"
            if not entry.comes or fold(name) in self.keep:
                continue
            facts = {"host": quote(host), "companion": quote(name), "name": [name]}
            coming = [it.record for it in hosts if it.comes]
            if own and not own.comes:
                doubt("declined companion", place, self.source, row=own.record.place, **facts)
            elif own:
                cause = f"the companion {quote(name)} also has {own.record.place}, and only that row counts"
                place.note(f"{cause}; if they are two people, rename one")
            elif coming[1:] and (" " in name or len({it.name.split()[-1] for it in coming}) < len(coming)):
                doubt(
                    "shared companion", coming[1].place, self.source, rows=listing(it.place for it in coming), **facts
                )
        yield from (f"{host} +{number}" for number in range(len(company.names) + 1, company.size + 1))


def _company_of(record: Record, cell: str, source: GuestList) -> Company:
    commas = "" if "," in record.name else ","  # `Lee, Ann` brings `Lee, Bo`
    return company_in(cell, source.list_separator or f";|{commas}")


def question_sizes(titles: Sequence[str], entries: Sequence[Entry], source: GuestList) -> set[str]:
    """Ask about each unused column that would give some row another number of seats. Returns those of that sort."""
    seats: dict[Record, int] = defaultdict(int)
    for entry in entries:
        if entry.comes:
            seats[entry.record] += 1
    records, listed = list(seats), {fold(entry.guest.name) for entry in entries}
    keys = {title: key for title in titles if not _ABOUT_THEM.search(key := title_key(title))}
    counts = [title for title, key in keys.items() if not _PLUS.search(key) and _holds_counts(title, records)]
    children = [title for title in counts if _CHILDREN.search(keys[title])]
    heads = [title for title in counts if _HEADS.search(keys[title]) and title not in children]
    grown = [title for title in (*source.heads_column, *heads) if re.search("adult|erwachsene", title_key(title))]
    for title in grown[:1] if grown and children else heads:
        columns = [title, *children] if title in grown else [title]
        numbers = {it: [n for own in columns if (n := number_in(it.glance(own))) is not None] for it in records}
        sizes = {record: sum(found) for record, found in numbers.items() if found}
        if odd := [record for record, size in sizes.items() if size != seats[record]]:
            _question("heads", [it for it in columns if it in titles], columns, odd, source)
            seats |= sizes
    # Beside a total, children are counted already.
    plus = [*children] if not (heads or source.heads_column) else []
    plus += [
        t for t, key in keys.items() if t not in (*heads, *children) and (_PLUS.search(key) or _PERSON.search(key))
    ]
    brought = {title: {it: _brought(it, title, listed, source) for it in records} for title in plus}
    for title in sorted(plus, key=lambda title: -len(cells_under(title, records))):  # names, before yes or no
        is_further = bool(source.plus_column) and bool(_CHILDREN.search(keys[title]) or re.search("[2-9]", title))
        if odd := [record for record, size in brought[title].items() if size and (is_further or size >= seats[record])]:
            _question("companions", [title], [*source.plus_column, title] if is_further else [title], odd, source)
            seats |= {record: brought[title][record] + 1 for record in odd}
    if couples := [
        entry.record
        for entry in entries
        if entry.comes and seats[entry.record] == entry.guest.copies == 1 and names_several(entry.guest.name)
        if fold(entry.record.name) not in map(fold, source.keep)
        if not any(number_in(entry.record.glance(title)) for title in (*source.heads_column, *heads))
    ]:
        doubt("couples", couples[0].place, source, who=who(couples), names=[record.name for record in couples])
    return {*heads, *children, *plus}


def _question(
    kind: str, unused: Sequence[str], columns: Sequence[str], odd: Sequence[Record], source: GuestList
) -> None:
    value = columns if columns[1:] else columns[0]
    cells = shown(list(cells_under(unused[0], odd)))
    doubt(kind, odd[0].place, source, title=quote(unused[0]), cells=cells, columns=value, ignore=unused)


def _holds_counts(title: str, records: Sequence[Record]) -> bool:
    if not (_HEADS.search(key := title_key(title)) or _CHILDREN.search(key)):
        return False
    cells = [cell for record in records if (cell := record.glance(title))]
    numbers = [number for number in map(number_in, cells) if number is not None]
    is_a_flag = key.strip("?") in ("attending", "coming", "rsvp") and set(numbers) <= {0, 1}
    return 2 * len(numbers) > len(cells) and not is_a_flag


def _brought(record: Record, title: str, listed: Collection[str], source: GuestList) -> int:
    """How many a cell would add, who have no row of their own."""
    cell, key = record.glance(title), title_key(title)
    must_name = not _PLUS.search(key) and not (_CHILDREN.search(key) and number_in(cell))
    try:
        company = _company_of(record, cell, source)
    except InputError:
        return 0 if must_name else 1
    strangers = [name for name in company.names if fold(name) not in listed]
    if must_name:
        return sum(not name.islower() or " " in name for name in strangers)
    return company.size - len(company.names) + len(strangers)
