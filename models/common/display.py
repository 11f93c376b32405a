"""Lets values draw themselves in a notebook without importing the layer that draws."""

from collections.abc import Callable

painters: list[Callable[[object], str | None]] = []
LONGEST_TEXT = 5000


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return next(filter(None, (paint(self) for paint in painters)), None)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A notebook stores plain text beside each picture, and a large problem's would run to megabytes."""
        text = repr(self)
        return {"text/plain": text[:LONGEST_TEXT] + "..."} if len(text) > LONGEST_TEXT else {}
