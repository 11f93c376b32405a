"""Alphabetical order as a reader expects it: Ł with L, and row 9 before row 10."""

import re
from functools import cache
from typing import Any

DIGITS = 30  # runs of digits are padded to this length, so that they compare as numbers


def alphabetical(text: str) -> tuple[int, ...]:
    """A sort key, by the Unicode Collation Algorithm."""
    return tuple(_collator().sort_key(re.sub("[0-9]+", lambda run: run[0].zfill(DIGITS), text)))


@cache
def _collator() -> Any:
    from pyuca import Collator

    return Collator()
