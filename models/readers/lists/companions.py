"""What people type when a form asks how many are coming, or whom they bring."""

import re
from typing import NamedTuple

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import as_stored, fold, tidy
from seatwise.models.readers.lists.replies import NO, YES

_NO = rf"{NO}|none|nobody|no one|n/?a|just me|only me|kein\w*|aucun\w*|ningun\w*|[-–—]+"
_NAMELESS = (
    r"(?:my |a |and )?(?:guest|plus[ -]?(?:one|1)|partner|wife|husband|spouse|(?:girl|boy)?friend|date|child|baby)"
    r"|tb[acd]|unknown|maybe|not sure(?: yet)?|\?+"
)
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = re.compile(
    rf"\+? ?(?:(\d{{1,9}})(?:[.,]00?)?|({'|'.join(_WORDS)}))(?: (?:guests?|people|persons?|pax|adults?|seats?))?"
)
_ALONE = r"(?:i(?:.m|.ll| am| will) )?(?:(?:be|come|coming|attending|just) )*(?:alone|solo|(?:by )?myself|on my own)"
_REFUSAL = re.compile(
    rf"(?:{_NO}|{_ALONE})[.!]?|(?:no|none)(?:[,.!;:(]| [-–—(]| thank| plus| guest|t ).*"
    r"|(?:nein|non|no),? (?:danke|merci|gracias|grazie)[.!]?"
)
_SENTENCE = re.compile(r"(?:i|we)(?:['’]\w+)? |.*\b(?:sorry|thanks|thank you|please|bringing|would)\b")
_INTRODUCTION = re.compile(rf"\b(?=my )(?:{_NAMELESS})[,:]? (?:[-–—] )?(?=(?-i:[^\W\d_a-z]))", re.IGNORECASE)
_SUFFIX = r"\s*(?i:jr|sr|ii|iii|iv|ph\.?d|md|esq)\b"
_CONSENT = re.compile(rf"(?:{YES})(?: please)?[.!]?|yes(?: please)? ?[-–—,.!:(] ?(.*?)\)?", re.IGNORECASE)


class Company(NamedTuple):
    """Those who come with a row's guest."""

    size: int
    names: tuple[str, ...] = ()  # of the first few


def number_in(cell: str) -> int | None:
    """Of people: `2`, `+1`, `two`, `3 guests`."""
    if not (found := _NUMBER.fullmatch(fold(tidy(as_stored(cell))))):
        return None
    return int(found[1]) if found[1] else _WORDS.index(found[2])


def heads_in(cell: str) -> int | None:
    """The size of a party, or None if it is not given."""
    if not cell:
        return None
    if (heads := number_in(cell)) is None:
        raise InputError(f"{quote(cell)} is no head count; write the size of the whole party, such as 2")
    return heads


def company_in(cell: str, separators: str) -> Company:
    """From a number, a yes or a no, or names."""
    if not cell or _REFUSAL.fullmatch(fold(tidy(cell))):
        return Company(0)
    if (size := number_in(cell)) is not None:
        return Company(size)
    if consent := _CONSENT.fullmatch(tidy(cell)):
        cell = consent[1] or ""
        if (size := number_in(cell)) is not None:
            return Company(size)
        if not cell[:1].isupper() or cell.startswith(("I ", "I'", "I’", "We ")):
            return Company(1)
    people = _people_in(cell, separators)
    names = tuple(person for person in people if not re.fullmatch(_NAMELESS, fold(person)))
    if not all(map(_is_a_name, names)):
        raise InputError(f"{quote(cell)} does not say who comes along; write a number, yes or no, or their names")
    return Company(len(people), names)


def _people_in(cell: str, separators: str) -> list[str]:
    """`My wife, Jane`, `Jane (vegan, no nuts)` and `John Smith, Jr.` are one each."""
    between = rf"(?:[{re.escape(separators)}\n&]|\s(?:and|\+)\s)(?![^()]{{0,200}}\)|{_SUFFIX})"
    people = map(tidy, re.split(between, _INTRODUCTION.sub("", cell)))
    return [person for person in people if fold(person) not in ("", "me", "myself", "i")]


def _is_a_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not re.match(r"[-+]?\d", text) and not _SENTENCE.match(fold(text))


def names_several(name: str) -> bool:
    """As `Ann & Bo Lee`, `Cy + guest` and `The Kay family` do."""
    return bool(re.search(r"^[^(]*\w\.?(?: (?:and|&|\+|und) |&)[^\W\d]|^the .* family$", name, re.IGNORECASE))
