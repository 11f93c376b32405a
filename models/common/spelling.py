"""Matching names that were typed into a sheet with the names that a problem has."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from seatwise.models.common.fields import as_stored, fold, tidy

Spell = Callable[[str], str]
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")


def speller(names: Iterable[str]) -> Spell:
    """Gives the name that a cell stands for, or else its text.

    Case, spacing and the leading zeros that spreadsheets drop are overlooked, if only one name fits.
    """
    known = set(names)
    alike: dict[str, list[str]] = {}
    for name in known:
        alike.setdefault(_loosely(name), []).append(name)

    @cache
    def spell(cell: str, stored: str) -> str:
        if cell in known:
            return cell
        fitting = alike.get(_loosely(cell)) or alike.get(_loosely(stored), [])
        return fitting[0] if len(fitting) == 1 else tidy(cell)

    return lambda cell: str(spell(cell, as_stored(cell)))


def _loosely(name: str) -> str:
    return re.sub(r"^0+(?=[0-9]+$)", "", fold(tidy(visible(name))))


def visible(cell: str) -> str:
    return (cell if cell.isascii() else _INVISIBLE.sub("", cell)).strip()


def is_nothing(cell: str) -> bool:
    """Whether it is a word that people type in place of a blank."""
    return bool(re.fullmatch(r"(?:no|none|nobody|no one|nothing|n/a|[-–—]+)\.?", fold(cell)))


def is_placeholder(value: str) -> bool:
    """As `is_nothing`, but `no` is an answer like any other."""
    return bool(re.fullmatch(r"none\.?|n ?/ ?a\.?|n\.a\.?|not applicable|[-–—]+", fold(value)))
