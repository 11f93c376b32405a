"""Builds SVG and HTML. Anything that is not already Markup is escaped, so a user's text stays text."""

import html
import re
from collections.abc import Iterable
from functools import lru_cache

# What XML forbids, and the marks that would turn the text after them around.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_VOID = frozenset({"br", "circle", "col", "img", "meta", "path", "rect", "use"})


class Markup(str):
    """Text that is safe to put in a document as it is."""


Content = str | Iterable["Content"] | None


def printable(text: str) -> str:
    """The text with control characters spelt out as Python would spell them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def join(*contents: Content) -> Markup:
    return Markup("".join(map(_written, contents)))


def tag(name: str, /, *contents: Content, **attributes: str | float | None) -> Markup:
    """An element. In attributes' names, `_` stands for `-` and a last one is dropped, as in `class_`."""
    opening = name + "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{opening}/>" if name in _VOID else f"<{opening}>{join(*contents)}</{name}>")


@lru_cache(maxsize=1 << 14)  # rows of seats share their coordinates
def number(value: float) -> str:
    """A coordinate, to a tenth of a pixel."""
    return f"{round(value, 1) + 0.0:.1f}".removesuffix(".0")


def _value(value: str | float) -> str:
    return _written(value) if isinstance(value, str) else number(value)


def _written(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return html.escape(printable(content))
    return "".join(map(_written, content or ()))
