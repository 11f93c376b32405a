"""A sheet: a heading, drawings and lists. Every result becomes one, and every format writes one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from seatwise.pictures.scene import Scene

Tone = Literal["plain", "good", "bad", "open"]
_SIGNS = {"plain": "", "good": "✓ ", "bad": "✕ ", "open": "… "}


@dataclass(frozen=True)
class Section:
    """A list under a heading. Each line has a short label, which may be empty."""

    heading: str
    lines: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Sheet:
    title: str
    tone: Tone = "plain"
    facts: Sequence[str | None] = ()  # after the title; empty ones are left out
    note: str | None = None
    scenes: Sequence[Scene] = ()
    sections: Sequence[Section] = ()

    @property
    def signed_title(self) -> str:
        return _SIGNS[self.tone] + self.title

    @property
    def summary(self) -> str:
        return " · ".join(filter(None, self.facts))
