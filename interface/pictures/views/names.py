"""Sets names in lines, with none cut short and none broken inside a word."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from seatwise.pictures.lettering import longest_word, width_of, wrap
from seatwise.pictures.markup import Markup, join, tag
from seatwise.pictures.shapes import Box, text
from seatwise.pictures.views.parts import LEAST_SIZE, usual

LEADING = 1.17
LINE = LEADING * LEAST_SIZE
NARROWEST, WIDEST = 40, 280  # of a line on a chart. A word that is wider still has to be broken
MOST_LINES = 12  # of the widest kind, which hold some 500 letters


@lru_cache(maxsize=1 << 15)  # each layout that is tried asks again
def lines_of(name: str, span: float, size: float = LEAST_SIZE, most: int = MOST_LINES) -> tuple[str, ...]:
    return tuple(wrap(name, span, size, most))


def depth_of(names: Sequence[str], span: float) -> float:
    """The height that the longest of the names takes."""
    return LINE * max((len(lines_of(name, span)) for name in names), default=1)


def least_span(names: Sequence[str]) -> float:
    """In which no word is broken, and no name is a tower of words."""
    return _bounded(max(map(_least_span, names), default=0))


def usual_span(names: Sequence[str], lines: int) -> float:
    """In which most of the names take at most one line, or two."""
    return _bounded(usual(width_of(name, LEAST_SIZE) if lines == 1 else _span_of_two(name) for name in names))


def fits(name: str, box: Box, size: float) -> bool:
    lines = lines_of(name, box.width, size)
    return longest_word(name, size) <= box.width and LEADING * size * len(lines) <= box.height + 0.01


def written(name: str, box: Box, size: float = LEAST_SIZE, style: str = "", most: int = MOST_LINES) -> Markup:
    """The name halfway down the box, centred unless its style is `left` or `right`."""
    lines = lines_of(name, box.width, size, most)
    x, y = box.centre
    x += box.width / 2 * (("right" in style) - ("left" in style))
    top = y - LEADING * size * (len(lines) - 1) / 2
    body = join(text((x, top + LEADING * size * i), line, size, style or None) for i, line in enumerate(lines))
    return body if len(lines) == 1 else tag("g", tag("title", name), body)


def covered_by(name: str, box: Box, align: str) -> Box:
    """The part of the box that the name is written on."""
    width = max(width_of(line, LEAST_SIZE) for line in lines_of(name, box.width))
    shift = (box.width - width) / 2 * ((align == "right") - (align == "left"))
    return Box.around(box.centre, width, depth_of([name], box.width)).shifted(shift, 0)


def _bounded(span: float) -> int:
    return min(max(int(span) + 2, NARROWEST), WIDEST)


@lru_cache(maxsize=1 << 14)
def _least_span(name: str) -> float:
    return max(longest_word(name, LEAST_SIZE), width_of(name, LEAST_SIZE) / 3.2)


@lru_cache(maxsize=1 << 14)
def _span_of_two(name: str) -> float:
    return min(max(width_of(line, LEAST_SIZE) for line in pair) for pair in _halves(name[:200]))


def _halves(name: str) -> Iterator[tuple[str, str]]:
    yield name, ""
    yield from ((name[: i + 1].rstrip(), name[i + 1 :]) for i, letter in enumerate(name) if letter in " -")
