"""Lets values draw themselves in a notebook without importing the layer that draws."""

from collections.abc import Callable

painters: list[Callable[[object], str | None]] = []


class Displayable:
    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return next(filter(None, (paint(self) for paint in painters)), None)
