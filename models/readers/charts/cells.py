"""The cells of a chart."""

import re
from typing import NamedTuple

from seatwise.models.common.fields import fold

_NOBODY = re.compile(r"[-–—_.·#x/]+|\(?(empty|free|vacant|spare|aisle)\)?")
_NUMBERED = re.compile(r"(?:(?:seat|desk|place|column|col|row|no)\.? ?|#)?([0-9]{1,5})\.?")


class Cell(NamedTuple):
    row: int  # from 1, as the user's editor shows it
    column: int  # from 0
    text: str
    is_guest: bool

    @property
    def is_name(self) -> bool:
        """Perhaps of someone who is no longer on the list."""
        return self.is_guest or not _NOBODY.fullmatch(fold(self.text))

    @property
    def number(self) -> int | None:
        """Of a label, such as `3` or `Seat 3`."""
        found = _NUMBERED.fullmatch(fold(self.text))
        return int(found[1]) if found else None


Seated = list[tuple[Cell, str]]  # each with the name of its seat
