"""Finding the header of a sheet of guests, and the columns that hold their names."""

import re
from collections.abc import Sequence
from itertools import takewhile

from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import fold, tidy
from seatwise.models.formats.doubts import doubt
from seatwise.models.readers.sheets.sheet import Row, Sheet, headed, title_key, widest

NAME_TITLES = ("name", "full name", "guest name", "guest")
_titled_name = headed(NAME_TITLES[:-1])
_FIRST = re.compile(
    r"(first|given|fore|christian)[ -]?names?\b|^(first|fname|vorname|pr[ée]nom|nombre|nome|voornaam|f[öo]rnamn|fornavn"
    r"|etunimi|imię|jméno|имя|名)\W*$"
)
_LAST = re.compile(
    r"(last|family|sur|second)[ -]?names?\b|^(last|lname|nachname|familienname|nom( de famille)?|apellidos?|cognome"
    r"|sobrenome|apelido|achternaam|efternamn|e[ft]ternavn|sukunimi|nazwisko|příjmení|фамилия|姓)\W*$"
)
_OF_ANOTHER = re.compile(r"plus[ -]?(one|1)|\+ ?1|partner|spouse|companion|emergency|parent|guardian|mother|father")
_PEOPLE = re.compile(
    r"\bnames?\b|^(nom|nombre|nome|naam|namn|navn|nimi|имя|фио|名前|氏名|姓名|이름)\b|^(who|person|people|gast|gäste"
    r"|teilnehmer|schüler|(pupil|student|attendee|guest|candidate|employee|member|participant|invitee|delegate|invité"
    r"|invitado|élève)s?)$"
)
_OF_A_THING = re.compile(
    r"\b(table|room|seat|file|item|venue|hotel|dish|song|task|product|event|company|field) names?\b"
)
_GUESTS = re.compile(r"guest|invit|attendee|people|rsvp|repl|respons|participant|pupil|student|gäste|gasten|convidado")
_FULL_NAME = re.compile(r"[^\W\d_][\w.'’-]*(,? [^\W\d_][\w.'’-]*){1,3}")


def find_header(rows: Sequence[Row]) -> Row | None:
    """`Guest` is also a common value, so a row that has it is no header if a table runs on into it."""
    header = headed(NAME_TITLES)(rows)
    if in_parts := next((row for row in rows if name_parts(row.cells)), None):
        return header if header and _titled_name([header]) and header.filled > in_parts.filled else in_parts
    if header is None or _titled_name([header]):
        return header
    earlier = reversed(rows[: rows.index(header)])
    unbroken = takewhile(lambda step: step[1].number == header.number - step[0], enumerate(earlier, 1))
    table = [row for _, row in unbroken if row.filled > 1][::-1]
    leads = title_key(next(filter(None, header.cells))) == "guest"
    if any(row.filled >= header.filled for row in table) or (not leads and (len(table) > 1 or _titled_name(table))):
        return find_header(table) or widest(table)
    return header


def likelihood(title: str, rows: Sequence[Row]) -> int:
    """That a worksheet lists the guests, by its title and first rows: 0 if it holds no names, and at most 2."""
    if len(rows) < 2:
        return 0
    header, width = find_header(rows), max(row.filled for row in rows[:5])
    is_headed = header != rows[-1] if header else any(_name_titles(r.cells) for r in rows[:5] if r.filled == width)
    firsts = (next(filter(None, row.cells)) for row in rows)
    is_bare = not header and all(
        _FULL_NAME.fullmatch(it) and it[0].isupper() and it.split()[-1].istitle() for it in firsts
    )
    if is_headed or is_bare or re.fullmatch(rf"(?:{_GUESTS.pattern})\w*(?: list)?", fold(title)):
        return 2 if _GUESTS.search(fold(title)) else 1
    return 0


def name_parts(titles: Sequence[str]) -> tuple[str, str] | None:
    """The titles of the columns of first and last names, if there are both."""
    first, last = _part(_FIRST, titles), _part(_LAST, titles)
    return (first, last) if first and last and first != last else None


def name_columns(sheet: Sheet, chosen: Sequence[str] | None, taken: Sequence[str] = ()) -> list[int]:
    """`taken` are the titles of columns that have another use."""
    return [sheet.titled(title) for title in chosen or _name_titles_in(sheet, set(map(title_key, taken)))]


def _name_titles_in(sheet: Sheet, taken: set[str]) -> Sequence[str]:
    titles, place = [tidy(cell) for cell in sheet.header.cells if cell], sheet.place(sheet.header)
    column, parts = sheet.column(*(title for title in NAME_TITLES if title not in taken)), name_parts(titles)
    if column is None:
        if parts:
            return parts
        problem = f"there is no name column among {listing(map(quote, titles))}"
        if not (likely := _name_titles(titles)):  # a first row that is a guest's must never be offered as titles
            add = "add a first row, `name`" if len(titles) == 1 else "add a first row of titles, one of them `name`"
            mend = "if it holds titles, change one to `name`; if they are lower, give `header_row`"
            raise place.error(f"{problem}; if this row is a guest, {add}; {mend}")
        doubt("names", place, problem=problem, each=likely)
        return likely[:1]
    whole, rows = tidy(sheet.header.cells[column]), sheet.records()
    if parts:
        first, last = map(sheet.titled, parts)
        if all(fold(tidy(row.cell(column))) == fold(tidy(f"{row.cell(first)} {row.cell(last)}")) for row in rows):
            return [whole]
        if not any(row.cell(column) for row in rows):
            return parts
        problem = f"there are names under {quote(parts[0])} and {quote(parts[1])}, and under {quote(whole)} too"
        doubt("names", place, problem=problem, each=[parts, whole], companions=title_key(whole) == "guest" and whole)
        return parts
    if title_key(whole) == "name" and 2 * sum(" " in row.cell(column) for row in rows) < len(rows):
        if given := _part(_FIRST, titles):  # `Vorname` and `Name`
            return given, whole
        if family := _part(_LAST, titles):  # `Name` and `Surname`
            return whole, family
    return [whole]


def _part(pattern: re.Pattern[str], titles: Sequence[str]) -> str | None:
    """The guest's own, rather than a companion's: it has the shortest title."""
    keys = {title: title_key(title) for title in titles if len(title) < 80}
    return min(
        (t for t, key in keys.items() if pattern.search(key) and not _OF_ANOTHER.search(key)), key=len, default=None
    )


def _name_titles(titles: Sequence[str]) -> list[str]:
    """Those that may stand over people's names."""
    keys = {title: title_key(title) for title in titles}
    return [t for t, key in keys.items() if (_PEOPLE.search(key) or _FIRST.search(key)) and not _OF_A_THING.search(key)]
