"""Names and trait values that differ so little that they may be one. Each is hashed, and no two are compared."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from seatwise.models.common.fields import fold

Pair = tuple[str, str]

# Letters that Unicode does not take apart into a plain one and an accent, and marks that people leave out.
_PLAIN = str.maketrans("łøđıħ", "lodih", "'’‘`´ʼ") | {ord("æ"): "ae", ord("œ"): "oe"}
_ACCENT = re.compile("[\u0300-\u036f]")  # not the marks of other scripts, which make other syllables
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d])(?:[.,]|[-‐–_](?=[^\W\d]))")  # A- and 1.5 keep their signs
_SLIP_LENGTHS = range(5, 30)  # shorter words are too often a letter apart


def _words(text: str) -> list[str]:
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", fold(text).translate(_PLAIN))).translate(_PLAIN)
    return list(filter(None, _BETWEEN_WORDS.split(plain)))


def similar_names(names: Iterable[str]) -> Iterator[Pair]:
    """Those that differ only in case, accents, punctuation or the order of their words."""
    first: dict[tuple[str, ...], str] = {}
    for name in names:
        words = _words(name)
        key = tuple(words if any(map(str.isdigit, name)) else sorted(words))
        if key and first.setdefault(key, name) != name:
            yield first[key], name


def similar_values(holders: Mapping[str, Sequence[int]]) -> Iterator[Pair]:
    """Those that differ only in accents, punctuation or spaces, and lone ones that are a slip of a common one."""
    first: dict[str, str] = {}
    for value in holders:
        key = (" " if any(map(str.isdigit, value)) else "").join(_words(value))
        if key and first.setdefault(key, value) != value:
            yield first[key], value
    words = {key: value for key, value in first.items() if key.isalpha() and len(key) in _SLIP_LENGTHS}
    words = {key: value for key, value in words.items() if min(map(len, value.split())) > 2}  # not `Team A`
    common = {key: value for key, value in words.items() if len(holders[value]) > 1}
    slips = {slip: value for key, value in common.items() for slip in (*_shortened(key), *_swapped(key))}
    for key, value in words.items() if common else ():
        if key not in common and (meant := slips.get(key) or next(filter(None, map(common.get, _shortened(key))), "")):
            yield meant, value


def loosely(text: str) -> str:
    """Without case, accents, punctuation or spaces."""
    return "".join(filter(str.isalnum, "".join(_words(text))))


def _shortened(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
