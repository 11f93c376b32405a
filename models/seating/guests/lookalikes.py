"""Names and trait values that differ so little that they may be one."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from seatwise.models.common.fields import fold

Pair = tuple[str, str]

# Letters that Unicode does not take apart into a plain one and an accent, and marks that people leave out.
_PLAIN = str.maketrans("łøđıħ", "lodih", "'’‘`´ʼ") | {ord("æ"): "ae", ord("œ"): "oe"}
_ACCENT = re.compile("[\u0300-\u036f]")  # not the marks of other scripts, which make other syllables
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d])(?:[.,]|[-‐–_](?=[^\W\d]))")  # A- and 1.5 keep their signs
_NUMBER = re.compile(r"\d+")  # `Ann (2)` and `Ann +1` are not slips for `Ann`
_MOST_COMPARED = 1_000_000  # pairs of names, letter by letter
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


def near_misses(strangers: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each stranger who may be meant for some of the names: by a part, with a part more, or by a slip."""
    words = {name: set(_words(name)) for name in names} if strangers else {}
    folded = {fold(name): name for name in words}
    for number, stranger in enumerate(strangers):
        typed = set(_words(stranger))
        near = [name for name, own in words.items() if typed and (typed <= own or (len(own) > 1 and own <= typed))]
        if not near and number * len(names) < _MOST_COMPARED:
            near = [folded[key] for key in difflib.get_close_matches(fold(stranger)[:100], folded, n=1, cutoff=0.8)]
        if near := [name for name in near if _NUMBER.findall(name) == _NUMBER.findall(stranger)]:
            yield stranger, near[:4]


def similar_values(values: Iterable[str]) -> Iterator[Pair]:
    """Those that differ only in accents, punctuation or spaces."""
    first: dict[str, str] = {}
    for value in values:
        if (key := _key(value)) and first.setdefault(key, value) != value:
            yield first[key], value


def slips(holders: Mapping[str, int]) -> Iterator[Pair]:
    """Each common value, with a lone one that is a slip of the finger away. `holders` counts those who have each."""
    first = {_key(value): value for value in reversed(list(holders))}
    words = {key: value for key, value in first.items() if key.isalpha() and len(key) in _SLIP_LENGTHS}
    words = {key: value for key, value in words.items() if min(map(len, value.split())) > 2}  # not `Team A`
    common = {key: value for key, value in words.items() if holders[value] > 1}
    nearby = {slip: value for key, value in common.items() for slip in (*_shortened(key), *_swapped(key))}
    for key, value in words.items() if common else ():
        if key not in common and (meant := nearby.get(key) or next(filter(None, map(common.get, _shortened(key))), "")):
            yield meant, value


def _key(value: str) -> str:
    return (" " if any(map(str.isdigit, value)) else "").join(_words(value))


def loosely(text: str) -> str:
    """Without case, accents, punctuation or spaces."""
    return "".join(filter(str.isalnum, "".join(_words(text))))


def _shortened(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(len(word)))


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
