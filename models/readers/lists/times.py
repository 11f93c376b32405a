"""Which way a form's export runs. Some put the newest reply first."""

import re
from collections.abc import Sequence

from seatwise.models.common.fields import tidy
from seatwise.models.readers.sheets.sheet import Row, title_key

_WHEN_SENT = re.compile(r"time ?stamp|submi|created|complet|respon|repl|^(date|time|zeitstempel|horodateur)$")
_DATE = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:,?[ T](\d\d?):(\d\d)(?::\d\d)? ?([ap]m)?)?", re.IGNORECASE)


def newest_first(header: Row, rows: Sequence[Row]) -> str | None:
    """The title of a column of times that fall from row to row, and rise under no reading of day and month."""
    for column, title in enumerate(header.cells):
        if _WHEN_SENT.search(title_key(title)):
            dates = [date for row in rows for cell in row.cells[column : column + 1] if (date := _DATE.match(cell))]
            readings = [[_moment(date, day_first) for date in dates] for day_first in (True, False)]
            if any(r == sorted(r, reverse=True) for r in readings) and not any(r == sorted(r) for r in readings):
                return tidy(title)
    return None


def _moment(date: re.Match[str], day_first: bool) -> tuple[int, ...]:
    first, second, third, hour, minute = (int(part or 0) for part in date.groups()[:5])
    if date[6]:
        hour = hour % 12 + 12 * (date[6].lower() == "pm")
    if len(date[1]) == 4:
        return first, second, third, hour, minute
    month, day = (second, first) if first > 12 or (day_first and second <= 12) else (first, second)
    return third, month, day, hour, minute
