"""Fits text to a width. SVG cannot wrap or measure, so widths are estimated for a font like Arial."""

import re
import unicodedata
from functools import cache
from itertools import accumulate, takewhile

from seatwise.pictures.markup import printable

_BREAKS = re.compile(" |(?<=-)")


@cache
def _advance(character: str) -> float:
    """The width of a character, as a share of the font's size."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF" or character in "MW@%…—ÆŒЖФШЩЫЮ":
        return 1.0
    if character in " !'(),-./:;I[]fijlrt|·":
        return 0.32
    if character in "mwæœжмфшщыю" or "\u0980" <= character < "\u0e00":  # and the broad scripts of India
        return 0.83
    return 0.72 if character.isupper() else 0.56 if character.isascii() else 0.62


def width_of(text: str, size: float) -> float:
    return size * sum(map(_advance, printable(text)))


def longest_word(text: str, size: float) -> float:
    """The width of the widest part that `wrap` would not break."""
    return max(width_of(word, size) for word in _BREAKS.split(text))


def clip(text: str, width: float, size: float) -> str:
    """The text on one line, ending in an ellipsis if it had to be cut."""
    text = printable(text)
    return text if width_of(text, size) <= width else text[: _fitting(text, width - size, size)].rstrip() + "…"


def wrap(text: str, width: float, size: float, most: int) -> list[str]:
    """At most so many lines, broken after a space or a hyphen where there is one."""
    lines: list[str] = []
    rest = printable(text)
    while len(lines) < most - 1 and (end := _fitting(rest, width, size)) < len(rest):
        end = max(rest.rfind(" ", 0, end + 1), rest.rfind("-", 0, end)) + 1 or end
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*lines, clip(rest, width, size)]


def _fitting(text: str, width: float, size: float) -> int:
    """How many of the first characters fit; at least one."""
    ends = accumulate(map(_advance, text))
    return max(1, sum(1 for _ in takewhile(lambda end: end * size <= width, ends)))
