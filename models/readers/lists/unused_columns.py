"""Columns that seem to say who is coming, or with whom, in a list that is read without them."""

import re
from collections.abc import Collection, Iterator, Sequence

from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import fold, tidy
from seatwise.models.readers.lists.companions import is_no, is_yes, number_in
from seatwise.models.readers.sheets.sheet import Row, SheetFile, title_key

_REPLY = re.compile(
    r"\b(r\.?s\.?v\.?p|attend(ing|ance|s)?|coming|repl(y|ied)|respon(se|ded)|confirmed|accepted|going|present|absent"
    r"|declined|cancell?ed|(will|can) you (come|be there|join|make it)|joining|zusage|teilnahme|présence|asistencia)\b"
)
_AGAINST = re.compile(r"\b(absent|declined|cancell?ed|not)\b")  # a title under which yes means no
_DECLINES = re.compile(
    r"declin|regret|cancel|withdr[ae]w|not (attending|coming|going)"
    r"|(can.?t|cannot|won.?t|unable to) (come|attend|make|be there)"
)
_ACCEPTS = re.compile(r"accept|^(attending|coming|going|confirmed|present|yes\b|will attend)")
_HEADS = re.compile(
    r"head ?count|\bheads\b|(party|group) size|size of (your )?party|how many|^(guests|people|persons|pax|seats|party)$"
    r"|(number|no\.?|#|total) (of |in )?(your )?(guests|people|persons|attendees|attending|seats|party|tickets)"
    r"|(guest|attendee) count|^(attendees|tickets|personen|anzahl)$"
)
_PLUS = re.compile(r"plus[ -]?(one|1)|\+ ?1|companion|accompan|(additional|extra) guest|bring\w* (a |any )?guest")


def unused_columns(header: Row, rows: Sequence[Row], used: Collection[int], source: SheetFile) -> Iterator[str]:
    """A remark on each one whose use would change who is seated."""
    for column, title in enumerate(map(tidy, header.cells)):
        if not title or column in used:
            continue
        cells = list(dict.fromkeys(tidy(row.cells[column]) if column < len(row.cells) else "" for row in rows))
        filled, key = list(filter(None, cells)), title_key(title)
        numbers = [number for number in map(number_in, filled) if number is not None] if _HEADS.search(key) else []
        if _PLUS.search(key):
            if any(not is_no(cell) and number_in(cell) != 0 for cell in filled):
                mend = source.mend("plus_column", quote(title))
                yield f"the column {quote(title)} looks like companions, but is not used; to seat them, {mend}"
        elif 2 * len(numbers) > len(filled):
            if set(numbers) != {1}:
                cause = f"the column {quote(title)} looks like head counts, but is not used, so each row gets one seat"
                yield f"{cause}; to seat whole parties, {source.mend('heads_column', quote(title))}"
        elif filled and (_REPLY.search(key) or any(len(cell) < 30 and _DECLINES.search(fold(cell)) for cell in filled)):
            yield from _on_replies(title, cells, source)


def _on_replies(title: str, cells: Sequence[str], source: SheetFile) -> Iterator[str]:
    if _AGAINST.search(title_key(title)):
        against = [cell for cell in cells if cell and not is_no(cell)]
        wanted = f"{{not: {quote(against[0])}}}" if against else None
    else:
        accepting = [cell for cell in cells if _accepts(cell)]
        wanted = None if accepting == cells else quote(accepting[0]) if accepting else "..."
    if wanted:
        replies = listing((quote(cell) if cell else "blank" for cell in cells), 4)
        cause = f"the column {quote(title)} looks like replies ({replies}), but is not used, so every row is seated"
        yield f"{cause}; to seat only those who come, {source.mend('where', f'{{{quote(title)}: {wanted}}}')}"


def _accepts(cell: str) -> bool:
    return is_yes(cell) or cell == "1" or bool(_ACCEPTS.search(fold(cell)) and not _DECLINES.search(fold(cell)))
