"""What the browser is sent: its script, a picture with spots to press, and the words and forms around them."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from seatwise.editor import changes, forms, printing, tables
from seatwise.editor.draft import Draft
from seatwise.editor.gestures import GUEST, SEAT, TABLE
from seatwise.editor.parties import parties
from seatwise.editor.problem_file import Data
from seatwise.models.common.bits import members
from seatwise.models.common.errors import counted
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import round_title
from seatwise.pictures import formats
from seatwise.pictures.areas import areas_of
from seatwise.pictures.chart import Chart
from seatwise.pictures.contents import sheet_of
from seatwise.pictures.kinds import drawn, rule_in_words
from seatwise.pictures.markup import Markup, join, printable, tag
from seatwise.pictures.shapes import Box, Drawing
from seatwise.pictures.sheet import Sheet

_BROWSER = Path(__file__).with_name("browser")
_SCRIPTS = "elements.js", "dragging.js", "finding.js", "room.js", "forms.js", "panels.js", "editor.js"
# With no kernel, JupyterLab writes "model not found" where the widget was.
_HIDE_ERROR = Markup(
    ".jp-OutputArea-child:has(+.jp-OutputArea-child .sw-still) .jupyter-widgets:not(:has(*)){display:none}"
)


def script(transport: str) -> str:
    """As one module, which is all that anywidget takes."""
    return "\n".join((_BROWSER / name).read_text("utf-8") for name in (*_SCRIPTS, transport))


def style() -> str:
    return (_BROWSER / "editor.css").read_text("utf-8")


class RoomPainter:
    """Draws one round of a seating. What no move changes is worked out once."""

    def __init__(self, problem: Seating) -> None:
        names = problem.roster.names
        is_to_scale = any(area.plan for area in areas_of(problem.layout))  # its cards then set the size of the whole
        self.chart = Chart(problem, len(names), is_to_scale)  # a guest without a card could not be found
        self._about: dict[str | None, dict[str, Any]] = defaultdict(dict)
        for guest, name in enumerate(names):
            self._about[name] = {"who": name, "title": printable(self.chart.cards.describe(guest))}
        for number, party in enumerate(parties(problem)):
            for guest in members(party):
                self._about[names[guest]].setdefault("parties", []).append(number)

    def spots(self, draft: Draft, drawing: Drawing) -> Iterator[dict[str, Any]]:
        for number, (table, outline) in enumerate(zip(draft.problem.room.tables, self.chart.outlines, strict=True)):
            yield _spot(TABLE + table.name, f"Table {table.name}", outline.box, table=number)
        for spot, who in _places(draft, drawing):
            yield spot | self._about[who]
        for name, box in drawing.waiting.items():
            yield _spot(GUEST + name, f"{name}: no seat", box, taken=True) | self._about[name]


def _places(draft: Draft, drawing: Drawing) -> Iterator[tuple[dict[str, Any], str | None]]:
    for place, box in drawing.seats.items():
        who, pinned = draft.held.get(place), place in draft.pinned
        label = f"{place}: {who or 'empty'}{', pinned' if pinned else ''}"
        yield _spot(SEAT + place, label, box, taken=who is not None, seat=True, pinned=pinned), who


def _spot(key: str, label: str, box: Box, **state: object) -> dict[str, Any]:
    return {"key": key, "label": printable(label), "box": box, **state}


class Painter:
    """Makes the views of one problem."""

    def __init__(self, problem: Seating | Queens, data: Callable[[], Data], folder: str) -> None:
        """`data` gives the problem as it was typed. Notes leave out its folder."""
        self.problem, self._data, self._folder = problem, data, folder
        self._rooms: dict[str, RoomPainter] = {}

    def room(self, shown: str) -> RoomPainter:
        assert isinstance(self.problem, Seating)
        if shown not in self._rooms:
            self._rooms[shown] = RoomPainter(self.problem.round(shown) if shown else self.problem)
        return self._rooms[shown]

    def view(self, draft: Draft, shown: str, advice: Sheet | None) -> dict[str, Any]:
        sheet = sheet_of(draft.verdict)
        scene = replace(sheet.scenes[0], pinned=draft.pinned)
        if advice:
            pointer = advice.scenes[0]
            scene = replace(scene, starred=pointer.starred, starred_guests=pointer.starred_guests)
            sheet = replace(sheet, sections=[*sheet.sections, advice.sections[-1]])
        if isinstance(self.problem, Seating):
            drawing = self.room(shown).chart.draw(scene.in_round(shown) if shown else scene)
            spots = list(self.room(shown).spots(draft.of_round(shown), drawing))
        else:
            drawing = drawn(scene)
            spots = [spot for spot, _ in _places(draft, drawing)]
        return {
            "picture": formats.data_uri(drawing),
            "width": drawing.width,
            "height": drawing.height,
            "spots": json.dumps(spots),  # as text, since ipywidgets would search each spot for binary buffers
            "panels": self._panels,
            "heading": str(formats.heading(sheet)),
            "summary": printable(sheet.summary),
            "lists": str(join(formats.lists(sheet, formats.MOST_LISTED))),
        }

    def details(self) -> dict[str, Any]:
        """These quote traits that no rule reads, so they are no part of a view, which a notebook may store."""
        if not isinstance(self.problem, Seating):
            return {}
        notes = [printable(note.replace(self._folder, "")) for note in self.problem.notes]
        return {"notes": notes, "options": forms.options(self.problem)}

    @cached_property
    def _panels(self) -> str:
        problem = self.problem
        panels: dict[str, Any] = {"board": isinstance(problem, Queens), "views": printing.offered(problem)}
        if isinstance(problem, Seating):
            data = self._data()
            rules = zip(problem.rules, changes.as_list(data.get("rules")), strict=True)
            panels |= {
                "rounds": [(name, printable(round_title(name))) for name in problem.rounds],
                "ruleForms": forms.rule_forms(problem),
                "rules": [
                    {"kind": rule.rule, "words": printable(rule_in_words(rule)), "values": forms.rule_values(typed)}
                    for rule, typed in rules
                ],
                "guests": list(_guests(problem, data)),
                "tableFields": forms.TABLE_FIELDS,
                "tables": [_table(problem, table) for table in tables.declared(problem)],
                "newTable": forms.table_form(problem, None) if tables.rooms_with_tables(problem) else None,
            }
        return json.dumps(panels)


def _guests(problem: Seating, data: Data) -> Iterator[dict[str, Any]]:
    marked = changes.marked_absent(problem, data)
    for name in (guest.name for guest in problem.listed):
        misses = [when for when, names in problem.absent_in.items() if name in names]
        state = {"absent": name in problem.roster.absent, "misses": misses, "marked": name in marked}
        yield {"name": name, "label": printable(name), **state}


def _table(problem: Seating, table: tables.Declared) -> dict[str, Any]:
    words = f"{counted(table.kind.seats, 'seat')}, {table.kind.shape}"
    return {"name": printable(table.full_name), "words": words, "values": forms.table_form(problem, table)}


def still(view: Mapping[str, Any], name: str) -> str:
    """The view as a plain output, which the notebook stores. A live editor hides it by its class.

    Once the page is reloaded nothing can change it, so it gives its time, and never vouches for the plan.
    """
    caption = f"A still picture of the editor at {time.strftime('%H:%M on %d %B %Y')}. Run this cell to check and edit."
    parts = [tag("style", _HIDE_ERROR), tag("div", caption, style="opacity:0.75;margin:4px 0"), Markup(view["notices"])]
    parts += [tag("div", tag("b", it["title"]), " ", it["text"]) for it in view["questions"]]
    if "picture" in view:
        size = {"width": round(view["width"]), "style": "max-width:100%"}
        picture = tag("img", src=Markup(view["picture"]), alt="the plan", **size)
        heading = tag("div", view["summary"]) if view["status"] == "valid" else Markup(view["heading"])
        parts += [heading, picture, Markup(view["lists"])]
    return tag("div", parts, class_=f"seatwise sw-still {name} tex2jax_ignore mathjax_ignore")
