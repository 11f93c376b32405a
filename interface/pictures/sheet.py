"""A sheet: a heading, drawings and lists. Every result becomes one, and every format writes one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from seatwise.models.core import Model
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.pictures.board import draw_board
from seatwise.pictures.chart import draw_chart, draw_overview
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import Drawing
from seatwise.pictures.tiles import draw_tiles

Tone = Literal["plain", "good", "bad", "open"]
_SIGNS = {"plain": "", "good": "✓ ", "bad": "✕ ", "open": "… "}
MOST_NAMED = 500  # seats in a notebook, where a picture is stored with every run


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


def drawn(scene: Scene, *, brief: bool = False) -> Drawing:
    """With `brief`, a very large room is drawn without its names."""
    match problem := scene.problem:
        case Queens():
            return draw_board(problem, scene)
        case Seating() if brief and len(problem.room.seats) > MOST_NAMED:
            return draw_overview(problem, scene)
        case Seating():
            return draw_chart(problem, scene)
    assert isinstance(problem, Model)
    return draw_tiles(problem, scene)
