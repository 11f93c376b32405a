"""What the browser is sent of a draft: a picture, spots to press, and the words around them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from seatwise.editor.draft import Draft
from seatwise.editor.gestures import GUEST, SEAT
from seatwise.editor.parties import parties
from seatwise.models.common.bits import members
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.pictures import formats
from seatwise.pictures.chart import Chart
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.kinds import drawn
from seatwise.pictures.markup import Markup, join, printable, tag
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import Box, Drawing
from seatwise.pictures.sheet import Section, Sheet

# With no kernel, JupyterLab writes "model not found" where the widget was.
_HIDE_ERROR = Markup(
    ".jp-OutputArea-child:has(+.jp-OutputArea-child .sw-still) .jupyter-widgets:not(:has(*)){display:none}"
)


class Painter:
    """Makes the views of one problem. What no move changes is worked out once."""

    def __init__(self, problem: Seating | Queens) -> None:
        self._draw: Callable[[Scene], Drawing] = drawn
        self._titles: dict[str, str] = {}
        self._parties: dict[str, list[int]] = defaultdict(list)
        if isinstance(problem, Seating):
            names = problem.roster.names
            chart = Chart(problem, most_waiting=len(names))  # a guest without a card could not be found
            self._draw = chart.draw
            self._titles = {name: printable(chart.cards.describe(guest)) for guest, name in enumerate(names)}
            for number, party in enumerate(parties(problem)):
                for guest in members(party):
                    self._parties[names[guest]].append(number)

    def view(self, draft: Draft, advice: Sheet | None, notices: Sequence[Section]) -> dict[str, Any]:
        sheet = sheet_of(draft.verdict)
        scene = replace(sheet.scenes[0], pinned=draft.pinned)
        if advice:
            pointer = advice.scenes[0]
            scene = replace(scene, starred=pointer.starred, starred_guests=pointer.starred_guests)
            sheet = replace(sheet, sections=[*sheet.sections, advice.sections[-1]])
        drawing = self._draw(scene)
        return {
            "picture": formats.data_uri(drawing),
            "width": drawing.width,
            "height": drawing.height,
            "board": isinstance(draft.problem, Queens),
            "spots": list(self._spots(draft, drawing)),
            "heading": str(formats.heading(sheet)),
            "notices": str(join(formats.lists(Sheet("", sections=notices), 3))),
            "lists": str(join(formats.lists(sheet, formats.MOST_LISTED))),
        }

    def _spots(self, draft: Draft, drawing: Drawing) -> Iterator[dict[str, Any]]:
        def spot(key: str, label: str, box: Box, who: str | None, **state: bool) -> dict[str, Any]:
            about = {"title": self._titles.get(who or ""), "parties": self._parties.get(who or "")}
            return {"key": key, "label": printable(label), "box": box, "taken": who is not None, **about, **state}

        for place, box in drawing.seats.items():
            who, pinned = draft.held.get(place), place in draft.pinned
            label = f"{place}: {who or 'empty'}{', pinned' * pinned}"
            yield spot(SEAT + place, label, box, who, seat=True, pinned=pinned)
        for name, box in drawing.waiting.items():
            yield spot(GUEST + name, f"{name}: no seat", box, name)


def still(view: Mapping[str, Any]) -> str:
    """The view as a plain output, which the notebook stores. A live editor hides it by its class."""
    picture = tag(
        "img", src=Markup(view["picture"]), alt="the plan", width=round(view["width"]), style="max-width:100%"
    )
    return tag(
        "div",
        tag("style", _HIDE_ERROR),
        Markup(view["heading"]),
        tag("div", "A still picture of the editor. Run this cell to edit.", style="opacity:0.75;margin:4px 0"),
        Markup(view["notices"]),
        picture,
        Markup(view["lists"]),
        class_=f"seatwise sw-still {view['still']} tex2jax_ignore mathjax_ignore",
    )
